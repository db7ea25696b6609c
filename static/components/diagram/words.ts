/** What a diagram's parts are called. */

import { argmax, sum } from "../../common/arrays.ts";
import { _, counted, dimensions } from "../../common/text.ts";
import { isDepthwise } from "../../engine/maps.ts";
import { separableOf } from "./parts.ts";
import type { Layer, Part } from "./types.ts";

/** By a layer's kind or a block's type. */
const NAMES: Record<string, string> = {
  input: _("input"),
  conv: _("conv"),
  transposed_conv: _("up-conv"),
  upsample: _("upsample"),
  linear: _("dense"),
  relu: _("ReLU"),
  batchnorm: _("norm"),
  groupnorm: _("norm"),
  layernorm: _("norm"),
  responsenorm: _("norm"),
  rescale: _("scale"),
  prelu: "PReLU",
  concat: _("concat"),
  add: _("sum"),
  multiply: _("product"),
  classtoken: _("+ class"),
  mean: _("average"),
  softmax: "softmax",
  residual: _("residual"),
  dense: _("dense block"),
  branches: _("branches"),
  attention: _("attention"),
  transformer: _("transformer"),
  chain: _("layers"),
  separable: _("separable"),
  inverted: _("inverted"),
};

export function nameOfLayer(layer: Layer) {
  const { kind, mode, tokens, parameters, function: own } = layer;
  if (isDepthwise(layer)) return _("depthwise");
  if (kind === "activation" && own === "relu6") return "ReLU6";
  if (kind === "pool") return mode === "max" ? _("max pool") : _("avg pool");
  if (kind === "attention") return NAMES.softmax;
  if (kind === "matmul" && tokens) return tokens.length > 1 ? _("query · key") : _("× values");
  if (kind === "arithmetic" && tokens) return parameters ? _("+ position") : _("scale");
  return NAMES[kind] ?? own ?? kind;
}

/** Of a repeat, the part that is repeated. */
export const typical = (part: Part) => (part.type === "repeat" && part.inner?.at(-1)) || part;

const isBottleneck = ({ type, inner = [] }: Part) =>
  type === "residual" &&
  inner
    .map(({ main }) => main.window?.size[0])
    .join("")
    .includes("131");

export function nameOf(part: Part) {
  const { type, main, layers } = typical(part);
  const separable = separableOf(layers);
  if (separable) return NAMES[separable];
  if (isBottleneck(typical(part))) return _("bottleneck");
  return type === "step" ? nameOfLayer(main) : NAMES[type];
}

/** A step's window and stride, or the sizes of a block's kernels. */
export function windowsOf(part: Part): string[] {
  const { inner, layers, main } = typical(part);
  if (inner) {
    const sizes = layers.flatMap(({ kind, window }) =>
      kind === "conv" && window ? [dimensions(window.size)] : [],
    );
    if (separableOf(layers)) return sizes;
    return isBottleneck(typical(part))
      ? sizes.slice(sizes.indexOf("3×3") - 1).slice(0, 3)
      : [...new Set(sizes)];
  }
  if (!main.window) return [];
  const { size, stride } = main.window;
  const hasStride = Math.max(...stride) > 1 && Math.max(...main.shape.slice(1)) > 1;
  return [
    dimensions(size),
    ...(hasStride ? [_("stride %(stride)s", { stride: Math.max(...stride) })] : []),
  ];
}

/** Its windows, and the norms of a step, whose parameters are in its count. */
export function detailsOf(part: Part): string[] {
  const { type, main, layers } = typical(part);
  const norms = type === "step" ? layers.filter((one) => one !== main && one.parameters) : [];
  return [...windowsOf(part), ...norms.map((one) => `+ ${nameOfLayer(one)}`)];
}

/** Its output's shape. Two lines are narrower, and break after the channels. */
export function shapeLines({ output: { shape } }: Part, lines: number) {
  const text = dimensions(shape);
  const cut = text.indexOf("×") + 1;
  return lines > 1 && shape.length > 2 ? [text.slice(0, cut), text.slice(cut)] : [text];
}

export const costOf = ({ layers }: Pick<Part, "layers">) => ({
  parameters: sum(layers.map((layer) => (layer.shared ? 0 : layer.parameters))),
  work: sum(layers.map((layer) => layer.multiply_adds ?? 0)),
});

export const COSTS = ["parameters", "work"] as const;

/** The first of the layers that cost most, unless none costs anything. */
export function costliest(layers: Layer[], cost: (typeof COSTS)[number]): Layer | undefined {
  const costs = layers.map((layer) => costOf({ layers: [layer] })[cost]);
  return costs.some(Boolean) ? layers[argmax(costs)] : undefined;
}

export function factsOf(part: Part) {
  const { id, type, inner = [], main, output } = part;
  const { parameters, work } = costOf(part);
  const name = type === "repeat" ? `${id} … ${inner.at(-1)?.id}` : type === "step" ? main.name : id;
  return _(
    "%(name)s: %(what)s, giving %(shape)s. Parameters: %(parameters)s. Multiply-adds: %(work)s.",
    {
      name,
      what: [nameOf(part), ...detailsOf(part)].join(" "),
      shape: dimensions(output.shape),
      parameters: counted(parameters),
      work: counted(work),
    },
  );
}
