"""The results of studies that train networks, as `convscope study` writes and the pages plot."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel, Field

Study: TypeAlias = Literal["shifts", "depth", "scarcity"]


class Schedule(BaseModel):
    """Adam at a constant rate, on MNIST's training digits as they are, without distortions."""

    steps: int
    batch_size: int = 64
    learning_rate: float = 0.001
    seeds: list[int] = [0, 1, 2]


class _Record(BaseModel):
    format_version: Literal[1] = 1
    schedule: Schedule
    test_digits: int = Field(description="How many of MNIST's test digits each accuracy is of.")
    software: dict[str, str]


class ShiftRun(BaseModel):
    model: str
    seed: int | None = Field(description="Null for the shipped weights.")
    accuracies: list[float] = Field(description="One for each of `shifts`.")


class ShiftRecord(_Record):
    shifts: list[int] = Field(description="Pixels, both to the right and down.")
    runs: list[ShiftRun]


class DepthRun(BaseModel):
    network: Literal["shallow", "plain", "residual", "wide"]
    batch_norm: bool
    seed: int
    convolutions: int
    channels: int
    parameters: int
    losses: list[float] = Field(description="The mean training loss of each `window` of steps.")
    first_gradients: list[float] = Field(
        description="The Euclidean norm of each convolution's weight gradient, at the first step."
    )
    last_gradients: list[float]
    accuracy: float


class DepthRecord(_Record):
    window: int
    runs: list[DepthRun]


class ScarcityRun(BaseModel):
    model: str
    seed: int
    accuracies: list[float] = Field(description="One for each of `sizes`.")


class ScarcityRecord(_Record):
    sizes: list[int] = Field(description="How many training digits a run was given.")
    runs: list[ScarcityRun]


Record: TypeAlias = ShiftRecord | DepthRecord | ScarcityRecord

FOLDER = Path(__file__).with_name("recorded")


@cache
def shifts() -> ShiftRecord:
    return ShiftRecord.model_validate_json((FOLDER / "shifts.json").read_bytes())


@cache
def depth() -> DepthRecord:
    return DepthRecord.model_validate_json((FOLDER / "depth.json").read_bytes())


@cache
def scarcity() -> ScarcityRecord:
    return ScarcityRecord.model_validate_json((FOLDER / "scarcity.json").read_bytes())


READERS: dict[str, Callable[[], Record]] = {"shifts": shifts, "depth": depth, "scarcity": scarcity}
