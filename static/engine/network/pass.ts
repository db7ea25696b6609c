/**
 * Running a network from its description: forwards for its values, backwards for gradients.
 * The heap holds one network at a time, and each pass writes over the one before. So copy what must last.
 */

import { sizeOf, type Tensor } from "../../common/arrays.ts";
import { SINGLES } from "../kernels/heap.ts";
import { ruleOf } from "../ops/ops.ts";
import type { Layer, Step } from "../ops/types.ts";
import { type Network, weightsOf } from "./network.ts";

export type OnHeap = Tensor & { grad: Float32Array };
/** `memory` is for an optimiser. */
export type Parameter = OnHeap & { memory: Float32Array[] };

export interface Pass {
  network: Network;
  batch: number;
  /** What it was last run on. */
  input?: Tensor;
  /** By layer. */
  outputs: Map<string, OnHeap>;
  /** Copies of the network's. */
  parameters: Map<string, Parameter>;
  scratch: Float32Array;
}

let loaded: Pass | undefined;

/** @param memory how many more arrays each parameter gets */
export function load(network: Network, batch = 1, memory = 0): Pass {
  const { layers } = network;
  const shapes = new Map(layers.map(({ name, shape }) => [name, shape]));
  const rooms = layers
    .slice(1)
    .map((layer) => ruleOf(layer).room?.(layer, shapes.get(layer.sources[0]) ?? [], batch) ?? 0);
  const sizes = layers.map(({ shape }) => batch * sizeOf(shape));
  const stored = [...network.parameters];
  const lengths = stored.flatMap(([, { values }]) => Array(2 + memory).fill(values.length));
  loaded = undefined;
  const [scratch, ...arrays] = SINGLES.allocate([
    Math.max(...rooms),
    ...lengths,
    ...sizes,
    ...sizes,
  ]);
  const parameters = new Map();
  for (const [key, own] of stored) {
    const [values, grad, ...rest] = arrays.splice(0, 2 + memory);
    values.set(own.values);
    parameters.set(key, { shape: own.shape, values, grad, memory: rest });
  }
  const outputs = new Map();
  for (const [i, { name, shape }] of layers.entries())
    outputs.set(name, { shape, values: arrays[i], grad: arrays[layers.length + i] });
  loaded = { network, batch, outputs, parameters, scratch };
  return loaded;
}

/** @param input one example, or several in a row */
export function forward(network: Network, input: Tensor): Pass {
  const [first, ...layers] = network.layers;
  const batch = input.values.length / sizeOf(first.shape);
  const pass =
    loaded?.network === network && loaded.batch === batch ? loaded : load(network, batch);
  pass.input = input;
  outputOf(pass, first.name).values.set(input.values);
  for (const layer of layers) ruleOf(layer).forward(stepOf(pass, layer), pass.scratch);
  return pass;
}

/** As `forward`, unless that very pass is still on the heap. */
export const passOn = (network: Network, input: Tensor): Pass =>
  loaded?.network === network && loaded.input === input ? loaded : forward(network, input);

/**
 * Gives layers their `grad`, by the chain rule.
 * @param name the layer to start from
 * @param grad that layer's
 * @param wanted the `first` layer that needs one, and the parameters that do
 */
export function backward(
  pass: Pass,
  name: string,
  grad: ArrayLike<number>,
  { first, parameters = [] }: { first?: string; parameters?: string[] } = {},
) {
  const { layers } = pass.network;
  const names = layers.map((layer) => layer.name);
  const from = Math.max(0, names.indexOf(first ?? ""));
  const to = names.indexOf(name) + 1;
  for (const own of names.slice(from, to)) outputOf(pass, own).grad.fill(0);
  for (const key of parameters) pass.parameters.get(key)?.grad.fill(0);
  outputOf(pass, name).grad.set(grad);
  const learned = new Map(pass.parameters) as Network["parameters"];
  for (const [key, { shape, values }] of learned)
    if (!parameters.includes(key)) learned.set(key, { shape, values });
  for (const layer of layers.slice(Math.max(1, from), to).reverse()) {
    const step = stepOf(pass, layer, learned);
    const x = { ...step.x, isFixed: names.indexOf(layer.sources[0]) < from };
    ruleOf(layer).backward({ ...step, x } as Step<Required<typeof x>>, pass.scratch);
  }
}

export function stepOf(
  pass: Pass,
  layer: Layer,
  parameters: Network["parameters"] = pass.parameters,
): Step {
  const sources = layer.sources.map((name) => outputOf(pass, name));
  const { weight, bias } = weightsOf({ uses: pass.network.uses, parameters }, layer.name);
  return { layer, sources, x: sources[0], y: outputOf(pass, layer.name), weight, bias };
}

export const outputOf = ({ outputs }: Pass, name: string) => outputs.get(name) as OnHeap;

export const copyOf = ({ shape, values }: Tensor): Tensor => ({ shape, values: values.slice() });
