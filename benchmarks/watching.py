"""What `convscope.watch` adds to training, in time and in memory."""

import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import islice

import psutil
import torch
from torch import nn
from torch.nn import functional

import convscope
from convscope.zoo.architectures import lenet
from convscope.zoo.residual import resnet_mini
from convscope.zoo.samples import mnist_training

BATCH = 64
TURN = 10
"""The steps that each of the two runs takes before the other's turn."""
REPORTED = (100, 300, 1000)

_images, _labels = mnist_training()
INPUTS = functional.pad(torch.tensor(_images)[:, None] / 255, (2, 2, 2, 2))
LABELS = torch.tensor(_labels).long()


def training(build: Callable[[], nn.Module], is_watched: bool, batch: int) -> Iterator[None]:
    """One step at a time. The data is in memory, so no loading hides the cost of watching."""
    torch.manual_seed(0)
    model, order = build(), torch.Generator().manual_seed(0)
    optimiser = torch.optim.Adam(model.parameters())
    data = (INPUTS[4000:], LABELS[4000:])
    watching = convscope.watch(model, data, open_browser=False, block=False) if is_watched else None
    with watching or nullcontext():
        while True:
            chosen = torch.randint(4000, (batch,), generator=order)
            optimiser.zero_grad()
            loss = functional.cross_entropy(model(INPUTS[chosen]), LABELS[chosen])
            loss.backward()  # type: ignore[no-untyped-call]
            if watching:
                watching.update(loss)
            optimiser.step()
            yield


def seconds(run: Iterator[None], steps: int) -> float:
    """Of the processor, in all threads."""
    start = time.process_time()
    for _step in islice(run, steps):
        pass
    return time.process_time() - start


def compare(build: Callable[[], nn.Module]) -> None:
    plain, watched = training(build, False, BATCH), training(build, True, BATCH)
    start = seconds(watched, 1) - seconds(plain, 1)
    print(f"{build.__name__}: watch() takes {start:.2f} s, which the times below include")
    alone, own = 0.0, start
    for step in range(TURN, max(REPORTED) + 1, TURN):
        alone += seconds(plain, TURN)
        own += seconds(watched, TURN)
        if step in REPORTED:
            print(
                f"  {step:,} steps: plain {alone:.1f} s, watched {own:.1f} s ({own / alone:.3f}×)"
            )


def memory() -> None:
    run, done = training(lenet, True, batch=16), 0
    for steps in (3000, 30_000):
        seconds(run, steps - done)
        done = steps
        print(f"lenet: {psutil.Process().memory_info().rss / 1e6:.0f} MB after {steps:,} steps")


if __name__ == "__main__":
    torch.set_num_threads(1)
    seconds(training(lenet, True, BATCH), 10)  # Imports are no part of the comparison.
    compare(lenet)
    compare(resnet_mini)
    memory()
