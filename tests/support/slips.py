"""Small seeded training runs on MNIST: healthy ones, and ones with one slip each."""

from dataclasses import dataclass
from functools import cache, partial

import torch
from torch import nn, optim
from torch.nn import functional

from convscope.watching.findings import findings
from convscope.watching.recorder import Recorder
from convscope.zoo.residual import Block, head
from convscope.zoo.samples import mnist_training


@cache
def digits():
    """4,000 to train on and 1,000 to validate, from 0 to 1."""
    images, labels = mnist_training()
    x = torch.tensor(images)[:, None] / 255
    y = torch.tensor(labels).long()
    return x[:4000], y[:4000], x[4000:], y[4000:]


def lenet(outputs=10):
    return nn.Sequential(
        *(nn.Conv2d(1, 6, 5), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(6, 16, 5), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()),
        *(nn.Linear(256, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, outputs)),
    )


def dense(depth=2, activation=nn.ReLU, outputs=10):
    layers = [nn.Flatten(), nn.Linear(784, 64), activation()]
    for _ in range(depth - 1):
        layers += [nn.Linear(64, 64), activation()]
    return nn.Sequential(*layers, nn.Linear(64, outputs))


def strided(depth=2, activation=nn.ReLU):
    layers = [nn.Conv2d(1, 8, 5, stride=3), activation()]
    for _ in range(depth - 1):
        layers += [nn.Conv2d(8, 8, 3, padding=1), activation()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.2), nn.Linear(512, 10))


def resnet():
    stem = (nn.Conv2d(1, 12, 5, stride=3, bias=False), nn.BatchNorm2d(12), nn.ReLU())
    return nn.Sequential(*stem, Block(12, 24, stride=2), *head(24, 10).values())


MODELS = {
    "lenet": lenet,
    "dense": dense,
    "strided": strided,
    "resnet": resnet,
    "tanh": partial(dense, activation=nn.Tanh),
    "sigmoid": partial(dense, 1, nn.Sigmoid),
    "binary": partial(dense, outputs=1),
    "deep-sigmoid": partial(dense, 8, nn.Sigmoid),
    "deep-sigmoid-conv": partial(strided, 6, nn.Sigmoid),
    "deep": partial(dense, 8),
    "deep-tanh": partial(dense, 16, nn.Tanh),
}
OPTIMISERS = {
    "sgd": optim.SGD,
    "momentum": partial(optim.SGD, momentum=0.9),
    "adam": optim.Adam,
    "adamw": optim.AdamW,
    "rmsprop": optim.RMSprop,
    "adagrad": optim.Adagrad,
    "adadelta": optim.Adadelta,
}
PREPARATIONS = {
    "standard": lambda x: (x - 0.1307) / 0.3081,
    "0..1": lambda x: x,
    "-1..1": lambda x: 2 * x - 1,
    "0..255": lambda x: 255 * x,
    "twice": lambda x: x / 255,
    "inverted": lambda x: (1 - x - 0.1307) / 0.3081,
    "transposed": lambda x: (x.mT - 0.1307) / 0.3081,
}
SCHEDULES = {
    "constant": lambda done: 1,
    "warm-up": lambda done: min(1, 1.5 * done),
    "cosine": lambda done: torch.tensor(done * torch.pi).cos().item() / 2 + 0.5,
    "steps": lambda done: 0.1 ** int(4 * done),
}
LOSSES = {
    "cross_entropy": functional.cross_entropy,
    "sum": partial(functional.cross_entropy, reduction="sum"),
    "smoothed": partial(functional.cross_entropy, label_smoothing=0.1),
    "weighted": partial(functional.cross_entropy, weight=torch.linspace(0.5, 2, 10)),
    "nll": functional.nll_loss,
    "softmax outside": lambda out, y: functional.cross_entropy(out.softmax(1), y),
    "logit": lambda out, y: functional.binary_cross_entropy_with_logits(out[:, 0], y.float()),
    "share": lambda out, y: functional.binary_cross_entropy(out[:, 0], y.float()),
    "squares": lambda out, y: functional.mse_loss(out, functional.one_hot(y, 10).float()),
}
ENDINGS = {
    "softmax": nn.Softmax(1),
    "log_softmax": nn.LogSoftmax(1),
    "sigmoid": nn.Sigmoid(),
    "relu": nn.ReLU(),
}


