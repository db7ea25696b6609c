/** A stack of layers as a PyTorch program that prints each one's shape and parameters. */

import { pairOf } from "../nested.js";
import { keywords, size } from "./python.js";

/** @import {Doc, Layer} from "../tabs/architecture.js" */

/** @type {(given: any, usual?: number | null) => string | false} */
const unless = (given, usual) => given !== usual && size(pairOf(given));

/**
 * @param {Layer} layer
 * @param {number[]} from its input's shape
 * @param {number[]} to its output's
 * @returns {string}
 */
function moduleOf(layer, from, to) {
  const { kind, filters, kernel, size: window, stride, padding, dilation, units } = layer;
  if (kind === "relu") return "nn.ReLU()";
  if (kind === "flatten") return "nn.Flatten()";
  if (kind === "linear") return `nn.Linear(${from[0]}, ${units})`;
  if (window === "global") return "nn.AdaptiveMaxPool2d(1)";
  if (typeof padding === "string") return withNamedPadding(layer, from, to);
  const options = keywords({
    stride: unless(stride, kind === "conv" ? 1 : null),
    padding: unless(padding, 0),
    dilation: unless(dilation ?? 1, 1),
  });
  return kind === "conv"
    ? `nn.Conv2d(${from[0]}, ${filters}, ${unless(kernel)}${options})`
    : `nn.MaxPool2d(${unless(window)}${options})`;
}

/**
 * PyTorch has no "full", and no "same" with a stride, so the padding is written as numbers.
 * @type {typeof moduleOf}
 */
function withNamedPadding(layer, from, to) {
  const totals = [0, 1].map((axis) => {
    const [kernel, stride, dilation] = [layer.kernel, layer.stride, layer.dilation].map(
      (one) => pairOf(one)[axis],
    );
    const reach = dilation * (kernel - 1);
    if (layer.padding === "full") return 2 * reach;
    return Math.max(0, (to[axis + 1] - 1) * stride + reach + 1 - from[axis + 1]);
  });
  const [top, left] = totals.map((total) => Math.floor(total / 2));
  if (totals.every((total) => total % 2 === 0))
    return moduleOf({ ...layer, padding: [top, left] }, from, to);
  const sides = [left, totals[1] - left, top, totals[0] - top].join(", ");
  return `nn.Sequential(nn.ZeroPad2d((${sides})), ${moduleOf({ ...layer, padding: 0 }, from, to)})`;
}

/**
 * @param {Doc} doc
 * @param {number[][]} shapes each layer's output
 */
export function stackInPyTorch({ input, layers }, shapes) {
  return [
    "import torch",
    "from torch import nn",
    "",
    "# On the meta device tensors have shapes but no values, so any size runs at once.",
    'with torch.device("meta"):',
    "    model = nn.Sequential(",
    ...layers.map((layer, i) => `        ${moduleOf(layer, shapes[i - 1] ?? input, shapes[i])},`),
    "    )",
    `    x = torch.empty(1, ${input.join(", ")})`,
    "",
    "for layer in model:",
    "    x = layer(x)",
    "    print(type(layer).__name__, list(x.shape[1:]), sum(p.numel() for p in layer.parameters()))",
    'print("Parameters:", sum(p.numel() for p in model.parameters()))',
    "",
  ].join("\n");
}
