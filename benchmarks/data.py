"""The pass over a folder of pictures, beside a plain PyTorch loop."""

import tempfile
import time
from pathlib import Path
from statistics import median

import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Dataset

from benchmarks import shapes
from convscope.experiments.survey import surveyed
from convscope.jobs import finish
from convscope.network.tuning import tune_for_single_inputs
from convscope.zoo.custom.model import custom_model
from convscope.zoo.data.folders import Folders
from convscope.zoo.input_spec import InputSpec

PICTURES = 10_000
SPEC = InputSpec((3, 32, 32), "crop", (shapes.MEAN,), (shapes.STD,))


def wider() -> nn.Module:
    """A usual first network for CIFAR-10."""
    return nn.Sequential(
        *(nn.Conv2d(3, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(32, 64, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(4096, 128), nn.ReLU(), nn.Linear(128, 4)),
    )


class Files(Dataset[torch.Tensor]):
    def __init__(self, folder: Path) -> None:
        self.files = sorted(folder.glob("*/*.png"))

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: int) -> torch.Tensor:
        return shapes.as_tensor(Image.open(self.files[index]))


def plain_loop(module: nn.Module, folder: Path) -> float:
    """On one thread, with torch's own choice of kernels."""
    start = time.perf_counter()
    with torch.inference_mode(), torch.backends.mkldnn.flags(True, allow_tf32=None):
        for batch in DataLoader(Files(folder), 64):
            module(batch).argmax(1)
    return time.perf_counter() - start


def own_pass(module: nn.Module, folder: Path) -> float:
    start = time.perf_counter()
    finish(surveyed(custom_model(module, SPEC, data=Folders(folder, SPEC))))
    return time.perf_counter() - start


def main() -> None:
    tune_for_single_inputs()
    with tempfile.TemporaryDirectory() as parent:
        folder = shapes.write(Path(parent), PICTURES // len(shapes.CLASSES))
        for build in (shapes.Net, wider):
            module = build().eval()
            turns = [(plain_loop(module, folder), own_pass(module, folder)) for _ in range(3)]
            plain, own = map(median, zip(*turns, strict=True))
            print(f"{build.__name__}: plain {plain:.1f} s, own {own:.1f} s ({own / plain:.2f}×)")


if __name__ == "__main__":
    main()
