"""What it costs to keep every layer of a photo model, beside PyTorch's bare forward pass.

It downloads the photo models that are named as arguments: by default, all of them.
"""

import sys
import time
from collections.abc import Callable
from statistics import median

import torch

from convscope.network.tuning import tune_for_single_inputs
from convscope.zoo import imagenet

TURNS = 30


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def compare(entry: imagenet.PhotoModel) -> None:
    entry.pull()
    model = entry.load()
    network = model.network()
    tensor = model.fit_sample(model.samples["cat"]).tensor

    @torch.inference_mode()
    def forward() -> object:
        return network.module(torch.from_numpy(tensor[None]))

    def capture() -> object:
        return network.capture(tensor)

    turns = [(milliseconds(forward), milliseconds(capture)) for _ in range(TURNS)]
    plain, captured = map(median, zip(*turns, strict=True))
    print(
        f"{entry.id}: forward pass {plain:.0f} ms, with every layer captured {captured:.0f} ms "
        f"({captured / plain:.2f}×, {4 * network.size / 1e6:.0f} MB)"
    )


if __name__ == "__main__":
    tune_for_single_inputs()
    for model_id in sys.argv[1:] or imagenet.MODELS:
        compare(imagenet.MODELS[model_id])
