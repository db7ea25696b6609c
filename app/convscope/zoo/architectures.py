"""The built-in architectures."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import nn

from convscope.errors import NotFound, quoted
from convscope.network.intercepting import Args, Function, Intercepting, Kwargs
from convscope.wording import _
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
    "lenet": Architecture(_("LeNet-5 (ReLU, max pooling)"), lenet),
    "mlp": Architecture(_("Dense network (1024-300-100-10)"), mlp),
    "resnet-mini": Architecture(_("Small residual network"), resnet_mini),
}


def unfilled(build: Callable[[], nn.Module]) -> nn.Module:
    """A network to load weights into. Making it draws no random numbers, which may be a user's."""
    with Intercepting(_skip_random_fills):
        return build().eval()


def _skip_random_fills(func: Function, args: Args, kwargs: Kwargs) -> Any:
    """Torch's meta device would do, but its imports take half a second and 40 MB."""
    return None if func.__name__.endswith("uniform_") else func(*args, **kwargs)


def architecture(name: str) -> Architecture:
    if name not in ARCHITECTURES:
        known = ", ".join(ARCHITECTURES)
        raise NotFound(f"There is no architecture {quoted(name)}; use one of: {known}.")
    return ARCHITECTURES[name]
