"""Three small networks that were trained on centred digits only, for a lesson's figure."""

from collections import OrderedDict
from collections.abc import Callable
from functools import cache, partial
from typing import Literal

from pydantic import BaseModel
from safetensors import safe_open
from torch import nn

from convscope.experiments.records import FOLDER, Schedule
from convscope.network.capture import Network
from convscope.zoo.architectures import DIGITS, lenet, unfilled
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model

SHAPE = (1, 32, 32)
FILE = FOLDER / "centred.safetensors"


def dense() -> nn.Module:
    """It has about as many parameters as LeNet."""
    return nn.Sequential(
        OrderedDict(
            flatten=nn.Flatten(), fc1=nn.Linear(1024, 60), relu1=nn.ReLU(), fc2=nn.Linear(60, 10)
        )
    )


def lenet_global(padding: int) -> nn.Module:
    """LeNet with a second pool that keeps one number of each whole map, and so more maps."""
    module = lenet()
    module.conv1.padding = (padding, padding)  # type: ignore[union-attr]
    module.conv2 = nn.Conv2d(6, 64, 5, padding=padding)
    module.pool2 = nn.AdaptiveMaxPool2d(1)
    module.fc1 = nn.Linear(64, 120)
    return module


BUILDS: dict[str, Callable[[], nn.Module]] = {
    "centred/dense": dense,
    "centred/lenet": lenet,
    "centred/global": partial(lenet_global, 2),
}
"""They are no models of the API. With a slash, their ids are never those of a user's models."""


class CentredRecord(BaseModel):
    """The file's metadata. Each tensor's key is a network's id, a slash and its own key."""

    format_version: Literal[1] = 1
    schedule: Schedule
    test_digits: int
    software: dict[str, str]
    accuracies: dict[str, list[float]]
    """By network, at shifts of 0, 1, 2 and more pixels to the right and down."""


@cache
def record() -> CentredRecord:
    with safe_open(FILE, "pt") as file:
        return CentredRecord.model_validate_json(file.metadata()["record"])


@cache
def model(model_id: str) -> Model:
    module = unfilled(BUILDS[model_id])
    with safe_open(FILE, "pt") as file:
        module.load_state_dict(
            {key: file.get_tensor(f"{model_id}/{key}") for key in module.state_dict()}
        )
    return Model(model_id, model_id, Network(module, SHAPE), InputSpec(SHAPE), DIGITS)
