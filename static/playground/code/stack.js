/** A stack of layers as a PyTorch program that prints each one's shape and parameters. */

import { pairOf } from "../nested.js";
import { keywords, size } from "./python.js";

/** @import {Doc, Layer} from "../sheets/architecture.js" */

/** @type {(given: any, usual?: number | null) => string | false} */
const unless = (given, usual) => given !== usual && size(pairOf(given));

/**
 * @param {Layer} layer
 * @param {number} inputs its input's channels or units
 */
function moduleOf(
  { kind, filters, kernel, size: window, stride, padding, dilation, units },
  inputs,
) {
  if (kind === "relu") return "nn.ReLU()";
  if (kind === "flatten") return "nn.Flatten()";
  if (kind === "linear") return `nn.Linear(${inputs}, ${units})`;
  if (window === "global") return "nn.AdaptiveMaxPool2d(1)";
  const options = keywords({
    stride: unless(stride, kind === "conv" ? 1 : null),
    padding: unless(padding, 0),
    dilation: unless(dilation ?? 1, 1),
  });
  return kind === "conv"
    ? `nn.Conv2d(${inputs}, ${filters}, ${unless(kernel)}${options})`
    : `nn.MaxPool2d(${unless(window)}${options})`;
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
    ...layers.map((layer, i) => `        ${moduleOf(layer, (shapes[i - 1] ?? input)[0])},`),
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
