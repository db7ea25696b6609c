"""Where a value comes from: a unit's arithmetic, a filter's maps, and what excites it most."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope.experiments.patches import PatchFinder, require_channel
from convscope.network.wiring import parse_unit
from convscope.network.working import filter_maps, require_filter, unit_working
from convscope.pictures.figure import Panel
from convscope.web import formats, schemas
from convscope.web.openapi import TAKES_INPUT
from convscope.web.parameters import (
    FormatQuery,
    Index,
    InputQuery,
    LayerName,
    ModelId,
    StepQuery,
    find_model,
    pool_of,
)
from convscope.web.reading import answer
from convscope.zoo.model import Reading

router = APIRouter(prefix="/models/{model}/layers/{layer}", tags=["Tracing a value"])


class WorkingQuery(InputQuery):
    # Left out, it is refused with the layer's ranges, which validation here could not name.
    unit: str = Field(
        "",
        description="Required: `channel,row,column` in a map, or one index in a vector.",
        json_schema_extra={"example": "2,10,14"},
    )


class MapsQuery(InputQuery, FormatQuery):
    pass


@router.post("/working", response_model=schemas.Working, openapi_extra=TAKES_INPUT)
async def working(
    request: Request, model: ModelId, layer: LayerName, query: Annotated[WorkingQuery, Query()]
) -> Response:
    """The numbers that one unit read, and the arithmetic that made its value."""
    found = find_model(request, model)
    network = found.network(query.step)
    own = network.layer(layer)
    unit = parse_unit(query.unit, own)

    def reply(reading: Reading) -> Response:
        return formats.as_json(unit_working(network, reading.values, own, unit))

    return await answer(request, found, query, reply)


@router.post(
    "/filters/{index}/maps",
    response_model=schemas.FilterMaps,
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
    found = find_model(request, model)
    network = found.network(query.step)
    own = network.layer(layer)
    require_filter(network, own, index)
    stem = f"{model}-{layer}-{index}-maps"

    def reply(reading: Reading) -> Response:
        maps = filter_maps(network, reading.values, own, index)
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
        weight_peak = float(np.abs(network.weights(layer).weight).max())
        inputs, weight, partials, *ends = maps.arrays.items()
        panels = [
            Panel(*inputs, source.signed, found.typical_peaks[source.name], labels),
            Panel(*weight, True, weight_peak, labels, numbers=True),
            Panel(*partials, True, peak if own.window else 0, labels),
            *(Panel(*end, True, peak) for end in ends),
        ]
        noun = "filter" if own.window else "unit"
        return formats.as_png(f"{found.card.title}: {layer}, {noun} {index}", panels)

    return await answer(request, found, query, reply, slow_reply=query.format == "png")


@router.get("/patches/{index}", response_model=schemas.PatchList)
async def top_patches(
    request: Request,
    model: ModelId,
    layer: LayerName,
    index: Index,
    query: Annotated[StepQuery, Query()],
) -> Response:
    """The nine patches of the model's samples that excite one channel or dense unit most."""
    found = find_model(request, model)
    network = found.network(query.step)
    own = network.layer(layer)
    require_channel(own, index)
    finder: PatchFinder = request.app.state.patches
    patches = await pool_of(request).run(
        lambda: finder.find(found, network, own, index), heavy=not finder.knows(network)
    )
    return formats.as_json({"patches": patches})
