/** The sums behind one unit's gradient and one weight's, from what any engine can answer. */

import { sizeOf, sum, type Tensor } from "../../common/arrays.ts";
import { ruleOf } from "../ops/ops.ts";
import type { Layer } from "../ops/types.ts";
import { placesOf, stepBack, unravel } from "../reads.ts";
import type { Computing, Graph } from "../types.ts";
import type { Edit } from "./network.ts";
import { metBy, type Terms, termsBack } from "./readers.ts";
import { sharesOf } from "./reading.ts";

type Ending = Pick<Graph, "logits" | "independent">;

/** `layers` are those that have a gradient, and `label` is the true class. */
export type Question = {
  engine: Computing;
  graph: Ending;
  layers: Layer[];
  input: object;
  label: number;
};

export interface GradientWorking {
  /** The unit's gradient. */
  value: number;
  /** The unit's value. */
  own: number;
  /** One for each time that a layer reads the unit's layer. */
  parts: Terms[];
  /** The layers that also read it, but have no rule. */
  unexplained: string[];
  /** At the logits, where it is their difference. */
  start?: { probability: number; target: number };
}

/** Those from the input to the logits. */
export function withGradient<T extends { name: string }>(layers: T[], { logits }: Ending) {
  return logits ? layers.slice(0, 1 + layers.findIndex(({ name }) => name === logits)) : layers;
}

export async function gradientWorking(
  { engine, graph, layers, input, label }: Question,
  name: string,
  unit: number[],
): Promise<GradientWorking> {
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
  const valuesOf = (layer: string) => reading.tensors.get(layer) as Tensor;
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

/** The rule of a dense layer is for a list, and not for tokens. */
const hasRule = (layer: Layer) =>
  !!ruleOf(layer) && (layer.kind !== "linear" || layer.shape.length === 1);

/** @param weight as it was trained */
function withEdits(
  weight: Tensor | undefined,
  { name }: Layer,
  { edits = [] }: { edits?: Edit[] },
) {
  if (!weight) return weight;
  const values = weight.values.slice();
  const run = sizeOf(weight.shape.slice(1));
  for (const edit of edits.filter(({ layer }) => layer === name))
    values.set(edit.weight?.flat(2) ?? new Float32Array(run), edit.filter * run);
  return { ...weight, values };
}

/**
 * The gradients of one map or dense unit, and of the weights that made it. `inputs` are what the
 * chosen weight of a kernel met at each place, or all that a dense unit read.
 * @param chosen among a convolution's weights; by default, the one with the largest gradient
 */
export async function filterGradient(
  { engine, layers, input, label }: Question,
  layer: Layer,
  filter: number,
  chosen?: number,
) {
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
  const { shape, values } = reading.tensors.get(sources[0]) as Tensor;
  const inputs = place.length
    ? metBy(layer, { shape: shape.slice(1), values }, place).inputs
    : [...values];
  const products = inputs.map((value, i) => value * found.map[i % found.map.length] + 0);
  return { ...found, sum: { weight, channel, inputs, products, total: sum(products) } };
}
