"""The replies about models, their layers and the server itself."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from convscope.maths.terms import Mode
from convscope.maths.window import Cells, Region, Window
from convscope.network.graph import Kind
from convscope.pictures.fit import Fit
from convscope.zoo.prediction import Prediction

Vector = list[float]
Nested = Vector | list[Vector] | list[list[Vector]] | list[list[list[Vector]]]


class Problem(BaseModel):
    """RFC 9457 problem details."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="One sentence that names the cause and, if any, the mend.")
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


class Taps(BaseModel):
    """For each row and column of a layer, those of its source that it reads, padding included."""

    rows: list[list[int]]
    columns: list[list[int]]


class LayerDescription(BaseModel):
    name: str
    kind: Kind
    sources: list[str] = Field(description="The layers that it reads.")
    group: list[str] = Field(description="The path of the module that holds it.")
    shape: list[int] = Field(description="Channels first, without a batch axis.")
    parameters: int
    dense_parameters: int | None = Field(
        None, description="What a dense layer with the same inputs and outputs would have."
    )
    signed: bool = Field(description="Whether it can be negative.")
    typical_peak: float = Field(description="Its largest magnitude on a typical sample.")
    cellwise: bool = Field(description="Whether a unit reads only the same cell of each source.")
    weight_shape: list[int] | None = Field(None, description="For a layer with weights.")
    weight_peak: float | None = Field(None, description="The largest magnitude among them.")
    function: str | None = Field(None, description="Torch's name, if `kind` does not say it.")
    formula: str | None = Field(None, description="For an activation: its value, in terms of x.")
    shortcut: str | None = Field(None, description="For an add: the source that skipped layers.")
    count_padding: bool | None = Field(None, description="For average pooling.")
    window: Window | None = Field(
        None, description="For convolution and pooling, unless the windows differ in size."
    )
    mode: Mode | None = Field(None, description="For pooling.")
    groups: int | None = Field(None, description="For convolution, as in PyTorch.")
    receptive_field: tuple[int, int] | None = Field(
        None, description="For maps: the rows and columns of the input that one unit sees."
    )
    taps: Taps | None = Field(None, description="For convolution and pooling.")


class ModelDescription(BaseModel):
    id: str
    title: str
    classes: list[str]
    parameters: int
    trained: bool = Field(description="False if its weights are known to be still random.")
    reads_digits: bool = Field(description="Whether the sample digits can measure its accuracy.")
    fit: Fit = Field(description="How it fits an input by default.")
    mean: list[float] = Field(description="The input is (a value of 0–1 − `mean`) / `std`.")
    std: list[float] = Field(description="Like `mean`, one number or one for each channel.")
    invert: bool = Field(description="Whether a fitted input is inverted, to dark on light.")
    transpose: bool = Field(description="Whether its rows and columns are then swapped.")
    outputs: dict[str, int] | None = Field(None, description="If it has several, their sizes.")
    output: str | None = Field(None, description="Which of those `layers` leads to.")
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


class FittedInput(BaseModel):
    placement: list[float] | None = Field(description="As in a prediction; null if blank.")
    input: dict[str, Any] = Field(description="A small request that gives the same input again.")


class LayerWeights(BaseModel):
    shape: list[int] = Field(description="The shape of `weight`, in PyTorch's axis order.")
    weight: Nested | float
    bias: Vector | float | None


class Working(BaseModel):
    """A field that does not apply to the layer's kind is left out."""

    kind: Kind
    value: float = Field(description="The unit's value, exactly as in `activations`.")
    inputs: Vector | list[list[float | None]] | list[list[Vector]] = Field(
        description="The numbers that it read. Padding is 0 where it counts, and otherwise null."
    )
    reads: list[Cells] = Field(description="Where `inputs` came from, for each source read.")
    region: Region | None = Field(description="Its receptive field; null if that is all padding.")
    weight: Nested | None = Field(None, description="Convolution and dense: shaped as `inputs`.")
    bias: float | None = Field(None, description="Convolution and dense; 0 if the layer has none.")
    products: Nested | None = Field(None, description="Convolution and dense: inputs × weight.")
    channel_sums: Vector | None = Field(None, description="Convolution: `products`, by channel.")
    winner: tuple[int, int] | None = Field(
        None, description="Max pooling: the row and column in `inputs` of the first largest."
    )
    divisor: int | None = Field(None, description="Average pooling: how many cells count.")
    shortcut: int | None = Field(
        None, description="Add: which of `inputs` skipped layers; the other is its correction."
    )
    formula: str | None = Field(None, description="Activation: the value, in terms of its input x.")
    exponentials: Vector | None = Field(
        None, description="Softmax and its log: exp(input − largest input), for each input."
    )
    mean: float | None = Field(
        None, description="Batch norm: value = (input − mean) / deviation × scale + shift."
    )
    deviation: float | None = None
    scale: float | None = None
    shift: float | None = None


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
