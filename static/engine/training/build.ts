/** From a stack of layers, as the Architecture tab holds it, to a network that the page can run. */

import { sizeOf, sum, upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Network } from "../network/network.ts";
import type { Layer, Variable } from "../ops/ops.ts";
import { pairOf, poolingWindow, slidingFields, slidingWindow } from "../playground/window.ts";
import { architectureOf, withinBlock } from "../stack/costs.ts";
import { permutation, randomFor, STREAMS, within } from "./random.ts";

export type Plan = { layers: any[]; shuffle: boolean; seed: number; dropout?: number };

/** Every network that is trained here takes a digit as LeNet does. */
export const INPUT = [1, 32, 32];
const MAPS = ["channel", "row", "column"];
/** As for any network that the page runs. */
const MOST = { multiplyAdds: 20_000_000, parameters: 1_500_000, values: 300_000 };

/**
 * The stack with its last layer, which has a unit for each class. Refuses one that is not valid.
 */
export function completed(layers: any[], classes: number) {
  const shape = architectureOf(INPUT, layers).layers.at(-1)?.shape ?? INPUT;
  const flatten = shape.length > 1 ? [{ kind: "flatten" }] : [];
  return [...layers, ...flatten, { kind: "linear", units: classes }];
}

/** Refuses a network that is too large for the page. */
export function requireSmall(stack: any[]) {
  const { layers, parameters, multiply_adds: work } = architectureOf(INPUT, stack);
  const values = sum(
    layers.map(({ shape }, i) => sizeOf(shape) * (stack[i].kind === "residual" ? 5 : 1)),
  );
  const limits: [number, number, string][] = [
    [parameters, MOST.parameters, _("parameters")],
    [work, MOST.multiplyAdds, _("multiply-adds")],
    [values, MOST.values, _("values in its layers")],
  ];
  const sizes = stack.flatMap(({ kernel, size, padding, dilation }) =>
    [kernel, size, padding, dilation].flat(),
  );
  if (sizes.some((size) => size > INPUT[1]))
    throw new Refusal(
      _("Here a kernel, window, padding or dilation may be %(most)s at most.", { most: INPUT[1] }),
    );
  for (const [count, most, what] of limits) {
    if (count <= most) continue;
    throw new Refusal(
      _(
        "This network has %(count)s %(what)s, and the page trains %(most)s at most. Use fewer filters or units, or pool sooner.",
        { count, what, most },
      ),
    );
  }
}

/** The name of each layer of a stack, as in conv1, relu1 and fc1. */
export function namesOf(stack: any[]) {
  return stack.map(({ kind }, at) => {
    const number = stack.slice(0, at + 1).filter((layer) => layer.kind === kind).length;
    const stem = { linear: "fc", residual: "block" }[kind as string] ?? kind;
    return kind === "flatten" && number === 1 ? stem : stem + number;
  });
}

/** With `dropout`, it has such a layer between each ReLU and a dense layer that reads it. */
export function networkOf(
  { layers: hidden, shuffle, seed, dropout }: Plan,
  classes: string[],
  parameters: Map<string, Variable>,
): Network {
  const stack = completed(hidden, classes.length);
  requireSmall(stack);
  const graph = new Graph();
  if (shuffle) {
    const order = permutation(randomFor(seed, STREAMS.pixels), sizeOf(INPUT));
    graph.add("shuffle", { kind: "other", function: "shuffle", order, reads: [[{}, {}, {}]] });
  }
  for (const [at, name] of namesOf(stack).entries()) {
    const layer = stack[at];
    if (dropout && layer.kind === "linear" && graph.layers.some(({ weight_shape }) => weight_shape))
      graph.add(`${name}.dropout`, { kind: "other", function: "dropout", ...graph.cellwise() });
    graph[layer.kind as "conv"](name, layer);
  }
  const logits = Object.assign(graph.last, { per_class: true }).name;
  graph.add("softmax", {
    kind: "softmax",
    signed: false,
    fixed_scale: true,
    per_class: true,
    reads: [[{}]],
  });
  const uses = graph.layers.flatMap(({ name, weight_shape: shape }) =>
    shape ? [[name, { weight: `${name}.weight`, bias: `${name}.bias` }]] : [],
  );
  const spec = { fit: "ink", mean: [0], std: [1], invert: false, transpose: false };
  const parts = { layers: graph.layers, uses: Object.fromEntries(uses), logits };
  return { ...spec, ...parts, classes, parameters } as any;
}

