/** A trained network for PyTorch: its definition, and a state dict to match. */

import { sizeOf } from "../../common/arrays.ts";
import { architectureOf } from "../../engine/stack/costs.ts";
import { classesFor, modulesOf } from "../../engine/stack/pytorch.ts";
import { completed, namesOf } from "../../engine/training/build.ts";
import { INITIALISATIONS } from "../../engine/training/initialisations.ts";
import { networkIn, type Run } from "../../engine/training/run.ts";
import { INPUT } from "../../engine/training/settings.ts";
import { safetensorsOf } from "../../engine/training/writing.ts";

export const COMMAND = `convscope serve --model net.py:Net --weights net.safetensors --input-shape ${INPUT} --classes classes.json`;

const SHUFFLE = [
  "",
  "class Shuffle(nn.Module):",
  "    def __init__(self):",
  "        super().__init__()",
  `        self.register_buffer("order", torch.arange(${sizeOf(INPUT)}))`,
  "",
  "    def forward(self, x):",
  "        return x.flatten(1)[:, self.order].view_as(x)",
  "",
];

/** By name. */
export function filesOf(run: Run): Record<string, () => Blob> {
  const { layers, classes } = networkIn(run);
  const { order } = layers[1];
  const tensors = new Map(run.parameters);
  if (order)
    tensors.set("shuffle.order", { shape: [order.length], values: Float32Array.from(order) });
  for (const { name } of layers.filter(({ kind }) => kind === "batchnorm"))
    tensors.set(`${name}.num_batches_tracked`, { shape: [], values: Float32Array.of(run.steps) });
  return {
    "net.safetensors": () => safetensorsOf(tensors),
    "net.py": () => new Blob([definitionOf(run)]),
    "classes.json": () => new Blob([JSON.stringify(classes)]),
  };
}

function definitionOf({ settings, classes }: Run) {
  const stack = completed(settings, classes.length);
  const shapes = [INPUT, ...architectureOf(INPUT, stack).layers.map(({ shape }) => shape)];
  const modules = namesOf(stack).flatMap((name, i) => {
    const own = modulesOf(stack[i], shapes[i], shapes[i + 1]);
    return own.map((module, at) =>
      at < own.length - 1 ? `${name}_pad=${module}` : `${name}=${module}`,
    );
  });
  const values =
    settings.data === "fashion"
      ? ".\nDivide a Fashion-MNIST picture by 255, and pad it with 2 zeros on each side."
      : ": 0 is paper, and 1 is ink.";
  return [
    `"""Trained on convscope's Train page. It takes 1x32x32 values${values}`,
    "",
    COMMAND,
    '"""',
    "",
    "from collections import OrderedDict",
    "",
    "import torch",
    "from torch import nn",
    "",
    ...classesFor(stack),
    ...(settings.shuffle ? SHUFFLE : []),
    "",
    "class Net(nn.Sequential):",
    "    def __init__(self):",
    "        layers = OrderedDict(",
    ...[...(settings.shuffle ? ["shuffle=Shuffle()"] : []), ...modules].map(
      (line) => `            ${line},`,
    ),
    "        )",
    "        super().__init__(layers)",
    "        for module in self.modules():",
    "            if isinstance(module, (nn.Conv2d, nn.Linear)):",
    ...INITIALISATIONS[settings.initialisation].pytorch.map((line) => `                ${line}`),
    "                nn.init.zeros_(module.bias)",
    "",
    "",
    'if __name__ == "__main__":',
    "    from safetensors.torch import load_file",
    "",
    "    model = Net().eval()",
    '    model.load_state_dict(load_file("net.safetensors"))',
    `    print(model(torch.zeros(1, ${INPUT.join(", ")})).softmax(1))`,
    "",
  ].join("\n");
}
