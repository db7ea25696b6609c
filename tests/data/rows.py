"""A network that needs no training: it gives class k to a picture whose row k is the brightest."""

import runpy
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from fastapi.testclient import TestClient
from PIL import Image

import convscope
from convscope import settings
from convscope.web.app import create_app
from convscope.zoo.library import from_settings

NET = """
import torch
from torch import nn
class Net(nn.Module):
    def __init__(self, count=3, channels=3):
        super().__init__()
        self.conv = nn.Conv2d(channels, 1, 1, bias=False)
        self.head = nn.Linear(144, count)
        nn.init.constant_(self.conv.weight, 1 / channels)
        nn.init.constant_(self.head.bias, -3)
        self.head.weight.data = torch.eye(12)[:count].repeat_interleave(12, 1) / 2
    def forward(self, x):
        z = self.head(self.conv(x).relu().flatten(1))
        return z
"""
ROWS = torch.eye(12)[:, None, :, None].expand(12, 3, 12, 12).contiguous()
X, Y = ROWS[:3].repeat(10, 1, 1, 1), torch.arange(3).repeat(10)


def built(count=3, channels=3, end="z"):
    """Writes net.py into the working directory. Gives the network, and the flags that open it."""
    Path("net.py").write_text(NET.replace("return z", f"return {end}"))
    net = runpy.run_path("net.py")["Net"](count, channels).eval().requires_grad_(False)
    return net, {"model": f"net.py:Net({count}, {channels})", "input_shape": [channels, 12, 12]}


def picture(tensor):
    return Image.fromarray((tensor * 255).byte().permute(1, 2, 0).numpy())


def filled(folder, names, pattern="{name}/{copy}.png", rows=ROWS):
    """Six pictures of class k for the kth name."""
    for row, name in zip(rows, names, strict=False):
        for copy in range(6):
            path = Path(folder, pattern.format(name=name, copy=copy))
            path.parent.mkdir(parents=True, exist_ok=True)
            picture(row).save(path)


def loaded(path, mode="RGB"):
    """As ImageFolder and ToTensor give it."""
    with Image.open(path) as image:
        return (
            torch.tensor(np.atleast_3d(np.array(image.convert(mode)))).permute(2, 0, 1)[None] / 255
        )


def served(flags, **more):
    library = from_settings(settings.load(**flags | more))
    return TestClient(create_app(library), "http://testserver/api/v1/models/custom/")


def described(api):
    return api.get(str(api.base_url).rstrip("/")).json()


def grown(api):
    """The run, once the server has seen its files at rest."""
    for _look in range(2):
        api.app.state.library.first.run.look()
    return api.get("run").json()


def score(api):
    return [*map(api.get("survey").json().get, ("correct", "total"))]


def shares(api, **body):
    return api.post("predict", json=body).json()["probabilities"]


@contextmanager
def shown(net, *example, **options):
    viewer = convscope.show(net, *example, block=False, **options)
    with viewer, convscope.Client(viewer.url) as client:
        yield client
