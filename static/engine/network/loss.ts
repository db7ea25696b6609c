/** The loss for a true class, its gradients, and a step of gradient descent. */

import { largest, sum } from "../../common/arrays.ts";
import { isEqual } from "../../common/equal.ts";
import { exponentials, shares } from "../ops/softmax.ts";
import { type Edit, edited, type Network } from "./network.ts";
import { backward, forward, outputOf, type Pass } from "./pass.ts";
import { logitsOf, sharesOf } from "./reading.ts";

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
 * Gives each layer, and perhaps each parameter, the gradient of one example's loss.
 * @returns the loss
 */
function backpropagate(pass: Pass, label: number, withWeights = true): number {
  const { independent, logits, parameters } = pass.network;
  const { loss, grad } = (independent ? binaryCrossEntropy : crossEntropy)(logitsOf(pass), label);
  const isLone = outputOf(pass, logits).values.length === 1;
  backward(pass, logits, isLone ? [grad[1]] : grad, {
    parameters: withWeights ? [...parameters.keys()] : [],
  });
  return loss;
}

/**
 * The loss, and its gradient at each layer up to the logits and at their weights, as in `conv1.bias`.
 */
export function gradientsOf(pass: Pass, label: number, withWeights: boolean) {
  const loss = backpropagate(pass, label, withWeights);
  const grads = new Map();
  const weights = new Map();
  for (const [name, { shape, grad }] of pass.outputs) {
    grads.set(name, { shape, values: grad });
    for (const [part, key] of Object.entries(pass.network.uses[name] ?? {})) {
      const own = pass.parameters.get(key);
      if (own && withWeights)
        weights.set(`${name}.${part}`, { shape: own.shape, values: own.grad });
    }
    if (name === pass.network.logits) break;
  }
  return { loss, grads, weights };
}

/** The step that was last taken from each network. */
const taken: WeakMap<Network, { update: Update; edits?: Edit[]; after: Network }> = new WeakMap();

/** The network after some steps. An edited filter takes part as it was edited. */
export function updated(trained: Network, updates: Update[], edits?: Edit[]) {
  return updates.reduce((before, update) => {
    const known = taken.get(before);
    if (known && isEqual(known.update, update) && isEqual(known.edits, edits)) return known.after;
    const after = descend(before, update, edits);
    taken.set(before, { update, edits, after });
    return after;
  }, trained);
}

function descend(network: Network, { pixels, label, rate }: Update, edits?: Edit[]): Network {
  const input = { shape: network.layers[0].shape, values: Float32Array.from(pixels) };
  const pass = forward(edited(network, edits), input);
  backpropagate(pass, label);
  const parameters = new Map();
  for (const [key, { shape, values }] of network.parameters) {
    const grad = pass.parameters.get(key)?.grad ?? [];
    parameters.set(key, { shape, values: values.map((value, i) => value - rate * grad[i]) });
  }
  return { ...network, parameters };
}
