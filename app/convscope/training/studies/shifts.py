"""Does a network read a digit in a place where training never put one?"""

from functools import partial
from itertools import product

import torch
from rich.progress import Progress
from torch import nn
from torch.nn import functional

from convscope.experiments.centred import lenet_global
from convscope.experiments.records import Schedule, ShiftRecord, ShiftRun
from convscope.training.loop import Examples
from convscope.training.studies.bench import Bench, accuracy, updates
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.stored import built_in

SCHEDULE = Schedule(steps=2000)
SHIFTS = list(range(7))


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
        accuracies = shifted_accuracies(module, bench.test)
        runs.append(ShiftRun(model=name, seed=seed, accuracies=accuracies))
    return ShiftRecord(shifts=SHIFTS, runs=runs, **bench.about(schedule))


def shifted_accuracies(module: nn.Module, test: Examples) -> list[float]:
    moved = (functional.pad(test.images, (shift, -shift) * 2) for shift in SHIFTS)
    return [accuracy(module, images, test.labels) for images in moved]