@dataclass(frozen=True)
class Run:
    model: str
    optimiser: str = "adam"
    rate: float = 1e-3
    steps: int = 200
    batch: int = 32
    loss: str = "cross_entropy"
    ending: str = ""
    inputs: str = "standard"
    validation: str = ""
    schedule: str = "constant"
    accumulate: int = 1
    examples: int = 4000
    gain: float = 1
    """Of the first weights."""
    first_layer: str = "trained"
    """Or frozen, left out of the optimiser, or detached."""
    zeroes: bool = True
    augments: bool = False
    lacks_class: int = -1
    scales: bool = False

    def __str__(self):
        own = {key: one for key, one in vars(self).items() if one != getattr(Run, key, None)}
        return ",".join(f"{key}={one}" for key, one in own.items()).removeprefix("model=")


def built(run):
    model = MODELS[run.model]()
    layers = [one for one in model.modules() if isinstance(one, nn.Conv2d | nn.Linear)]
    for layer in layers:
        layer.weight.data *= run.gain
    if run.ending:
        model.append(ENDINGS[run.ending])
    layers[0].requires_grad_(run.first_layer != "frozen")
    if run.first_layer == "detached":
        layers[0].register_forward_hook(lambda _layer, _inputs, made: made.detach())
    left_out = set(layers[0].parameters()) if run.first_layer == "left out" else ()
    trained = [one for one in model.parameters() if one not in left_out]
    return model, OPTIMISERS[run.optimiser](trained, lr=run.rate)


def augmented(x):
    moved = x.roll(torch.randint(-2, 3, (2,)).tolist(), (2, 3))
    return moved * (0.7 + 0.6 * torch.rand(len(x), 1, 1, 1)) + 0.1 * torch.randn_like(x)


def watched(run, seed):
    """Yields the recorder at each of its points."""
    torch.manual_seed(seed)
    x, y, validation_x, validation_y = digits()
    if run.model == "binary":
        y, validation_y = y % 2, validation_y % 2
    usable = (y != run.lacks_class).nonzero()[: run.examples, 0]
    model, optimiser = built(run)
    scaler = torch.amp.GradScaler("cpu", enabled=run.scales)
    prepared = PREPARATIONS[run.validation or run.inputs](validation_x)
    recorder = Recorder(model, (prepared, validation_y))
    for step in range(run.steps):
        chosen = usable[torch.randint(len(usable), (run.batch,))]
        inputs = PREPARATIONS[run.inputs](augmented(x[chosen]) if run.augments else x[chosen])
        with torch.autocast("cpu", enabled=run.scales):
            loss = LOSSES[run.loss](model(inputs), y[chosen]) / run.accumulate
        scaler.scale(loss).backward()
        if recorder.update(loss):
            yield recorder
        if (step + 1) % run.accumulate == 0:
            optimiser.param_groups[0]["lr"] = run.rate * SCHEDULES[run.schedule](step / run.steps)
            scaler.step(optimiser)
            scaler.update()
            if run.zeroes:
                optimiser.zero_grad(set_to_none=seed % 2 == 0)
    recorder.flush()
    yield recorder
    recorder.close()


def findings_of(run, seed):
    """At each point."""
    return [findings(recorder) for recorder in watched(run, seed)]


