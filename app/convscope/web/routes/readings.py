"""Running a model on an input."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from convscope.network import selection
from convscope.network.selection import Narrowing
from convscope.web import figures, formats
from convscope.web.inputs import ModelInput, read_input
from convscope.web.layers_query import LayersQuery
from convscope.web.openapi import TAKES_INPUT
from convscope.web.parameters import InputQuery, ModelId, find_model
from convscope.web.schemas.network import Activations, FittedInput
from convscope.web.serving.pool import in_pool
from convscope.zoo.inputs import copy_of
from convscope.zoo.model import Model
from convscope.zoo.prediction import Prediction

router = APIRouter(tags=["Reading an input"])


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
    request: Request, model: ModelId, query: Annotated[LayersQuery, Query()]
) -> Response:
    """The prediction, and the values of every layer on the way to it."""
    found = await find_model(request, model)
    wanted = query.narrowings(found.network(query.step))
    given = await read_input(request, found, query)

    def reply() -> Response:
        if query.format == "png":
            return _figure(found, given, wanted, query.scale)
        reading = found.read(given.fitted, given.network, selection.needed_for(wanted))
        whole, settled = selection.settled(given.network.layers, reading.values, wanted)
        values = {name: own.apply(whole[name]) for name, own in settled.items()}
        chosen = selection.chosen_channels(settled)
        if query.format == "json":
            layers = formats.layer_rows({name: {"values": v} for name, v in values.items()}, chosen)
            return formats.as_json({"prediction": reading.prediction, "layers": layers})
        about: dict[str, object] = {"prediction": reading.prediction}
        about |= {"channels": chosen} if chosen else {}
        return query.as_file(f"{found.id}-activations", given.network, values, about)

    return await in_pool(request, reply, heavy=found.is_heavy or query.format == "png")


def _figure(
    model: Model, given: ModelInput, wanted: dict[str, Narrowing], scale: figures.Scale
) -> Response:
    names = None if scale == "network" else selection.needed_for(wanted)
    reading = model.read(given.fitted, given.network, names)
    index = reading.prediction.index
    verdict = "blank input" if index is None else f"reads {figures.class_name(model, index)}"
    title = f"{model.title}: {verdict}" if model.classes else model.title
    panels = figures.reading_panels(model, reading.values, wanted, scale)
    return formats.as_png(title, panels, bool(given.network.substitutes))
