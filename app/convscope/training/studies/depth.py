"""Can a deep network be trained at all, with and without a residual add?"""

from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
import torch
from rich.progress import Progress
from torch import Tensor, nn

from convscope.experiments.records import DepthRecord, DepthRun, Schedule
from convscope.training.studies.bench import Bench, accuracy, updates

SCHEDULE = Schedule(steps=400)
WINDOW = 10


@dataclass(frozen=True)
class Plan:
    name: Literal["shallow", "plain", "residual", "wide"]
    pairs: int
    channels: int
    adds: bool = False


PLANS = (
    Plan("shallow", 3, 12),
    Plan("plain", 20, 12),
    Plan("residual", 20, 12, adds=True),
    Plan("wide", 3, 31),  # As near to the deep ones' parameters as whole channels come.
)


class Pair(nn.Module):
    """Two 3×3 convolutions. The add is all that tells a residual pair from a plain one."""

    def __init__(self, channels: int, batch_norm: bool, adds: bool) -> None:
        super().__init__()
        self.first = _convolution(channels, channels, 3, 1, batch_norm)
        self.second = _convolution(channels, channels, 3, 1, batch_norm)
        self.adds = adds

    def forward(self, maps: Tensor) -> Tensor:
        made: Tensor = self.second(self.first(maps).relu())
        return (maps + made if self.adds else made).relu()


def build(plan: Plan, batch_norm: bool) -> nn.Module:
    """A 5×5 convolution and a pool make 8×8 maps, which keep that size up to a global average."""
    return nn.Sequential(
        _convolution(1, plan.channels, 5, 2, batch_norm),
        nn.ReLU(),
        nn.MaxPool2d(2),
        *(Pair(plan.channels, batch_norm, plan.adds) for _ in range(plan.pairs)),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(plan.channels, 10),
    )


def study(bench: Bench, schedule: Schedule, progress: Progress) -> DepthRecord:
    every = list(product((True, False), PLANS, schedule.seeds))
    runs = [_run(*one, bench, schedule) for one in progress.track(every, description="Depth")]
    return DepthRecord(window=WINDOW, runs=runs, **bench.about(schedule))


def _run(batch_norm: bool, plan: Plan, seed: int, bench: Bench, schedule: Schedule) -> DepthRun:
    torch.manual_seed(seed)
    module = build(plan, batch_norm)
    weights = [layer.weight for layer in module.modules() if isinstance(layer, nn.Conv2d)]
    losses, gradients = [], []
    for step, loss in enumerate(updates(module, bench.training, schedule), 1):
        losses.append(loss)
        if step in (1, schedule.steps):
            gradients.append([_size(weight.grad) for weight in weights])
    windows = [losses[start : start + WINDOW] for start in range(0, len(losses), WINDOW)]
    return DepthRun(
        network=plan.name,
        batch_norm=batch_norm,
        seed=seed,
        convolutions=len(weights),
        channels=plan.channels,
        parameters=sum(p.numel() for p in module.parameters()),
        losses=[round(float(np.mean(window)), 4) for window in windows],
        first_gradients=gradients[0],
        last_gradients=gradients[-1],
        accuracy=accuracy(module, bench.test.images, bench.test.labels),
    )


def _convolution(inputs: int, outputs: int, size: int, stride: int, batch_norm: bool) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=not batch_norm)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs)) if batch_norm else layer


def _size(gradient: Tensor | None) -> float:
    """In float64, because the squares of a vanishing gradient are too small for float32."""
    assert gradient is not None
    return float(f"{gradient.double().square().sum().sqrt().item():.3g}")
