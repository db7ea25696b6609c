"""Runs that had no part in setting the findings' thresholds. Keep it so: they are only counted.

`python -m tests.support.unseen_slips` prints the counts of docs/figures.md.
"""

from collections import Counter

from torch import nn

from convscope.zoo.residual import head
from tests.support.slips import HEALTHY, MODELS, NAMED_BY, SLIPS, Run, findings_of


def normed(inputs, outputs, activation, **options):
    convolution = nn.Conv2d(inputs, outputs, **{"kernel_size": 3, "padding": 1} | options)
    return convolution, nn.BatchNorm2d(outputs), activation()


def vgg():
    return nn.Sequential(
        *(*normed(1, 8, nn.ReLU, stride=2), nn.MaxPool2d(2), *normed(8, 16, nn.ReLU)),
        *(nn.Flatten(), nn.Linear(784, 48), nn.ReLU(), nn.Dropout(), nn.Linear(48, 10)),
    )


def separable():
    return nn.Sequential(
        *normed(1, 16, nn.ReLU6, kernel_size=5, stride=3),
        *normed(16, 16, nn.ReLU6, stride=2, groups=16),
        *normed(16, 48, nn.ReLU6, padding=0),
        *head(48, 10).values(),
    )


class Tokens(nn.Module):
    def forward(self, maps):
        return maps.flatten(2).mT


def transformer():
    block = nn.TransformerEncoderLayer(24, 2, 48, batch_first=True, norm_first=True)
    return nn.Sequential(nn.Conv2d(1, 24, 7, 7), Tokens(), block, nn.Flatten(), nn.Linear(384, 10))


def leaky():
    return nn.Sequential(
        *(nn.Conv2d(1, 10, 4, 2), nn.LeakyReLU(), nn.Conv2d(10, 20, 3, 2), nn.LeakyReLU()),
        *(nn.AvgPool2d(2), nn.Flatten(), nn.Linear(180, 10)),
    )


def gelu():
    return nn.Sequential(
        nn.Flatten(), nn.Linear(784, 96), nn.LayerNorm(96), nn.GELU(), nn.Linear(96, 10)
    )


def tower(activation, depth):
    middle = [one for _ in range(depth) for one in (nn.Conv2d(6, 6, 3, padding=1), activation())]
    return nn.Sequential(nn.Conv2d(1, 6, 4, 4), *middle, nn.Flatten(), nn.Linear(294, 10))


NEW = {build.__name__: build for build in (vgg, separable, transformer, leaky, gelu)}
TOWERS = {
    "sigmoid-tower": lambda: tower(nn.Sigmoid, 5),
    "relu-tower": lambda: tower(nn.ReLU, 12),
    "elu-tower": lambda: tower(nn.ELU, 14),
}


def runs_of(model):
    yield "healthy", Run(model, steps=400)
    yield "healthy", Run(model, "momentum", 0.02, inputs="0..1", augments=True, steps=400)
    yield "healthy", Run(model, "adamw", 0.003, schedule="warm-up", accumulate=3, steps=400)
    yield "healthy", Run(model, "rmsprop", first_layer="frozen", loss="smoothed", batch=64)
    yield "healthy", Run(model, "sgd", 0.03, ending="log_softmax", loss="nll", schedule="cosine")
    yield "softmax", Run(model, ending="softmax")
    yield "rate too high", Run(model, "adam", 0.5)
    yield "rate too high", Run(model, "momentum", 3.0)
    yield "rate too low", Run(model, "sgd", 5e-5)
    yield "rate too low", Run(model, "adam", 3e-6)
    yield "never zeroed", Run(model, "momentum", 0.01, zeroes=False)
    yield "never moves", Run(model, first_layer="left out")
    yield "overfitting", Run(model, "adam", 0.003, examples=150, steps=500)
    yield "class", Run(model, "adam", 0.003, lacks_class=5)
    yield "unnormalised", Run(model, "momentum", 0.01, inputs="0..255")
    yield "unlike", Run(model, inputs="-1..1", validation="0..1")


def count(title, runs, seed):
    counts = Counter()
    for kind, run in runs:
        found = findings_of(run, seed)
        if kind == "healthy":
            is_right = not any(found)
        else:
            is_right = bool(found[-1]) and NAMED_BY[kind] in found[-1][0]
        counts[kind == "healthy", is_right] += 1
        if not is_right:
            print(f"  {kind}: {run}: {next(filter(None, reversed(found)), [])}")
    print(f"{title}: {counts[False, True]} slips named first, and {counts[False, False]} not;")
    print(f"{counts[True, True]} healthy runs with no alarm, and {counts[True, False]} with one")


if __name__ == "__main__":
    MODELS.update(NEW | TOWERS)
    known = [(kind, run) for kind, runs in {"healthy": HEALTHY, **SLIPS}.items() for run in runs]
    count("A new seed", known, seed=100)
    unseen = [one for model in NEW for one in runs_of(model)]
    unseen += [("vanishing", Run(model, "momentum", 0.01)) for model in TOWERS]
    unseen += [("exploding", Run(model, "sgd", 0.01, gain=6)) for model in [*TOWERS][1:]]
    count("New networks", unseen, seed=101)
