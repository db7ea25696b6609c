/** The sums behind one unit's gradient and one weight's, from what any engine can answer. */

import { sizeOf, sum } from "../../common/arrays.js";
import { ruleOf } from "../ops/ops.js";
import { placesOf, stepBack, unravel } from "../reads.js";
import { sharesOf } from "./network.js";
import { metBy, termsBack } from "./readers.js";

/** @import {Tensor} from "../../common/arrays.js" */
/** @import {Computing} from "../engine.js" */
/** @import {Layer} from "../ops/ops.js" */
/** @import {Terms} from "./readers.js" */

/** @typedef {Pick<import("../engine.js").Graph, "logits" | "independent">} Ending */

/**
 * `layers` are those that have a gradient, and `label` is the true class.
 * @typedef {{engine: Computing, graph: Ending, layers: Layer[], input: object, label: number}} Question
 */

/**
 * @typedef {object} GradientWorking
 * @property {number} value the unit's gradient
 * @property {number} own the unit's value
 * @property {Terms[]} parts one for each time that a layer reads the unit's layer
 * @property {string[]} unexplained the layers that also read it, but have no rule
 * @property {{probability: number, target: number}} [start] at the logits, where it is their difference
 */

/**
 * Those from the input to the logits.
 * @template {{name: string}} T
 * @param {T[]} layers
 * @param {Ending} graph
 */
export function withGradient(layers, { logits }) {
  return logits ? layers.slice(0, 1 + layers.findIndex(({ name }) => name === logits)) : layers;
}

/**
 * @param {Question} question
 * @param {string} name
 * @param {number[]} unit
 * @returns {Promise<GradientWorking>}
 */
export async function gradientWorking({ engine, graph, layers, input, label }, name, unit) {
  const readers = layers.filter(({ sources }) => sources.includes(name));
  const known = readers.filter(hasRule);
  const names = [name, ...known.map((layer) => layer.name)];
  const needed = new Set([...names, ...known.flatMap(({ sources }) => sources)]);
  const [reading, { tensors: grads }, ...weights] = await Promise.all([
    engine.activations(input, { layers: [...needed].join() }),
    engine.gradients(input, { label, layers: names.join(), with_weights: "false" }),
    ...known.map(
      (layer) => layer.weight_shape && engine.weight(layer.name, undefined, undefined, input),
    ),
  ]);
  const valuesOf = (/** @type {string} */ layer) =>
    /** @type {Tensor} */ (reading.tensors.get(layer));
  const parts = known.flatMap((layer, i) => {
    const sources = layer.sources.map(valuesOf);
    const y = { ...valuesOf(layer.name), grad: grads.get(layer.name)?.values };
    const step = { layer, sources, x: sources[0], y, weight: withEdits(weights[i], layer, input) };
    return layer.sources.flatMap((own, source) =>
      own === name ? termsBack(step, source, unit) : [],
    );
  });
  const { shape, values } = valuesOf(name);
  const at = Number(
    placesOf(
      unit.map((index) => [index]),
      shape,
    )[0],
  );
  const isLone = values.length === 1;
  return {
    value: Number(grads.get(name)?.values[at]),
    own: values[at],
    parts,
    unexplained: readers.filter((layer) => !hasRule(layer)).map((layer) => layer.name),
    start:
      name === graph.logits
        ? {
            probability: sharesOf(graph, isLone ? [values[0], 0] : values)[at],
            target: Number(label === (isLone ? 1 : at)),
          }
        : undefined,
  };
}

/**
 * The rule of a dense layer is for a list, and not for tokens.
 * @param {Layer} layer
 */
const hasRule = (layer) => !!ruleOf(layer) && (layer.kind !== "linear" || layer.shape.length === 1);

/**
 * @param {Tensor | undefined} weight as it was trained
 * @param {Layer} layer
 * @param {{edits?: import("./network.js").Edit[]}} input
 */
function withEdits(weight, { name }, { edits = [] }) {
  if (!weight) return weight;
  const [values, run] = [weight.values.slice(), sizeOf(weight.shape.slice(1))];
  for (const edit of edits.filter(({ layer }) => layer === name))
    values.set(edit.weight?.flat(2) ?? new Float32Array(run), edit.filter * run);
  return { ...weight, values };
}

/**
 * The gradients of one map or dense unit, and of the weights that made it. `inputs` are what the
 * chosen weight of a kernel met at each place, or all that a dense unit read.
 * @param {Question} question
 * @param {Layer} layer
 * @param {number} filter
 * @param {number} [chosen] among a convolution's weights; by default, the one with the largest gradient
 */
export async function filterGradient({ engine, layers, input, label }, layer, filter, chosen) {
  const { name, sources } = layer;
  const { tensors } = await engine.gradients(input, {
    label,
    layers: `${name}:${filter}`,
    grid: "true",
  });
  const [map, weights, bias] = ["", ".weight", ".bias"].map(
    (part) => tensors.get(name + part)?.values,
  );
  const found = { map: map ?? new Float32Array(), weights, bias: bias?.[0] };
  if (!weights || !["conv", "linear"].includes(layer.kind) || !hasRule(layer))
    return { ...found, sum: null };
  const sizes = weights.map(Math.abs);
  const weight = chosen ?? sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size)));
  const [kernel, ...place] = unravel(weight, layer.weight_shape.slice(1));
  const channel = stepBack(layers, layer, [[filter], [0], [0]])[0].indices[0][kernel];
  const entry = place.length ? `${sources[0]}:${channel}` : sources[0];
  const reading = await engine.activations(input, { layers: entry });
  const { shape, values } = /** @type {Tensor} */ (reading.tensors.get(sources[0]));
  const inputs = place.length
    ? metBy(layer, { shape: shape.slice(1), values }, place).inputs
    : [...values];
  const products = inputs.map((value, i) => value * found.map[i % found.map.length] + 0);
  return { ...found, sum: { weight, channel, inputs, products, total: sum(products) } };
}
