"""The built-in architectures. Only this file knows a layer by name."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from torch import nn

from convscope.errors import NotFound, quoted
from convscope.zoo.residual import resnet_mini

DIGITS = tuple("0123456789")


@dataclass(frozen=True)
class Architecture:
    title: str
    build: Callable[[], nn.Module]
    input_shape: tuple[int, int, int] = (1, 32, 32)
    classes: tuple[str, ...] = DIGITS


def lenet() -> nn.Module:
    """LeNet-5 in its modern form.

    The network of LeCun, Bottou, Bengio and Haffner (1998) had tanh, averaging with a learned
    gain, a partly connected second convolution and radial basis outputs.
    """
    return nn.Sequential(
        OrderedDict(
            conv1=nn.Conv2d(1, 6, 5),
            relu1=nn.ReLU(),
            pool1=nn.MaxPool2d(2),
            conv2=nn.Conv2d(6, 16, 5),
            relu2=nn.ReLU(),
            pool2=nn.MaxPool2d(2),
            flatten=nn.Flatten(),
            fc1=nn.Linear(400, 120),
            relu3=nn.ReLU(),
            fc2=nn.Linear(120, 84),
            relu4=nn.ReLU(),
            fc3=nn.Linear(84, 10),
        )
    )


def mlp() -> nn.Module:
    """The baseline without convolution: every unit reads every value before it."""
    return nn.Sequential(
        OrderedDict(
            flatten=nn.Flatten(),
            fc1=nn.Linear(1024, 300),
            relu1=nn.ReLU(),
            fc2=nn.Linear(300, 100),
            relu2=nn.ReLU(),
            fc3=nn.Linear(100, 10),
        )
    )


ARCHITECTURES = {
    "lenet": Architecture("LeNet-5 (ReLU, max pooling)", lenet),
    "mlp": Architecture("Dense network (1024-300-100-10)", mlp),
    "resnet-mini": Architecture("Small residual network", resnet_mini),
}


def architecture(name: str) -> Architecture:
    if name not in ARCHITECTURES:
        known = ", ".join(ARCHITECTURES)
        raise NotFound(f"There is no architecture {quoted(name)}; use one of: {known}.")
    return ARCHITECTURES[name]
