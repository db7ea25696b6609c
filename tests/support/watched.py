"""A student's small training loop."""

import torch
from torch import nn
from torch.nn import functional

from convscope.zoo.samples import mnist_training


def digits():
    """The training part and the validation part."""
    pixels, labels = mnist_training()
    x, y = torch.tensor(pixels[:, None]) / 255, torch.tensor(labels).long()
    return (x[200:], y[200:]), (x[:200], y[:200])


def network(*ending):
    torch.manual_seed(0)
    first = [nn.Conv2d(1, 4, 5, 2), nn.BatchNorm2d(4), nn.ReLU(), nn.Dropout(0.1), nn.Flatten()]
    return nn.Sequential(*first, nn.Linear(4 * 12 * 12, 10), *ending)


def train(model, steps, watcher=None):
    (x, y), _validation = digits()
    optimiser = torch.optim.SGD(model.parameters(), 0.05)
    for batch in torch.randint(len(y), (steps, 32)):
        optimiser.zero_grad()
        loss = functional.cross_entropy(model(x[batch]), y[batch])
        loss.backward()
        if watcher:
            watcher.update(loss)
        optimiser.step()
