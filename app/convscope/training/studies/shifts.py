"""Does a network read a digit in a place where training never put one?"""

from functools import partial
from itertools import product

import torch
from rich.progress import Progress
from torch import nn
from torch.nn import functional

from convscope.experiments.records import Schedule, ShiftRecord, ShiftRun
from convscope.training.loop import Examples
from convscope.training.studies.bench import Bench, accuracy, updates
from convscope.zoo.architectures import ARCHITECTURES, lenet
from convscope.zoo.stored import built_in

SCHEDULE = Schedule(steps=2000)
SHIFTS = list(range(7))


def lenet_global(padding: int) -> nn.Module:
    """LeNet with a second pool that keeps one number of each whole map, and so more maps."""
    module = lenet()
    module.conv1.padding = (padding, padding)  # type: ignore[union-attr]
    module.conv2 = nn.Conv2d(6, 64, 5, padding=padding)
    module.pool2 = nn.AdaptiveMaxPool2d(1)
    module.fc1 = nn.Linear(64, 120)
    return module


def study(bench: Bench, schedule: Schedule, progress: Progress) -> ShiftRecord:
    """Each architecture is trained on centred digits alone, and set beside its shipped weights."""
    runs = []
    builds = {name: plan.build for name, plan in ARCHITECTURES.items()}
    builds["lenet-global"] = partial(lenet_global, 0)
    builds["lenet-global-padded"] = partial(lenet_global, 2)
    plans = [*product(builds, schedule.seeds), *product(ARCHITECTURES, [None])]
    for name, seed in progress.track(plans, description="Shifts"):
        if seed is None:
            module = built_in(name).network().module
        else:
            torch.manual_seed(seed)
            module = builds[name]()
            for _ in updates(module, bench.training, schedule):
                pass
        accuracies = [_shifted_accuracy(module, bench.test, shift) for shift in SHIFTS]
        runs.append(ShiftRun(model=name, seed=seed, accuracies=accuracies))
    return ShiftRecord(shifts=SHIFTS, runs=runs, **bench.about(schedule))


def _shifted_accuracy(module: nn.Module, test: Examples, shift: int) -> float:
    return accuracy(module, functional.pad(test.images, (shift, -shift) * 2), test.labels)
