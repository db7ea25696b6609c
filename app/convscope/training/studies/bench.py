"""What the studies share: plain training, and measuring on the test digits."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from convscope import __version__
from convscope.experiments.records import Schedule
from convscope.training import mnist
from convscope.training.loop import Examples
from convscope.training.mnist import Digits


@dataclass(frozen=True)
class Bench:
    training: Examples
    test: Examples

    @classmethod
    def of_mnist(cls, folder: Path) -> "Bench":
        return cls(padded(mnist.read(folder, "train")), padded(mnist.read(folder, "t10k")))

    def about(self, schedule: Schedule) -> dict[str, Any]:
        """The fields that every record has."""
        software = {"convscope": __version__, "torch": str(torch.__version__)}
        return {"schedule": schedule, "test_digits": len(self.test.labels), "software": software}


def padded(digits: Digits) -> Examples:
    images = functional.pad(torch.tensor(digits.images)[:, None] / 255, (2, 2, 2, 2))
    return Examples(images, torch.tensor(digits.labels).long())


def updates(module: nn.Module, examples: Examples, schedule: Schedule) -> Iterator[float]:
    """Train `module`, yielding each step's loss while that step's gradients are in place."""
    optimiser = torch.optim.Adam(module.parameters(), schedule.learning_rate, fused=True)
    module.train()
    for _ in range(schedule.steps):
        batch = torch.randint(len(examples.labels), (schedule.batch_size,))
        loss = functional.cross_entropy(module(examples.images[batch]), examples.labels[batch])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        yield loss.item()
        optimiser.step()


def accuracy(module: nn.Module, images: Tensor, labels: Tensor) -> float:
    module.eval()
    with torch.no_grad():
        read = torch.cat([module(batch).argmax(1) for batch in torch.split(images, 250)])
    return round((read == labels).double().mean().item(), 5)
