"""The replies about models, their layers and the server itself."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from convscope.arrays import Nested, Vector
from convscope.maths.window import Region
from convscope.pictures.fit import Fit
from convscope.pictures.ranges import Range, Source
from convscope.web.schemas.layers import LayerDescription
from convscope.zoo.prediction import Prediction
from convscope.zoo.samples import Origin


class Problem(BaseModel):
    """RFC 9457 problem details."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="One sentence that names the cause and, if any, the remedy.")
    layer: int | None = Field(None, description="In a stack, the index of the layer at fault.")


class Health(BaseModel):
    status: Literal["ok"]


class ModelSummary(BaseModel):
    id: str
    title: str
    available: bool
    command: str | None = Field(None, description="What to run on the server to make it so.")


class ModelList(BaseModel):
    models: list[ModelSummary]


class ModelDescription(BaseModel):
    id: str
    title: str
    classes: list[str] = Field(description="Empty if the last layer is a picture.")
    parameters: int
    trained: bool = Field(description="False if its weights are known to be still random.")
    reads_digits: bool = Field(description="Whether the sample digits can measure its accuracy.")
    fit: Fit = Field(description="How it fits an input by default.")
    mean: list[float] = Field(description="The input is (a value of 0–1 − `mean`) / `std`.")
    std: list[float] = Field(description="Like `mean`, one number or one for each channel.")
    bgr: bool | None = Field(None, description="True if the channels are blue, green and red.")
    range: Range | None = Field(None, description="The name of that normalisation, if it has one.")
    range_source: Source | None = Field(None, description="How the normalisation is known.")
    invert: bool = Field(description="Whether a fitted input is inverted, to dark on light.")
    transpose: bool = Field(description="Whether its rows and columns are then swapped.")
    outputs: dict[str, int] | None = Field(None, description="If it has several, their sizes.")
    output: str | None = Field(None, description="Which of those `layers` leads to.")
    logits: str | None = Field(None, description="The layer that holds them, if one does.")
    independent: bool | None = Field(None, description="True if each class has its own sigmoid.")
    multi_label: bool | None = Field(None, description="True if a picture may have several labels.")
    steps: list[int] = Field(description="The training snapshots that `step` can name.")
    data: int | None = Field(None, description="How many pictures a user's own data has.")
    labelled: bool | None = Field(None, description="Whether those can measure its accuracy.")
    mask_classes: list[str] | None = Field(None, description="Names for a picture's channels.")
    layers: list[LayerDescription] = Field(description="In execution order.")


class SampleSummary(BaseModel):
    id: str
    label: str
    origin: Origin | None = Field(
        None,
        description="Whether the user gave it as the model's example input, or among their data. "
        "A built-in sample has none.",
    )


class SampleList(BaseModel):
    samples: list[SampleSummary]


class LayerValues(BaseModel):
    name: str
    shape: list[int]
    values: Nested = Field(description="Nested to `shape`; exact when read as float32.")
    channels: list[int] | None = Field(
        None, description="If the most active were asked for, which."
    )


class Activations(BaseModel):
    prediction: Prediction
    layers: list[LayerValues]


class LayerGradients(LayerValues):
    weight: Nested | float | None = Field(None, description="If it has weights, their gradient.")
    bias: Nested | float | None = None


class Gradients(BaseModel):
    loss: float = Field(description="The cross-entropy: −ln of the true class's probability.")
    layers: list[LayerGradients]


class FittedInput(BaseModel):
    placement: list[float] | None = Field(description="As in a prediction; null if blank.")
    input: dict[str, Any] = Field(description="A small request that gives the same input again.")


class LayerWeights(BaseModel):
    shape: list[int] = Field(description="The shape of `weight`, in PyTorch's axis order.")
    weight: Nested | float
    bias: Vector | float | None


class FilterMaps(BaseModel):
    """For a dense unit, the first three arrays have the shape of its input before flattening."""

    first_channel: int = Field(description="The source's channel at which `inputs` starts.")
    inputs: Nested = Field(description="The channels that the filter reads.")
    weight: Nested = Field(description="One kernel for each of them.")
    partials: Nested = Field(description="What each kernel makes of its channel.")
    sum: list[Vector] | float
    bias: float
    result: list[Vector] | float = Field(description="Exactly as in `activations`.")


class Patch(BaseModel):
    sample: str
    label: str
    unit: list[int] = Field(description="The unit that it excites.")
    value: float
    region: Region | None
    pixels: list[list[Vector]] = Field(description="The `input` layer within `region`.")


class PatchList(BaseModel):
    patches: list[Patch] = Field(description="Strongest first.")
