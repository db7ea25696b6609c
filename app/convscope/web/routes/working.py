"""Where a value comes from: a unit's arithmetic, a filter's maps, and what excites it most."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope.errors import InvalidInput
from convscope.experiments import patches
from convscope.experiments.survey import Survey, data_of, finished_survey, surveyed
from convscope.jobs import Job
from convscope.network import selection
from convscope.network.capture import Values
from convscope.network.graph import MAPS, Layer
from convscope.network.histogram import Histogram, histogram
from convscope.network.wiring import parse_unit
from convscope.network.working import filter_maps, require_filter, unit_working
from convscope.pictures.outliers import peak_of_maps
from convscope.plots.panel import Panel
from convscope.web import formats
from convscope.web.figures import layer_panel
from convscope.web.inputs import ModelInput, read_input
from convscope.web.openapi import TAKES_INPUT
from convscope.web.parameters import (
    FormatQuery,
    Index,
    InputQuery,
    LayerName,
    ModelId,
    StepQuery,
    find_model,
)
from convscope.web.schemas.layers import Working
from convscope.web.schemas.network import FilterMaps, PatchList
from convscope.web.serving.pool import in_pool
from convscope.web.serving.progress import answer_with_progress
from convscope.wording import _

router = APIRouter(prefix="/models/{model}/layers/{layer}", tags=["Tracing a value"])


class WorkingQuery(InputQuery):
    # Left out, it is refused with the layer's ranges, which validation here could not name.
    unit: str = Field(
        "",
        description="Required: `channel,row,column` in a map, or one index in a vector.",
        json_schema_extra={"example": "2,10,14"},
    )


class SizeQuery(StepQuery):
    max_size: int | None = Field(None, ge=1, description="Average maps down to this side.")


class MapsQuery(InputQuery, FormatQuery, SizeQuery):
    max_channels: int | None = Field(
        None, ge=1, description="Only this many of `inputs`, `weight` and `partials`."
    )


@router.post("/working", response_model=Working, openapi_extra=TAKES_INPUT)
async def working(
    request: Request, model: ModelId, layer: LayerName, query: Annotated[WorkingQuery, Query()]
) -> Response:
    """The numbers that one unit read, and the arithmetic that made its value."""
    found = await find_model(request, model)
    own = found.network(query.step).layer(layer)
    unit = parse_unit(query.unit, own)
    given = await read_input(request, found, query)

    def reply() -> Response:
        values = _capture(given, own)
        return formats.as_json(unit_working(given.network, values, own, unit))

    return await in_pool(request, reply, heavy=found.is_heavy)


@router.post("/histogram", response_model=Histogram, openapi_extra=TAKES_INPUT)
async def layer_histogram(
    request: Request, model: ModelId, layer: LayerName, query: Annotated[InputQuery, Query()]
) -> Response:
    """How all of a layer's values are spread, without sending them."""
    found = await find_model(request, model)
    own = found.network(query.step).layer(layer)
    given = await read_input(request, found, query)

    def reply() -> Response:
        values = _capture(given, own)[layer]
        return formats.as_json(histogram(values, own.signed, found.typical_peaks[layer]))

    return await in_pool(request, reply, heavy=found.is_heavy)


@router.post(
    "/filters/{index}/maps",
    response_model=FilterMaps,
    responses=formats.OTHER_CONTENT,
    openapi_extra=TAKES_INPUT,
)
async def maps_of_filter(
    request: Request,
    model: ModelId,
    layer: LayerName,
    index: Index,
    query: Annotated[MapsQuery, Query()],
) -> Response:
    """What one filter makes of each input channel, and how those add up to its map."""
    found = await find_model(request, model)
    network = found.network(query.step)
    own = network.layer(layer)
    require_filter(network, own, index)
    stem = f"{model}-{layer}-{index}-maps"
    given = await read_input(request, found, query)

    def reply() -> Response:
        values = _capture(given, own)
        maps = filter_maps(given.network, values, own, index).narrowed(
            query.max_channels, query.max_size
        )
        start = {"first_channel": maps.first_channel}
        match query.format:
            case "json":
                return formats.as_json(start | maps.arrays)
            case "safetensors":
                return formats.as_safetensors(stem, maps.arrays, start)
            case "npz":
                return formats.as_npz(stem, maps.arrays)
        source = network.layers[own.sources[0]]
        labels = [str(maps.first_channel + i) for i in range(len(maps.arrays["inputs"]))]
        peak = found.typical_peaks[layer]
        weight_peak = given.network.weight_peaks[layer]
        inputs, weight, partials, *ends = maps.arrays.items()
        is_maps = own.axes == MAPS
        if is_maps:  # As in the inspector, the parts and their sum share one scale.
            peak = max(peak, peak_of_maps(values[layer], peak))
            parts = np.concatenate([partials[1], maps.arrays["sum"][None]])
            peak = max(peak, peak_of_maps(parts, peak))
        panels = [
            replace(layer_panel(found, source, inputs[1], labels), title=inputs[0]),
            Panel(*weight, True, weight_peak, labels, numbers=True),
            Panel(*partials, True, peak if is_maps else 0, labels, may_have_outliers=is_maps),
            *(Panel(*end, True, peak) for end in ends),
        ]
        noun = "filter" if is_maps else "unit"
        title = f"{found.title}: {layer}, {noun} {index}"
        return formats.as_png(title, panels, bool(given.network.substitutes))

    return await in_pool(request, reply, heavy=found.is_heavy or query.format == "png")


@router.get("/patches/{index}", response_model=PatchList)
async def top_patches(
    request: Request,
    model: ModelId,
    layer: LayerName,
    index: Index,
    query: Annotated[SizeQuery, Query()],
) -> Response:
    """The nine patches of the model's samples that excite one channel or dense unit most."""
    found = await find_model(request, model)
    network = found.network(query.step)
    own = network.layer(layer)
    patches.require_channel(own, index)
    narrowing = selection.Narrowing(max_size=query.max_size)

    def reply(survey: Survey) -> object:
        best = patches.top_patches(data_of(found), survey, network.layers, own, index)
        return {"patches": [vars(one) | {"pixels": narrowing.apply(one.pixels)} for one in best]}

    def job() -> Job[object]:
        return reply((yield from surveyed(found, query.step)))

    is_light = not (found.is_heavy or found.input_spec.is_colour or found.data)
    if is_light and (survey := finished_survey(found, query.step)):
        return formats.as_json(reply(survey))
    return await answer_with_progress(request, job(), progress=False)


def _capture(given: ModelInput, layer: Layer) -> Values:
    """Of a layer and those that it reads."""
    values = given.network.capture(given.fitted.tensor, [layer.name, *layer.needs])
    if not np.isfinite(values[layer.name]).all():
        raise InvalidInput(
            _("On this input, layer %(name)s overflows or is undefined.", name=layer.name)
        )
    return values
