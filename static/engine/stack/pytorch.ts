/** A stack of layers as a PyTorch program that prints each one's shape and parameters. */

import { keywords, size } from "../../common/python.ts";
import type { Size } from "../playground/window.ts";
import { pairOf } from "../playground/window.ts";
import { activationOf } from "./activations.ts";
import type { Layer, Stack } from "./layers.ts";

const unless = (given: Size, usual?: number | null): string | false =>
  given !== usual && size(pairOf(given));

/** Given its shapes. */
type Writer = (layer: Layer, from: number[], to: number[]) => string[];

/** The layer's own module comes last, after any that pads for it. */
const MODULES: Record<Layer["kind"], Writer> = {
  conv(layer, from, to) {
    if (typeof layer.padding === "string") return withNamedPadding(layer, from, to);
    return [`nn.Conv2d(${from[0]}, ${layer.filters}, ${unless(layer.kernel)}${options(layer, 1)})`];
  },
  residual: (layer, from) => [`${blockClassOf(layer)}(${from[0]}, ${unless(layer.kernel)})`],
  pool: (layer) => [
    layer.size === "global"
      ? "nn.AdaptiveMaxPool2d(1)"
      : `nn.MaxPool2d(${unless(layer.size)}${options(layer, null)})`,
  ],
  batchnorm: (_layer, from) => [`nn.BatchNorm${from.length > 1 ? 2 : 1}d(${from[0]})`],
  relu: (layer) => [activationOf(layer).module],
  flatten: () => ["nn.Flatten()"],
  linear: ({ units }, from) => [`nn.Linear(${from[0]}, ${units})`],
};

export const modulesOf: Writer = (layer, from, to) => MODULES[layer.kind](layer, from, to);

const blockClassOf = ({ skip }: Layer) => (skip === false ? "Plain" : "Residual");

/** The definitions that the blocks need. All of a stack's blocks have one activation. */
export function classesFor(layers: Layer[]) {
  const blocks = layers.filter(({ kind }) => kind === "residual");
  return [...new Map(blocks.map((block) => [blockClassOf(block), block]))].flatMap(
    ([name, block]) => {
      const { call } = activationOf(block);
      const shortcut = block.skip === false ? "" : "x + ";
      return [
        "",
        `class ${name}(nn.Module):`,
        "    def __init__(self, channels, kernel):",
        "        super().__init__()",
        '        self.conv1 = nn.Conv2d(channels, channels, kernel, padding="same")',
        '        self.conv2 = nn.Conv2d(channels, channels, kernel, padding="same")',
        "",
        "    def forward(self, x):",
        `        return ${call}(${shortcut}self.conv2(${call}(self.conv1(x))))`,
        "",
      ];
    },
  );
}

const asOne = (modules: string[]) =>
  modules.length > 1 ? `nn.Sequential(${modules.join(", ")})` : modules[0];

const options = ({ stride, padding, dilation = 1 }: Layer, usualStride: number | null): string =>
  keywords({
    stride: unless(stride, usualStride),
    padding: unless(padding, 0),
    dilation: unless(dilation, 1),
  });

/** PyTorch has no "full", and no "same" with a stride, so the padding is written as numbers. */
const withNamedPadding: Writer = (layer, from, to) => {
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
    return modulesOf({ ...layer, padding: [top, left] }, from, to);
  const sides = [left, totals[1] - left, top, totals[0] - top].join(", ");
  return [`nn.ZeroPad2d((${sides}))`, ...modulesOf({ ...layer, padding: 0 }, from, to)];
};

/** @param shapes each layer's output */
export function stackInPyTorch({ input, layers }: Stack, shapes: number[][]) {
  return [
    "import torch",
    "from torch import nn",
    "",
    ...classesFor(layers),
    "# On the meta device tensors have shapes but no values, so any size runs at once.",
    'with torch.device("meta"):',
    "    model = nn.Sequential(",
    ...layers.map(
      (layer, i) => `        ${asOne(modulesOf(layer, shapes[i - 1] ?? input, shapes[i]))},`,
    ),
    "    )",
    `    x = torch.empty(1, ${input.join(", ")})`,
    "",
    // In training, batch norm refuses a batch of one.
    `for layer in model${layers.some(({ kind }) => kind === "batchnorm") ? ".eval()" : ""}:`,
    "    x = layer(x)",
    "    print(type(layer).__name__, list(x.shape[1:]), sum(p.numel() for p in layer.parameters()))",
    'print("Parameters:", sum(p.numel() for p in model.parameters()))',
    "",
  ].join("\n");
}
