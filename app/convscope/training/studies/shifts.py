"""Does a network read a digit in a place where training never put one?"""

from itertools import product

import torch
from rich.progress import Progress
from torch import nn
from torch.nn import functional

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
    plans = list(product(ARCHITECTURES, [None, *schedule.seeds]))
    for name, seed in progress.track(plans, description="Shifts"):
        if seed is None:
            module = built_in(name).network().module
        else:
            torch.manual_seed(seed)
            module = ARCHITECTURES[name].build()
            for _ in updates(module, bench.training, schedule):
                pass
        accuracies = [_shifted_accuracy(module, bench.test, shift) for shift in SHIFTS]
        runs.append(ShiftRun(model=name, seed=seed, accuracies=accuracies))
    return ShiftRecord(shifts=SHIFTS, runs=runs, **bench.about(schedule))


def _shifted_accuracy(module: nn.Module, test: Examples, shift: int) -> float:
    return accuracy(module, functional.pad(test.images, (shift, -shift) * 2), test.labels)
