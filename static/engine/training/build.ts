/** From a stack of layers, as the Architecture tab holds it, to a network that the page can run. */

import { sizeOf, sum, upTo } from "../../common/arrays.ts";
import type { Network } from "../network/network.ts";
import type { Layer, Variable } from "../ops/types.ts";
import { slidingFields } from "../playground/window.ts";
import { architectureOf } from "../stack/costs.ts";
import { GraphBuilder, type GraphLayer } from "../stack/graph.ts";
import type { Layer as StackLayer } from "../stack/layers.ts";
import { requireSmall } from "./limits.ts";
import { permutation, randomFor, STREAMS, within } from "./random.ts";
import { INPUT, type Settings } from "./settings.ts";

type Plan = Settings & { isTraining: boolean };

const MAPS = ["channel", "row", "column"];

/**
 * The stack with its last layer, which has a unit for each class. Refuses one that is not valid.
 */
export function completed(layers: StackLayer[], classes: number): StackLayer[] {
  const shape = architectureOf(INPUT, layers).layers.at(-1)?.shape ?? INPUT;
  const flatten: StackLayer[] = shape.length > 1 ? [{ kind: "flatten" }] : [];
  return [...layers, ...flatten, { kind: "linear", units: classes }];
}

/** The name of each layer of a stack, as in conv1, relu1 and fc1. */
export function namesOf(stack: StackLayer[]) {
  return stack.map(({ kind }, at) => {
    const number = stack.slice(0, at + 1).filter((layer) => layer.kind === kind).length;
    const stem = { linear: "fc", residual: "block" }[kind as string] ?? kind;
    return kind === "flatten" && number === 1 ? stem : stem + number;
  });
}

/** In training with `dropout`, it has such a layer before each dense layer but a first one. */
export function networkOf(
  plan: Plan,
  classes: string[],
  parameters: Map<string, Variable>,
): Network {
  const stack = completed(plan.layers, classes.length);
  requireSmall(INPUT, stack, plan.batch);
  const graph = new GraphBuilder(INPUT);
  let last = graph.input;
  if (plan.shuffle) {
    const order = permutation(randomFor(plan.seed, STREAMS.pixels), sizeOf(INPUT));
    const own = { name: "shuffle", function: "shuffle", order };
    last = graph.add("other", [last], own);
  }
  for (const [at, name] of namesOf(stack).entries()) {
    const isHidden = graph.layers.some((layer) => layer.weight_shape);
    if (plan.isTraining && plan.dropout && stack[at].kind === "linear" && isHidden) {
      const own = { name: "dropout", function: "dropout" };
      last = graph.within(name, () => graph.add("other", [last], own));
    }
    last = graph.stack(last, { ...stack[at], name });
  }
  last.per_class = true;
  graph.add("softmax", [last], { name: "softmax", per_class: true });
  const layers = described(graph.layers);
  const uses = layers.flatMap(({ name, weight_shape: shape }) =>
    shape ? [[name, { weight: `${name}.weight`, bias: `${name}.bias` }]] : [],
  );
  const spec = { fit: "ink", mean: [0], std: [1], invert: false, transpose: false };
  const parts = { layers, uses: Object.fromEntries(uses), logits: last.name };
  return { ...spec, ...parts, classes, parameters } as Network;
}

/** Random weights that keep the size of the values from layer to layer, and biases of 0. */
export function firstWeights({ layers }: Network, seed: number): Map<string, Variable> {
  const random = randomFor(seed, STREAMS.weights);
  const parameters = new Map();
  for (const { name, weight_shape: shape } of layers.filter((layer) => layer.weight_shape)) {
    const reach = Math.sqrt(3 / sizeOf(shape.slice(1)));
    const values = new Float32Array(sizeOf(shape)).map(() => within(random, reach));
    parameters.set(`${name}.weight`, { shape, values });
    parameters.set(`${name}.bias`, { shape: [shape[0]], values: new Float32Array(shape[0]) });
  }
  return parameters;
}

/** With the rest of what the server would say of each layer. */
function described(layers: GraphLayer[]): Layer[] {
  const byName = new Map<string, Layer>();
  for (const layer of layers) {
    const { kind, shape } = layer;
    const sources = layer.sources.map((name) => byName.get(name) as Layer);
    const inputs = sum(sources.map((one) => sizeOf(one.shape)));
    const isFraction = kind === "input" || kind === "softmax";
    const keepsSign = !isFraction && kind !== "relu" && sources.some(({ signed }) => signed);
    byName.set(layer.name, {
      ...layer,
      axes: shape.length > 1 ? MAPS : ["index"],
      signed: !!layer.weight_shape || keepsSign,
      cellwise: false,
      ...(isFraction && { fixed_scale: true }),
      ...(inputs && { dense_parameters: (inputs + 1) * sizeOf(shape) }),
      ...(kind === "conv" && { groups: 1, reads_colours: false }),
      ...readsOf(layer, sources),
    } as Layer);
  }
  return [...byName.values()];
}

/** Which cells of its sources each unit reads. `{}` is a whole axis. */
function readsOf({ kind, shape, window, function: rule }: GraphLayer, sources: Layer[]) {
  if (window) return slidingFields(window, shape.slice(1), kind === "pool" ? { axis: 0 } : {});
  const isCellwise = kind === "relu" || kind === "add" || rule === "dropout";
  const along = (axis: number, input: number[]) => {
    if (kind !== "flatten") return isCellwise ? { axis } : {};
    const taps = upTo(input[axis]).map((i) => [i]);
    return { axis: 0, taps, every: sizeOf(input.slice(axis + 1)) };
  };
  const reads = sources.map((one) => one.shape.map((_size, axis) => along(axis, one.shape)));
  return { cellwise: isCellwise, reads };
}
