"""Residual networks (He, Zhang, Ren and Sun, 2015)."""

from collections import OrderedDict

from torch import Tensor, nn
from torch.nn import functional


class Block(nn.Module):
    """Two convolutions work out a correction, which is added to the block's input."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(outputs)
        # Where the shape changes, the input is first brought to the correction's shape.
        self.downsample: nn.Module = nn.Identity()
        if (inputs, stride) != (outputs, 1):
            shrink = nn.Conv2d(inputs, outputs, 1, stride, bias=False)
            self.downsample = nn.Sequential(shrink, nn.BatchNorm2d(outputs))

    def forward(self, maps: Tensor) -> Tensor:
        correction = self.bn2(self.conv2(functional.relu(self.bn1(self.conv1(maps)))))
        return functional.relu(self.downsample(maps) + correction)


def resnet_mini() -> nn.Module:
    """Three blocks, for 32×32 digits."""
    return nn.Sequential(
        OrderedDict(
            conv1=nn.Conv2d(1, 16, 5, stride=2, padding=2, bias=False),
            bn1=nn.BatchNorm2d(16),
            relu1=nn.ReLU(),
            block1=Block(16, 16),
            block2=Block(16, 32, stride=2),
            block3=Block(32, 64, stride=2),
            **_head(64, 10),
        )
    )


def resnet18() -> nn.Module:
    """With the parameter names that published checkpoints use."""
    stages = {
        f"layer{number}": nn.Sequential(Block(inputs, outputs, stride), Block(outputs, outputs))
        for number, (inputs, outputs, stride) in enumerate(
            [(64, 64, 1), (64, 128, 2), (128, 256, 2), (256, 512, 2)], start=1
        )
    }
    return nn.Sequential(
        OrderedDict(
            conv1=nn.Conv2d(3, 64, 7, stride=2, padding=3, bias=False),
            bn1=nn.BatchNorm2d(64),
            relu1=nn.ReLU(),
            maxpool=nn.MaxPool2d(3, stride=2, padding=1),
            **stages,
            **_head(512, 1000),
        )
    )


def _head(channels: int, classes: int) -> dict[str, nn.Module]:
    return {
        "avgpool": nn.AdaptiveAvgPool2d(1),
        "flatten": nn.Flatten(),
        "fc": nn.Linear(channels, classes),
    }