/** Random weights that keep the size of the values from layer to layer, and biases of 0. */
export function firstWeights({ layers }: Network, seed: number): Map<string, Variable> {
  const [random, parameters] = [randomFor(seed, STREAMS.weights), new Map()];
  for (const { name, weight_shape: shape } of layers.filter((layer) => layer.weight_shape)) {
    const reach = Math.sqrt(3 / sizeOf(shape.slice(1)));
    const values = new Float32Array(sizeOf(shape)).map(() => within(random, reach));
    parameters.set(`${name}.weight`, { shape, values });
    parameters.set(`${name}.bias`, { shape: [shape[0]], values: new Float32Array(shape[0]) });
  }
  return parameters;
}

/** Describes each layer as the server would. It has a method for each kind in a stack. */
class Graph {
  layers: Layer[] = [];

  constructor() {
    const own = { kind: "input", shape: INPUT, axes: MAPS, signed: false, fixed_scale: true };
    const first = { name: "input", sources: [], group: [], reads: [], parameters: 0, ...own };
    this.layers.push({ ...first, cellwise: false } as any);
  }

  get last() {
    return this.layers[this.layers.length - 1];
  }

  /** Unless `own` says otherwise, the layer reads the last one, and has its shape. */
  add(name: string, own: Record<string, any>, sources: Layer[] = [this.last]) {
    const [{ shape = sources[0].shape, weight_shape: weights }, [{ signed }]] = [own, sources];
    this.layers.push({
      name,
      sources: sources.map((source) => source.name),
      group: name.split(".").slice(0, -1),
      shape,
      axes: shape.length > 1 ? MAPS : ["index"],
      parameters: weights ? sizeOf(weights) + weights[0] : 0,
      dense_parameters: (sum(sources.map((one) => sizeOf(one.shape))) + 1) * sizeOf(shape),
      signed: !!weights || signed,
      cellwise: false,
      ...own,
    } as any);
  }

  cellwise(sources = 1) {
    const own = this.last.shape.map((_size, axis) => ({ axis }));
    return { cellwise: true, reads: upTo(sources).map(() => own) };
  }

  conv(name: string, layer: any) {
    const [channels, ...extent] = this.last.shape;
    const geometry = slidingWindow(extent, pairOf(layer.kernel), layer);
    this.add(name, {
      kind: "conv",
      shape: [layer.filters, ...geometry.outputs],
      weight_shape: [layer.filters, channels, ...geometry.size],
      groups: 1,
      reads_colours: false,
      ...slidingFields(geometry, {}),
    });
  }

  pool(name: string, layer: any) {
    const [channels, ...extent] = this.last.shape;
    const geometry = poolingWindow(extent, layer);
    const shape = [channels, ...geometry.outputs];
    this.add(name, { kind: "pool", mode: "max", shape, ...slidingFields(geometry, { axis: 0 }) });
  }

  relu(name: string) {
    this.add(name, { kind: "relu", signed: false, ...this.cellwise() });
  }

  flatten(name: string) {
    const { shape } = this.last;
    const reads = shape.map((size, axis) => ({
      axis: 0,
      taps: upTo(size).map((i) => [i]),
      every: sizeOf(shape.slice(axis + 1)),
    }));
    this.add(name, { kind: "flatten", shape: [sizeOf(shape)], reads: [reads] });
  }

  linear(name: string, { units }: any) {
    const weights = [units, this.last.shape[0]];
    this.add(name, { kind: "linear", shape: [units], weight_shape: weights, reads: [[{}]] });
  }

  residual(name: string, layer: any) {
    const input = this.last;
    this.conv(`${name}.conv1`, withinBlock(layer, input.shape[0]));
    this.relu(`${name}.relu1`);
    this.conv(`${name}.conv2`, withinBlock(layer, input.shape[0]));
    const own = { kind: "add", shortcut: input.name, signed: true, ...this.cellwise(2) };
    this.add(`${name}.add1`, own, [input, this.last]);
    this.relu(`${name}.relu2`);
  }
}
