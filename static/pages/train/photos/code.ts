/** MobileNet with its new last layer, for PyTorch. */

import type { Network } from "../../../engine/network/network.ts";
import { safetensorsOf } from "../../../engine/training/writing.ts";
import { NORMALISATION, SIDE } from "../../../engine/transfer/square.ts";

const { mean, std } = NORMALISATION;

export const PHOTO_COMMAND = `convscope serve --model net.py:Net --weights net.safetensors --input-shape 3,${SIDE},${SIDE} --fit crop --mean ${mean} --std ${std} --classes classes.json`;

/** By name. */
export function photoFilesOf({ layers, parameters, classes }: Network) {
  const tensors = new Map(parameters);
  for (const layer of layers.filter(({ kind }) => kind === "batchnorm")) {
    const put = (part: string, shape: number[], values: number[]) =>
      tensors.set(`${layer.name}.${part}`, { shape, values: Float32Array.from(values) });
    put("running_mean", layer.weight_shape, layer.mean);
    put("running_var", layer.weight_shape, layer.variance);
    put("num_batches_tracked", [], [0]);
  }
  return {
    "net.safetensors": () => safetensorsOf(tensors),
    "net.py": () => new Blob([definitionOf(classes.length)]),
    "classes.json": () => new Blob([JSON.stringify(classes)]),
  } as Record<string, () => Blob>;
}

const definitionOf = (
  classes: number,
) => `"""MobileNetV2, with a last layer that was trained on convscope's Train page.

The other weights are timm/mobilenetv2_100.ra_in1k, under Apache-2.0.

python net.py photo.jpg
${PHOTO_COMMAND}
"""

from collections import OrderedDict

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import nn

# Each stage's channels, blocks and stride
STAGES = [(16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]


class Block(nn.Sequential):
    def __init__(self, inputs, outputs, stride, expands):
        wide = 6 * inputs if expands else inputs
        layers = OrderedDict()
        if expands:
            layers.update(
                expand=nn.Conv2d(inputs, wide, 1, bias=False),
                bn1=nn.BatchNorm2d(wide),
                relu1=nn.ReLU6(),
            )
        layers.update(
            depthwise=nn.Conv2d(wide, wide, 3, stride, 1, groups=wide, bias=False),
            bn2=nn.BatchNorm2d(wide),
            relu2=nn.ReLU6(),
            project=nn.Conv2d(wide, outputs, 1, bias=False),
            bn3=nn.BatchNorm2d(outputs),
        )
        super().__init__(layers)
        self.has_skip = inputs == outputs and stride == 1

    def forward(self, x):
        return x + super().forward(x) if self.has_skip else super().forward(x)


class Net(nn.Sequential):
    def __init__(self):
        layers = OrderedDict(
            conv1=nn.Conv2d(3, 32, 3, 2, 1, bias=False), bn1=nn.BatchNorm2d(32), relu1=nn.ReLU6()
        )
        inputs = 32
        for number, (outputs, count, stride) in enumerate(STAGES, start=1):
            first = Block(inputs, outputs, stride, expands=number > 1)
            rest = [Block(outputs, outputs, 1, expands=True) for _ in range(count - 1)]
            layers[f"layer{number}"] = nn.Sequential(first, *rest)
            inputs = outputs
        last = OrderedDict(
            conv=nn.Conv2d(inputs, 1280, 1, bias=False), bn=nn.BatchNorm2d(1280), relu=nn.ReLU6()
        )
        layers.update(
            layer8=nn.Sequential(last),
            avgpool=nn.AdaptiveAvgPool2d(1),
            flatten=nn.Flatten(),
            fc=nn.Linear(1280, ${classes}),
        )
        super().__init__(layers)


def prepare(path):
    """A photo's middle square, as the page prepares it."""
    photo = ImageOps.exif_transpose(Image.open(path)).convert("RGBA")
    photo = Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo).convert("RGB")
    size = [${SIDE} * side // min(photo.size) for side in photo.size]
    left, top = (round((side - ${SIDE}) / 2) for side in size)
    square = photo.resize(size, Image.Resampling.BICUBIC).crop((left, top, left + ${SIDE}, top + ${SIDE}))
    values = (np.asarray(square) / 255 - [${mean.join(", ")}]) / [${std.join(", ")}]
    return torch.from_numpy(values).float().permute(2, 0, 1)[None]


if __name__ == "__main__":
    import json
    import sys

    from safetensors.torch import load_file

    model = Net().eval()
    model.load_state_dict(load_file("net.safetensors"))
    with open("classes.json", encoding="utf-8") as file:
        classes = json.load(file)
    for path in sys.argv[1:]:
        print(path, dict(zip(classes, model(prepare(path)).softmax(1)[0].tolist())))
`;
