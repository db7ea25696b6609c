/** Running a network from its description: forwards for its values, backwards for gradients. */

import { argmax, sizeOf, type Tensor } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { ruleOf } from "../ops/ops.ts";
import { shares } from "../ops/softmax.ts";
import type { Layer, Step, Variable } from "../ops/types.ts";
import type { Fitted } from "../pictures/fit.ts";
import { readSafetensors } from "../safetensors.ts";
import type { Graph, Prediction } from "../types.ts";

type Window = Record<"size" | "stride" | "padding" | "dilation", number[]>;

/** What the server's `web/pages/networks.py` writes: the model's description, and these. */
interface Extras {
  /** By layer, its `parameters`. */
  uses: Record<string, { weight?: string; bias?: string }>;
  /** By layer, its receptive field on the input. */
  fields: Record<string, Window>;
  /** The page runs only a model in which a layer holds them. */
  logits: string;
  /** The layer that Grad-CAM weighs. */
  gradcam: string;
  /** Whether attribution uses coarser settings. */
  heavy: boolean;
  limits: { strokes: number; points: number };
}

/** Plain data, so that it can be sent to a worker. */
export type Network = Omit<Graph, "layers" | "parameters"> &
  Extras & { layers: Layer[]; parameters: Map<string, Variable> };

/** Each layer's output, by name. */
export type Run = Map<string, Variable>;
export type Edit = { layer: string; filter: number; off?: boolean; weight?: any[] };

export function readNetwork(file: ArrayBuffer): Network {
  const { tensors, metadata } = readSafetensors(file);
  return { ...JSON.parse(metadata.network), parameters: tensors };
}

export function forward(network: Network, { shape, values }: Tensor): Run {
  const [first, ...layers] = network.layers;
  const run: Run = new Map([[first.name, { shape, values }]]);
  for (const layer of layers) {
    run.set(layer.name, { shape: layer.shape, values: new Float32Array(sizeOf(layer.shape)) });
    ruleOf(layer).forward(stepOf(network, run, layer));
  }
  return run;
}

/**
 * Gives each layer of a run its `grad`, by the chain rule. Parameters that have a `grad` get theirs.
 * @param name the layer to start from
 * @param grad that layer's
 */
export function backward(
  network: Network,
  run: Run,
  name: string,
  grad: ArrayLike<number>,
): Map<string, Required<Variable>> {
  for (const output of run.values()) output.grad = new Float32Array(output.values.length);
  run.get(name)?.grad?.set(grad);
  const start = network.layers.findIndex((layer) => layer.name === name);
  for (const layer of network.layers.slice(1, start + 1).reverse()) {
    const step = stepOf(network, run, layer);
    if (!step.y.isFixed) ruleOf(layer).backward(step as Step<Required<Variable>>);
  }
  return run as Map<string, Required<Variable>>;
}

export function stepOf(network: Network, run: Run, layer: Layer): Step {
  const sources = layer.sources.map((name) => outputOf(run, name));
  return {
    layer,
    sources,
    x: sources[0],
    y: outputOf(run, layer.name),
    ...weightsOf(network, layer.name),
  };
}

export const outputOf = (run: Run, name: string): Tensor => run.get(name) as Tensor;

export const layerOf = ({ layers }: Network, name: string): Layer =>
  layers.find((layer) => layer.name === name) as Layer;

/** @param name of a layer */
export function weightsOf({ uses, parameters }: Network, name: string) {
  const { weight = "", bias = "" } = uses[name] ?? {};
  return { weight: parameters.get(weight), bias: parameters.get(bias) };
}

/** A network with some filters changed. `network` stays as it is. */
export function edited(network: Network, edits: Edit[] = []): Network {
  const parameters = new Map(network.parameters);
  const write = (key: string | undefined = "", filter: number, numbers?: number[]) => {
    let own = parameters.get(key);
    if (!own) return;
    if (own === network.parameters.get(key)) own = { ...own, values: own.values.slice() };
    const run = sizeOf(own.shape.slice(1));
    own.values.set(numbers ?? new Float32Array(run), filter * run);
    parameters.set(key, own);
  };
  for (const { layer, filter, off, weight } of edits) {
    write(network.uses[layer].weight, filter, weight?.flat(2));
    if (off) write(network.uses[layer].bias, filter);
  }
  return { ...network, parameters };
}

export function read(network: Network, fitted: Fitted): { run: Run; prediction: Prediction } {
  const run = forward(network, fitted);
  const { placement } = fitted;
  const blank = { label: null, index: null, probabilities: null, blank: true, placement };
  if (!placement) return { run, prediction: blank };
  const output = finite(outputOf(run, network.layers[network.layers.length - 1].name).values);
  // A lone output is the probability of the second of two classes.
  const probabilities = output.length === 1 ? [1 - output[0], output[0]] : [...output];
  const index = argmax(probabilities);
  const label = network.classes[index];
  return { run, prediction: { label, index, probabilities, blank: false, placement } };
}

/**
 * The scores that the last softmax or sigmoid reads. A lone score s stands for two, −s/2 and s/2.
 */
export function logitsOf(network: Network, run: Run) {
  const scores = finite(outputOf(run, network.logits).values);
  return scores.length === 1 ? [-scores[0] / 2, scores[0] / 2] : [...scores];
}

/** The probabilities that those logits give. */
export const sharesOf = (
  { independent }: { independent?: boolean | null },
  logits: ArrayLike<number> & Iterable<number>,
) =>
  independent ? [...logits].map((logit) => 1 / (1 + Math.exp(-logit))) : [...shares([...logits])];

function finite(values: Float32Array) {
  if (values.every(Number.isFinite)) return values;
  throw new Refusal(_("The model's output for this input is NaN or infinite."));
}
