/** Running a network from its description: forwards for its values, backwards for gradients. */

import { argmax, sizeOf } from "../../common/arrays.js";
import { Refusal } from "../../common/errors.js";
import { _ } from "../../common/text.js";
import { ruleOf } from "../ops/ops.js";
import { shares } from "../ops/softmax.js";
import { readSafetensors } from "../safetensors.js";

/** @import {Tensor} from "../../common/arrays.js" */
/** @import {Graph, Prediction} from "../engine.js" */
/** @import {Layer, Step, Variable} from "../ops/ops.js" */
/** @import {Fitted} from "../pictures/fit.js" */

/** @typedef {Record<"size" | "stride" | "padding" | "dilation", number[]>} Window */

/**
 * What the server's `web/pages/networks.py` writes: the model's description, and these.
 * @typedef {object} Extras
 * @property {Record<string, {weight?: string, bias?: string}>} uses by layer, its `parameters`
 * @property {Record<string, Window>} fields by layer, its receptive field on the input
 * @property {string} logits the page runs only a model in which a layer holds them
 * @property {string} gradcam the layer that Grad-CAM weighs
 * @property {boolean} heavy whether attribution uses coarser settings
 * @property {{strokes: number, points: number}} limits
 */

/**
 * Plain data, so that it can be sent to a worker.
 * @typedef {Omit<Graph, "layers" | "parameters"> & Extras
 *   & {layers: Layer[], parameters: Map<string, Variable>}} Network
 */

/** @typedef {Map<string, Variable>} Run each layer's output, by name */
/** @typedef {{layer: string, filter: number, off?: boolean, weight?: any[]}} Edit */

/**
 * @param {ArrayBuffer} file
 * @returns {Network}
 */
export function readNetwork(file) {
  const { tensors, metadata } = readSafetensors(file);
  return { ...JSON.parse(metadata.network), parameters: tensors };
}

/**
 * @param {Network} network
 * @param {Tensor} input
 * @returns {Run}
 */
export function forward(network, { shape, values }) {
  const [first, ...layers] = network.layers;
  /** @type {Run} */
  const run = new Map([[first.name, { shape, values }]]);
  for (const layer of layers) {
    run.set(layer.name, { shape: layer.shape, values: new Float32Array(sizeOf(layer.shape)) });
    ruleOf(layer).forward(stepOf(network, run, layer));
  }
  return run;
}

/**
 * Gives each layer of a run its `grad`, by the chain rule. Parameters that have a `grad` get theirs.
 * @param {Network} network
 * @param {Run} run
 * @param {string} name the layer to start from
 * @param {ArrayLike<number>} grad that layer's
 * @returns {Map<string, Required<Variable>>}
 */
export function backward(network, run, name, grad) {
  for (const output of run.values()) output.grad = new Float32Array(output.values.length);
  run.get(name)?.grad?.set(grad);
  const start = network.layers.findIndex((layer) => layer.name === name);
  for (const layer of network.layers.slice(1, start + 1).reverse()) {
    const step = stepOf(network, run, layer);
    if (!step.y.isFixed) ruleOf(layer).backward(/** @type {any} */ (step));
  }
  return /** @type {any} */ (run);
}

/**
 * @param {Network} network
 * @param {Run} run
 * @param {Layer} layer
 * @returns {Step}
 */
export function stepOf(network, run, layer) {
  const sources = layer.sources.map((name) => outputOf(run, name));
  return {
    layer,
    sources,
    x: sources[0],
    y: outputOf(run, layer.name),
    ...weightsOf(network, layer.name),
  };
}

/** @type {(run: Run, name: string) => Tensor} */
export const outputOf = (run, name) => /** @type {Tensor} */ (run.get(name));

/** @type {(network: Network, name: string) => Layer} */
export const layerOf = ({ layers }, name) =>
  /** @type {Layer} */ (layers.find((layer) => layer.name === name));

/**
 * @param {Network} network
 * @param {string} name of a layer
 */
export function weightsOf({ uses, parameters }, name) {
  const { weight = "", bias = "" } = uses[name] ?? {};
  return { weight: parameters.get(weight), bias: parameters.get(bias) };
}

/**
 * A network with some filters changed. `network` stays as it is.
 * @param {Network} network
 * @param {Edit[]} [edits]
 * @returns {Network}
 */
export function edited(network, edits = []) {
  const parameters = new Map(network.parameters);
  /** @type {(key: string | undefined, filter: number, numbers?: number[]) => void} */
  const write = (key = "", filter, numbers) => {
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

/**
 * @param {Network} network
 * @param {Fitted} fitted
 * @returns {{run: Run, prediction: Prediction}}
 */
export function read(network, fitted) {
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
 * @param {Network} network
 * @param {Run} run
 */
export function logitsOf(network, run) {
  const scores = finite(outputOf(run, network.logits).values);
  return scores.length === 1 ? [-scores[0] / 2, scores[0] / 2] : [...scores];
}

/**
 * The probabilities that those logits give.
 * @param {{independent?: boolean | null}} graph
 * @param {ArrayLike<number> & Iterable<number>} logits
 */
export const sharesOf = ({ independent }, logits) =>
  independent ? [...logits].map((logit) => 1 / (1 + Math.exp(-logit))) : [...shares([...logits])];

/** @param {Float32Array} values */
function finite(values) {
  if (values.every(Number.isFinite)) return values;
  throw new Refusal(_("The model's output for this input is NaN or infinite."));
}
