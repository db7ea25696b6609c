/** From a stack of layers, as the Architecture tab holds it, to a network that the page can run. */

import { sizeOf, sum, upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Network } from "../network/network.ts";
import type { Layer, Variable } from "../ops/types.ts";
import { slidingFields } from "../playground/window.ts";
import { architectureOf } from "../stack/costs.ts";
import { GraphBuilder, type GraphLayer } from "../stack/graph.ts";
import { type Layer as StackLayer, withActivation } from "../stack/layers.ts";
import { INITIALISATIONS } from "./initialisations.ts";
import { requireSmall } from "./limits.ts";
import { permutation, randomFor, STREAMS, within } from "./random.ts";
import { INPUT, type Settings } from "./settings.ts";

type Plan = Settings & { isTraining: boolean };

const MAPS = ["channel", "row", "column"];
const CELLWISE = ["relu", "activation", "batchnorm", "add"];
/** Batch norm adds this to a variance, as in PyTorch. */
const EPSILON = 1e-5;
const FIRST_NORM = { weight: 1, bias: 0, running_mean: 0, running_var: 1 };

/**
 * The stack with its activation, and with its last layer, which has a unit for each class. Refuses
 * one that is not valid.
 */
export function completed(
  { input = INPUT, layers, activation }: Settings,
  classes: number,
): StackLayer[] {
  const shape = architectureOf(input, layers).layers.at(-1)?.shape ?? input;
  const flatten: StackLayer[] = shape.length > 1 ? [{ kind: "flatten" }] : [];
  return [...withActivation(layers, activation), ...flatten, { kind: "linear", units: classes }];
}

/** The name of each layer of a stack, as in conv1, relu1 and fc1. */
export function namesOf(stack: StackLayer[]) {
  return stack.map(({ kind, activation }, at) => {
    const number = stack.slice(0, at + 1).filter((layer) => layer.kind === kind).length;
    const stem = { linear: "fc", residual: "block", relu: activation }[kind as string] ?? kind;
    return kind === "flatten" && number === 1 ? stem : stem + number;
  });
}

/** In training with `dropout`, it has such a layer before each dense layer but a first one. */
export function networkOf(
  plan: Plan,
  classes: string[],
  parameters: Map<string, Variable>,
): Network {
  const stack = completed(plan, classes.length);
  const { input = INPUT } = plan;
  requireSmall(input, stack, plan.batch);
  const graph = new GraphBuilder(input);
  let last = graph.input;
  if (plan.shuffle) {
    const order = permutation(randomFor(plan.seed, STREAMS.pixels), sizeOf(INPUT));
    const own = { name: "shuffle", function: "shuffle", order };
    last = graph.add("other", [last], own);
  }
  for (const [at, name] of namesOf(stack).entries()) {
    const isHidden = graph.layers.some(hasFilters);
    if (plan.isTraining && plan.dropout && stack[at].kind === "linear" && isHidden) {
      const own = { name: "dropout", function: "dropout" };
      last = graph.within(name, () => graph.add("other", [last], own));
    }
    last = graph.stack(last, { ...stack[at], name });
    if (last.kind !== "batchnorm") continue;
    requireSpread(last, plan.batch, at);
    Object.assign(last, statisticsOf(name, parameters, plan.isTraining));
  }
  last.per_class = true;
  graph.add("softmax", [last], { name: "softmax", per_class: true });
  const layers = described(graph.layers);
  const uses = layers.flatMap(({ name, weight_shape: shape }) =>
    shape ? [[name, { weight: `${name}.weight`, bias: `${name}.bias` }]] : [],
  );
  const spec = { fit: "ink", mean: [0], std: [1], invert: false, transpose: false };
  const clothes = plan.data === "fashion";
  const parts = { layers, uses: Object.fromEntries(uses), logits: last.name };
  return { ...spec, ...parts, classes, clothes, parameters } as Network;
}

/** Whether it is a convolution or a dense layer. Batch norm has weights too, but no filters. */
export const hasFilters = ({ kind }: Pick<Layer, "kind">) => kind === "conv" || kind === "linear";

/** @param index the batch norm's, in the editor */
function requireSpread({ shape }: GraphLayer, batch: number, index: number) {
  if (batch * sizeOf(shape.slice(1)) > 1) return;
  throw new Refusal(
    _(
      "Layer %(index)s is a batch norm, and a batch of 1 gives it only one value to average. Choose a larger batch, or remove that layer.",
      { index },
    ),
  );
}

/** A batch norm's running statistics. Training updates those in `running`, in place. */
function statisticsOf(name: string, parameters: Map<string, Variable>, isTraining: boolean) {
  const [mean, variance] = ["running_mean", "running_var"].map(
    (part) => parameters.get(`${name}.${part}`)?.values ?? [],
  );
  const running = isTraining && { running: { mean, variance } };
  return { mean: [...mean], variance: [...variance], epsilon: EPSILON, ...running };
}

/** Biases start at 0. Batch norm takes no random number, so it changes no other layer's weights. */
export function firstWeights(
  { layers }: Network,
  { seed, initialisation }: Settings,
): Map<string, Variable> {
  const random = randomFor(seed, STREAMS.weights);
  const parameters = new Map();
  for (const layer of layers.filter(({ weight_shape }) => weight_shape)) {
    const [outputs, inputs, ...kernel] = layer.weight_shape;
    const put = (part: string, shape: number[], value: () => number) =>
      parameters.set(`${layer.name}.${part}`, {
        shape,
        values: new Float32Array(sizeOf(shape)).map(value),
      });
    if (hasFilters(layer)) {
      const reach = INITIALISATIONS[initialisation].reach(
        inputs * sizeOf(kernel),
        outputs * sizeOf(kernel),
      );
      put("weight", layer.weight_shape, () => reach && within(random, reach));
      put("bias", [outputs], () => 0);
    } else
      for (const [part, value] of Object.entries(FIRST_NORM)) put(part, [outputs], () => value);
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
    const isNeverNegative = isFraction || kind === "relu" || layer.function === "sigmoid";
    const makesSign = !!layer.weight_shape || kind === "activation";
    byName.set(layer.name, {
      ...layer,
      axes: shape.length > 1 ? MAPS : ["index"],
      signed: !isNeverNegative && (makesSign || sources.some(({ signed }) => signed)),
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
  const isCellwise = CELLWISE.includes(kind) || rule === "dropout";
  const along = (axis: number, input: number[]) => {
    if (kind !== "flatten") return isCellwise ? { axis } : {};
    const taps = upTo(input[axis]).map((i) => [i]);
    return { axis: 0, taps, every: sizeOf(input.slice(axis + 1)) };
  };
  const reads = sources.map((one) => one.shape.map((_size, axis) => along(axis, one.shape)));
  return { cellwise: isCellwise, reads };
}
