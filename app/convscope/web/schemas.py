"""The replies of the API, as its OpenAPI description shows them."""

from typing import Literal

from pydantic import BaseModel, Field

from convscope.maths.window import Window
from convscope.network.graph import Kind
from convscope.zoo.model import Prediction

Vector = list[float]
Nested = Vector | list[Vector] | list[list[Vector]] | list[list[list[Vector]]]


class Problem(BaseModel):
    """RFC 9457 problem details."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="One sentence that names the cause and, if any, the mend.")


class Health(BaseModel):
    status: Literal["ok"]


class ModelSummary(BaseModel):
    id: str
    title: str
    available: bool


class ModelList(BaseModel):
    models: list[ModelSummary]


class LayerDescription(BaseModel):
    name: str
    kind: Kind
    sources: list[str] = Field(description="The layers that it reads.")
    group: list[str] = Field(description="The path of the module that holds it.")
    shape: list[int] = Field(description="Channels first, without a batch axis.")
    parameters: int
    signed: bool = Field(description="Whether it can be negative, given an input in 0–1.")
    typical_peak: float = Field(description="Its largest magnitude on a typical sample digit.")
    window: Window | None = Field(None, description="For convolution and pooling.")
    mode: Literal["max", "average"] | None = Field(None, description="For pooling.")
    receptive_field: tuple[int, int] | None = Field(
        None, description="For maps: the rows and columns of the input that one unit sees."
    )


class ModelDescription(BaseModel):
    id: str
    title: str
    classes: list[str]
    parameters: int
    steps: list[int] = Field(description="The training snapshots that `step` can name.")
    layers: list[LayerDescription] = Field(description="In execution order.")


class SampleSummary(BaseModel):
    id: str
    label: str


class SampleList(BaseModel):
    samples: list[SampleSummary]


class LayerValues(BaseModel):
    name: str
    shape: list[int]
    values: Nested = Field(description="Nested to `shape`; exact when read as float32.")


class Activations(BaseModel):
    prediction: Prediction
    layers: list[LayerValues]


class LayerWeights(BaseModel):
    shape: list[int] = Field(description="The shape of `weight`, in PyTorch's axis order.")
    weight: Nested | float
    bias: Vector | float | None
