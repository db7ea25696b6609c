"""Is convolution worth more when there are few digits to learn from?"""

from itertools import product

import torch
from rich.progress import Progress

from convscope.experiments.records import ScarcityRecord, ScarcityRun, Schedule
from convscope.training.loop import Examples
from convscope.training.studies.bench import Bench, accuracy, updates
from convscope.zoo.architectures import ARCHITECTURES

SCHEDULE = Schedule(steps=2000)
SIZES = [100, 300, 1000, 3000, 10_000, 60_000]


def study(bench: Bench, schedule: Schedule, progress: Progress) -> ScarcityRecord:
    """For one seed, both networks get the same digits."""
    plans = list(product(("mlp", "lenet"), schedule.seeds))
    runs = [
        ScarcityRun(
            model=name,
            seed=seed,
            accuracies=[_trained_on(size, name, seed, bench, schedule) for size in SIZES],
        )
        for name, seed in progress.track(plans, description="Scarcity")
    ]
    return ScarcityRecord(sizes=SIZES, runs=runs, **bench.about(schedule))


def _trained_on(size: int, name: str, seed: int, bench: Bench, schedule: Schedule) -> float:
    torch.manual_seed(seed)
    chosen = torch.randperm(len(bench.training.labels))[:size]
    few = Examples(bench.training.images[chosen], bench.training.labels[chosen])
    module = ARCHITECTURES[name].build()
    for _ in updates(module, few, schedule):
        pass
    return accuracy(module, bench.test.images, bench.test.labels)