HEALTHY = [
    Run("lenet"),
    Run("lenet", "sgd", 0.01, inputs="0..1", steps=400),
    Run("lenet", "momentum", 0.01, accumulate=4, batch=16, steps=400),
    Run("lenet", "adadelta", 1.0, ending="log_softmax", loss="nll"),
    Run("lenet", "momentum", 0.001, inputs="0..1"),
    Run("lenet", "adam", 1e-4, inputs="0..1"),
    Run("dense", steps=1500),
    Run("dense", "sgd", 0.1, inputs="0..1"),
    Run("dense", "sgd", 0.01, steps=600),
    Run("dense", "rmsprop", inputs="-1..1"),
    Run("dense", "adam", 0.01, steps=600),
    Run("dense", "adamw", schedule="warm-up", steps=900),
    Run("dense", "momentum", 0.01, schedule="warm-up", steps=900),
    Run("dense", "momentum", 0.05, schedule="steps", steps=900),
    Run("dense", accumulate=16, batch=8, steps=900),
    Run("dense", first_layer="frozen", steps=600),
    Run("dense", "sgd", 0.002, loss="sum"),
    Run("dense", loss="weighted"),
    Run("dense", loss="squares"),
    Run("dense", "momentum", 0.02, scales=True),
    Run("dense", batch=2, steps=1000),
    Run("strided", "adagrad", 0.03, augments=True, inputs="0..1"),
    Run("strided", first_layer="frozen"),
    Run("strided", loss="smoothed", schedule="cosine", steps=400),
    Run("strided", ending="log_softmax"),
    Run("resnet", steps=400),
    Run("resnet", "momentum", 0.1, steps=400),
    Run("resnet", "adamw", 0.01, augments=True, schedule="warm-up"),
    Run("tanh", "momentum", 0.01),
    Run("sigmoid", "sgd", 0.5, inputs="0..1", steps=400),
    Run("deep", steps=600),
    Run("binary", loss="logit"),
    Run("binary", ending="sigmoid", loss="share"),
]
SLIPS = {
    "softmax": [
        Run("dense", ending="softmax"),
        Run("lenet", "momentum", 0.05, ending="softmax"),
        Run("resnet", loss="softmax outside"),
        Run("binary", ending="sigmoid", loss="logit"),
    ],
    "no logarithm": [Run("dense", loss="nll"), Run("strided", ending="softmax", loss="nll")],
    "rate too high": [
        Run("dense", "sgd", 5.0),
        Run("dense", "adam", 0.1),
        Run("dense", "momentum", 0.3),
        Run("lenet", "adam", 0.1),
        Run("lenet", "momentum", 0.5),
        Run("strided", "rmsprop", 0.1),
        Run("tanh", "adam", 0.5),
        Run("resnet", "momentum", 20.0),
    ],
    "rate too low": [
        Run("dense", "sgd", 1e-4),
        Run("lenet", "adam", 1e-6),
        Run("lenet", "momentum", 1e-5),
        Run("strided", "adam", 1e-5),
        Run("resnet", "sgd", 1e-4),
    ],
    "never zeroed": [
        Run("dense", zeroes=False),
        Run("dense", "momentum", 2.0, zeroes=False),
        Run("lenet", "momentum", 0.01, zeroes=False),
        Run("resnet", "sgd", 0.01, zeroes=False, accumulate=4),
    ],
    "never moves": [
        Run("dense", first_layer="left out"),
        Run("lenet", "momentum", 0.01, first_layer="left out"),
        Run("resnet", first_layer="detached"),
        Run("strided", rate=0.0),
    ],
    "vanishing": [
        Run("deep-sigmoid", "sgd", 0.1),
        Run("deep-sigmoid-conv", "momentum", 0.01),
        Run("deep", "sgd", 0.05, gain=0.2),
        Run("deep-tanh", "sgd", 0.05),
    ],
    "exploding": [
        Run("deep", "sgd", 0.01, gain=8),
        Run("deep", gain=8),
        Run("lenet", "momentum", 0.01, gain=20),
        Run("deep-tanh", "sgd", 0.01, gain=8),
    ],
    "overfitting": [
        Run("dense", examples=100, steps=600),
        Run("lenet", examples=200, steps=600),
        Run("strided", "momentum", 0.03, examples=100, steps=600),
        Run("resnet", "adam", 0.01, examples=60, steps=500),
    ],
    "class": [
        Run("dense", "adam", 0.003, ending="relu", steps=600),
        Run("dense", lacks_class=3),
        Run("lenet", lacks_class=8),
        Run("resnet", "adam", 0.01, lacks_class=0),
    ],
    "unnormalised": [
        Run("dense", "sgd", 0.05, inputs="0..255"),
        Run("lenet", inputs="0..255"),
        Run("resnet", inputs="0..255"),
        Run("strided", "sgd", 0.05, inputs="twice"),
    ],
    "unlike": [
        Run("dense", validation="0..1"),
        Run("lenet", inputs="0..1", validation="0..255"),
        Run("resnet", validation="-1..1"),
        Run("strided", validation="inverted"),
        Run("dense", validation="transposed"),
        Run("lenet", validation="transposed"),
    ],
}
NAMED_BY = {
    "softmax": "which expects raw scores",
    "no logarithm": "nll_loss expects",
    "rate too high": "too high",
    "rate too low": "too low",
    "never zeroed": "never zeroed",
    "never moves": "never move",
    "vanishing": "gradients vanish",
    "exploding": "gradients explode:",
    "overfitting": "is overfitting:",
    "class": "never predicts",
    "unnormalised": "not normalised",
    "unlike": "unlike the training data",
}
