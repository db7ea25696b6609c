"""Trains the networks that a lesson sets against a moved digit, as the study of shifts does."""

import torch
from rich.progress import Progress
from safetensors.torch import save

from convscope.experiments.centred import BUILDS, CentredRecord
from convscope.experiments.records import Schedule
from convscope.training.studies import shifts
from convscope.training.studies.bench import Bench, updates

SCHEDULE = shifts.SCHEDULE.model_copy(update={"seeds": [0]})


def study(bench: Bench, schedule: Schedule, progress: Progress) -> bytes:
    """All the weights and their record, as safetensors."""
    tensors: dict[str, torch.Tensor] = {}
    accuracies = {}
    for name, build in progress.track(BUILDS.items(), description="Centred"):
        torch.manual_seed(schedule.seeds[0])
        module = build()
        for _ in updates(module, bench.training, schedule):
            pass
        accuracies[name] = shifts.shifted_accuracies(module, bench.test)
        tensors |= {f"{name}/{key}": tensor for key, tensor in module.state_dict().items()}
    record = CentredRecord(accuracies=accuracies, **bench.about(schedule))
    return save(tensors, {"record": record.model_dump_json()})
