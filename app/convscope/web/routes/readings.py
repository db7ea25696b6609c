"""Running a model on an input."""

from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network import selection
from convscope.network.selection import Narrowing
from convscope.web import figures, formats
from convscope.web.inputs import ModelInput, read_input
from convscope.web.openapi import TAKES_INPUT
from convscope.web.parameters import FormatQuery, InputQuery, ModelId, find_model
from convscope.web.schemas.network import Activations, FittedInput
from convscope.web.serving.pool import in_pool
from convscope.zoo.inputs import copy_of
from convscope.zoo.model import Model
from convscope.zoo.prediction import Prediction

router = APIRouter(tags=["Reading an input"])


class ActivationsQuery(InputQuery, FormatQuery):
    layers: list[str] = Field(
        [],
        description="Only these layers, such as `conv1,pool1`. "
        "`conv1:0-3:14` gives one its own `channels` and `max_size`.",
    )
    channels: list[str] = Field([], description="Only these channels or units, such as `0-3,7`.")
    max_size: int | None = Field(None, ge=1, description="Average maps down to this side.")
    scale: figures.Scale = Field("layer", description="In a PNG, what shares one colour scale.")
    dtype: Literal["float32", "uint8", "mixed"] = Field(
        "float32",
        description="With `format=safetensors`: `uint8` for every layer, or `mixed` for only the "
        "maps that were averaged down. Scales go in the metadata.",
    )


@router.post("/models/{model}/predict", response_model=Prediction, openapi_extra=TAKES_INPUT)
async def predict(
    request: Request, model: ModelId, query: Annotated[InputQuery, Query()]
) -> Response:
    """What the model makes of a drawing or picture."""
    found = await find_model(request, model)
    given = await read_input(request, found, query)

    def reply() -> Response:
        return formats.as_json(found.read(given.fitted, given.network, names=()).prediction)

    return await in_pool(request, reply, heavy=found.is_heavy)


@router.post("/models/{model}/input", response_model=FittedInput, openapi_extra=TAKES_INPUT)
async def fit_input(
    request: Request, model: ModelId, query: Annotated[InputQuery, Query()]
) -> Response:
    """A model-sized copy of a picture, to send in its place from then on."""
    found = await find_model(request, model)
    given = await read_input(request, found, query)

    def reply() -> Response:
        fitted = given.fitted
        placement = fitted.placement and list(fitted.placement)
        return formats.as_json({"placement": placement, "input": copy_of(fitted, found.input_spec)})

    return await in_pool(request, reply, heavy=found.is_heavy)


@router.post(
    "/models/{model}/activations",
    response_model=Activations,
    responses=formats.OTHER_CONTENT,
    openapi_extra=TAKES_INPUT,
)
async def activations(
    request: Request, model: ModelId, query: Annotated[ActivationsQuery, Query()]
) -> Response:
    """The prediction, and the values of every layer on the way to it."""
    found = await find_model(request, model)
    network = found.network(query.step)
    if query.dtype != "float32" and query.format != "safetensors":
        raise InvalidInput(
            f"dtype={query.dtype} needs format=safetensors, which can carry the scales."
        )
    channels = selection.parse_channels(",".join(query.channels)) if query.channels else None
    usual = Narrowing(channels, query.max_size)
    wanted = selection.narrowings(network, query.layers, usual)
    given = await read_input(request, found, query)

    def reply() -> Response:
        if query.format == "png":
            return _figure(found, given, wanted, query.scale)
        reading = found.read(given.fitted, given.network, wanted)
        values = {name: wanted[name].apply(array) for name, array in reading.values.items()}
        return _encode(found, reading.prediction, values, query)

    return await in_pool(request, reply, heavy=found.is_heavy or query.format == "png")


def _encode(
    model: Model,
    prediction: Prediction,
    values: dict[str, Floats],
    query: ActivationsQuery,
) -> Response:
    stem = f"{model.id}-activations"
    match query.format:
        case "json":
            layers = [{"name": name, "shape": v.shape, "values": v} for name, v in values.items()]
            return formats.as_json({"prediction": prediction, "layers": layers})
        case "npz":
            return formats.as_npz(stem, values)
        case "safetensors" if query.dtype == "float32":
            return formats.as_safetensors(stem, values, {"prediction": prediction})
    arrays: dict[str, np.ndarray] = dict(values)
    scales: dict[str, object] = {}
    for name, array in values.items():
        if query.dtype == "uint8":
            arrays[name], scales[name] = formats.quantise(array)
        elif array.shape[1:] != model.network().layers[name].shape[1:]:
            maps, scales[name] = zip(*map(formats.quantise, array), strict=True)
            arrays[name] = np.stack(maps)
    return formats.as_safetensors(stem, arrays, {"prediction": prediction, "scales": scales})


def _figure(
    model: Model, given: ModelInput, wanted: dict[str, Narrowing], scale: figures.Scale
) -> Response:
    reading = model.read(given.fitted, given.network, None if scale == "network" else wanted)
    index = reading.prediction.index
    verdict = "blank input" if index is None else f"reads {figures.class_name(model, index)}"
    panels = figures.reading_panels(model, reading.values, wanted, scale)
    return formats.as_png(f"{model.title}: {verdict}", panels, bool(given.network.stand_ins))
