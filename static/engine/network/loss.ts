/** The loss for a true class, its gradients, and a step of gradient descent. */

import { largest, sum } from "../../common/arrays.ts";
import { exponentials, shares } from "../ops/softmax.ts";
import {
  backward,
  type Edit,
  edited,
  forward,
  logitsOf,
  type Network,
  outputOf,
  type Run,
  sharesOf,
  weightsOf,
} from "./network.ts";

/** One step on one input, whose `pixels` are as the network receives them. */
export type Update = { pixels: number[]; label: number; rate: number };

/** −ln of the true class's probability. Its gradient at the logits is probability − target. */
export function crossEntropy(logits: number[], label: number) {
  const loss = Math.log(sum(exponentials(logits))) - (logits[label] - largest(logits));
  return { loss, grad: shares(logits).map((share, i) => share - Number(i === label)) };
}

/** For independent classes: the sum of −ln of the probability of each one's own yes or no. */
const binaryCrossEntropy: typeof crossEntropy = (logits, label) => {
  const losses = logits.map((logit, i) => crossEntropy([0, logit], Number(i === label)).loss);
  const grad = sharesOf({ independent: true }, logits).map((p, i) => p - Number(i === label));
  return { loss: sum(losses), grad };
};

/**
 * Gives each layer of a run the gradient of the loss, and adds to that of the parameters.
 * @returns the loss
 */
export function backpropagate(network: Network, run: Run, label: number): number {
  const lossOf = network.independent ? binaryCrossEntropy : crossEntropy;
  const { loss, grad } = lossOf(logitsOf(network, run), label);
  const isLone = outputOf(run, network.logits).values.length === 1;
  backward(network, run, network.logits, isLone ? [grad[1]] : grad);
  return loss;
}

/**
 * A network that shares its values with `network`, and whose parameters have a `grad` of zeros.
 * @param frozen the parameters that get none
 */
export function withGradients(network: Network, frozen: string[] = []): Network {
  const parameters = new Map();
  for (const [key, { shape, values }] of network.parameters) {
    const grad = frozen.includes(key) ? undefined : new Float32Array(values.length);
    parameters.set(key, { shape, values, grad });
  }
  return { ...network, parameters };
}

/**
 * The loss, and its gradient at each layer up to the logits and at their weights, as in `conv1.bias`.
 */
export function gradientsOf(network: Network, run: Run, label: number) {
  const learning = withGradients(network);
  const loss = backpropagate(learning, run, label);
  const grads = new Map();
  const weights = new Map();
  for (const [name, { shape, grad }] of run) {
    grads.set(name, { shape, values: grad });
    for (const [part, own] of Object.entries(weightsOf(learning, name)))
      if (own) weights.set(`${name}.${part}`, { shape: own.shape, values: own.grad });
    if (name === network.logits) break;
  }
  return { loss, grads, weights };
}

const taken: WeakMap<Update, { before: Network; edits: string; after: Network }> = new WeakMap();

/** The network after some steps. An edited filter takes part as it was edited. */
export function updated(trained: Network, updates: Update[], edits?: Edit[]) {
  const key = JSON.stringify(edits);
  return updates.reduce((before, update) => {
    const known = taken.get(update);
    if (known?.before === before && known.edits === key) return known.after;
    const after = descend(before, update, edits);
    taken.set(update, { before, edits: key, after });
    return after;
  }, trained);
}

function descend(network: Network, { pixels, label, rate }: Update, edits?: Edit[]): Network {
  const seen = withGradients(edited(network, edits));
  const input = { shape: network.layers[0].shape, values: Float32Array.from(pixels) };
  backpropagate(seen, forward(seen, input), label);
  const parameters = new Map();
  for (const [key, { shape, values }] of network.parameters) {
    const grad = seen.parameters.get(key)?.grad ?? [];
    parameters.set(key, { shape, values: values.map((value, i) => value - rate * grad[i]) });
  }
  return { ...network, parameters };
}
