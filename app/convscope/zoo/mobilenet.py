"""MobileNetV2 (Sandler and others, 2018): each 3×3 filter reads only one map."""

from collections import OrderedDict

from torch import Tensor, nn
from torch.nn import functional

from convscope.zoo.residual import head

# From the published checkpoint's names to these
RENAMED = {
    r"blocks\.0\.0\.conv_pw": "blocks.0.0.project",
    r"blocks\.0\.0\.bn2": "blocks.0.0.bn3",
    r"blocks\.0\.0\.bn1": "blocks.0.0.bn2",
    **{rf"blocks\.{i}": f"layer{i + 1}" for i in range(7)},
    "conv_pwl": "project",
    "conv_pw": "expand",
    "conv_dw": "depthwise",
    "conv_stem": "conv1",
    "conv_head": "layer8.conv",
    "^bn2": "layer8.bn",
    "classifier": "fc",
}
STAGES = ((24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1))
"""After the first block: each stage's channels, how many blocks it has, and its stride."""


class Relu6(nn.Module):
    """torch's own module calls `hardtanh`, and would be explained as that."""

    def forward(self, maps: Tensor) -> Tensor:
        return functional.relu6(maps)


class Separable(nn.Module):
    """Filters each map alone, and then mixes the maps."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.depthwise = nn.Conv2d(inputs, inputs, 3, stride, padding=1, groups=inputs, bias=False)
        self.bn2 = nn.BatchNorm2d(inputs)
        self.relu2 = Relu6()
        self.project = nn.Conv2d(inputs, outputs, 1, bias=False)
        self.bn3 = nn.BatchNorm2d(outputs)

    def forward(self, maps: Tensor) -> Tensor:
        mixed: Tensor = self.bn3(self.project(self.relu2(self.bn2(self.depthwise(maps)))))
        return mixed


class InvertedResidual(Separable):
    """First makes six times as many maps. Where the shape is kept, the input is added."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__(6 * inputs, outputs, stride)
        self.expand = nn.Conv2d(inputs, 6 * inputs, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(6 * inputs)
        self.relu1 = Relu6()
        self.has_skip = (inputs, stride) == (outputs, 1)

    def forward(self, maps: Tensor) -> Tensor:
        made = super().forward(self.relu1(self.bn1(self.expand(maps))))
        return maps + made if self.has_skip else made


def mobilenet_v2() -> nn.Module:
    layers = OrderedDict(
        conv1=nn.Conv2d(3, 32, 3, stride=2, padding=1, bias=False),
        bn1=nn.BatchNorm2d(32),
        relu1=Relu6(),
        layer1=nn.Sequential(Separable(32, 16)),
    )
    inputs = 16
    for number, (outputs, count, stride) in enumerate(STAGES, start=2):
        first = InvertedResidual(inputs, outputs, stride)
        rest = (InvertedResidual(outputs, outputs) for _ in range(count - 1))
        layers[f"layer{number}"], inputs = nn.Sequential(first, *rest), outputs
    layers["layer8"] = nn.Sequential(
        OrderedDict(
            conv=nn.Conv2d(inputs, 1280, 1, bias=False), bn=nn.BatchNorm2d(1280), relu=Relu6()
        )
    )
    return nn.Sequential(layers | head(1280, 1000))
