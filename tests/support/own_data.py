"""A training run on the shapes with faults planted in it, and networks that give pictures."""

import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.nn import functional

from benchmarks.shapes import CLASSES, MEAN, STD, Net, as_tensor, drawn, write

DEAD = [1, 4, 5, 9, 12]
"""Of conv2. Filter 3 of conv1 has weights near zero."""


def project(folder):
    """A run, and data in which three circles are filed as squares. It gives the trained network."""
    write(folder / "val", 30)
    for file in sorted((folder / "val/circle").iterdir())[:3]:
        file.rename(folder / "val/square" / f"stray-{file.name}")
    return train(folder / "run")


def flags(folder, **other):
    return {
        "model": "benchmarks.shapes:Net",
        "input_shape": "3,32,32",
        "mean": [MEAN],
        "std": [STD],
        "dataset": folder / "val",
        "checkpoints": folder / "run",
    } | other


def read(folder):
    """The inputs and the labels, as ImageFolder has them."""
    files = sorted(folder.glob("*/*.png"))
    inputs = torch.stack([as_tensor(Image.open(file)) for file in files])
    return inputs, torch.tensor([CLASSES.index(file.parent.name) for file in files])


def train(folder, steps=(0, 9, 30)):
    """It saves a checkpoint at each of those steps, and has its planted faults at the last."""
    torch.manual_seed(0)
    random, net = np.random.default_rng(1), Net()
    labels = torch.arange(800) % 4
    inputs = torch.stack([as_tensor(drawn(label, random)[0]) for label in labels])
    optimiser = torch.optim.Adam(net.parameters(), 0.01)
    folder.mkdir()
    for step in range(steps[-1] + 1):
        if step:
            net.conv2.bias.data[DEAD] = -30
            net.conv1.weight.data[3] *= 1e-4
        if step in steps:
            torch.save(net.state_dict(), folder / f"net2_step{step}.pt")
        if step == steps[-1]:
            break
        batch = torch.randint(len(labels), (32,))
        optimiser.zero_grad()
        functional.cross_entropy(net(inputs[batch]), labels[batch]).backward()
        optimiser.step()
    return net.eval()


class UNet(nn.Module):
    def __init__(self, classes=3):
        super().__init__()
        self.down1, self.down2 = nn.Conv2d(3, 6, 3, padding=1), nn.Conv2d(6, 8, 3, padding=1)
        self.bottom = nn.Conv2d(8, 8, 3, padding=1)
        self.up1, self.mix1 = nn.ConvTranspose2d(8, 6, 2, 2), nn.Conv2d(14, 6, 3, padding=1)
        self.up2 = nn.Upsample(scale_factor=2, mode="bilinear")
        self.out = nn.Conv2d(12, classes, 3, padding=1)

    def forward(self, x):
        first = self.down1(x).relu()
        second = self.down2(functional.max_pool2d(first, 2)).relu()
        x = self.bottom(functional.max_pool2d(second, 2)).relu()
        x = self.mix1(torch.cat([self.up1(x), second], 1)).relu()
        return self.out(torch.cat([self.up2(x), first], 1))


class UnpaddedUNet(nn.Module):
    """As in the first paper. `fit` is how the skip gets the size of the maps that it joins."""

    def __init__(self, fit="slice"):
        super().__init__()
        self.fit = fit
        self.down, self.bottom = nn.Conv2d(3, 4, 5), nn.Conv2d(4, 4, 3)
        self.up, self.out = nn.ConvTranspose2d(4, 4, 2, 2), nn.Conv2d(8, 2, 3)

    def forward(self, x):
        skip = self.down(x).relu()
        x = self.up(self.bottom(functional.max_pool2d(skip, 2)).relu())
        if self.fit == "resize":
            skip = functional.interpolate(skip, x.shape[2:])
        else:
            skip = functional.pad(skip, [-2] * 4) if self.fit == "pad" else skip[..., 2:-2, 2:-2]
        return self.out(torch.cat([skip, x], 1))


def autoencoder():
    return nn.Sequential(nn.Linear(784, 32), nn.ReLU(), nn.Linear(32, 784), nn.Sigmoid())
