"""The learned weights of a layer, or of one of its filters."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from convscope import limits
from convscope.network.edit_form import Edit
from convscope.network.edits import edited
from convscope.plots.panel import Panel
from convscope.web import formats
from convscope.web.inputs import read_document
from convscope.web.openapi import takes
from convscope.web.parameters import FormatQuery, Index, LayerName, ModelId, find_model
from convscope.web.schemas.experiments import Trial
from convscope.web.schemas.network import LayerWeights
from convscope.web.serving.pool import in_pool

_LIGHT_WEIGHTS = 200_000

router = APIRouter(prefix="/models/{model}/layers/{layer}", tags=["Weights"])


@router.get("/weights", response_model=LayerWeights, responses=formats.OTHER_CONTENT)
async def layer_weights(
    request: Request, model: ModelId, layer: LayerName, query: Annotated[FormatQuery, Query()]
) -> Response:
    """All of a layer's weights, in PyTorch's axis order."""
    return await _answer(request, model, layer, None, query)


@router.post(
    "/weights",
    response_model=LayerWeights,
    responses=formats.OTHER_CONTENT,
    openapi_extra=takes(Trial, edits=[{"layer": "conv1", "filter": 2, "off": True}]),
)
async def edited_weights(
    request: Request, model: ModelId, layer: LayerName, query: Annotated[FormatQuery, Query()]
) -> Response:
    """The same, with `edits`."""
    body = await read_document(request, Trial, limits.BODY_BYTES, limits.JSON_VALUES)
    edits = await in_pool(request, lambda: body.then(lambda t: t.edits), heavy=body.is_large)
    return await _answer(request, model, layer, None, query, edits)


@router.get("/filters/{index}", response_model=LayerWeights, responses=formats.OTHER_CONTENT)
async def filter_weights(
    request: Request,
    model: ModelId,
    layer: LayerName,
    index: Index,
    query: Annotated[FormatQuery, Query()],
) -> Response:
    """One filter of a convolution, or one unit of a dense layer."""
    return await _answer(request, model, layer, index, query)


async def _answer(
    request: Request,
    model: str,
    layer: str,
    index: int | None,
    query: FormatQuery,
    edits: Sequence[Edit] = (),
) -> Response:
    found = await find_model(request, model)
    usual = found.network(query.step)
    network = await in_pool(request, lambda: edited(usual, edits), heavy=bool(edits))
    part = network.weights(layer) if index is None else network.filter(layer, index)
    arrays = {"weight": part.weight} | ({} if part.bias is None else {"bias": part.bias})
    stem = f"{model}-{layer}" + ("" if index is None else f"-{index}")

    def reply() -> Response:
        match query.format:
            case "json":
                empty = {"shape": part.weight.shape, "weight": None, "bias": None}
                return formats.as_json(empty | arrays)
            case "safetensors":
                return formats.as_safetensors(stem, arrays)
            case "npz":
                return formats.as_npz(stem, arrays)
        # On the whole layer's scale, a filter that learned little looks it.
        peak = network.weight_peaks[layer]
        in_colour = getattr(network.layers[layer], "reads_colours", False)
        if in_colour and found.input_spec.bgr and index is None:
            arrays["weight"] = part.weight[:, ::-1]
        panels = [
            Panel(name, array, True, peak, numbers=index is not None, colour=in_colour)
            for name, array in arrays.items()
        ]
        title = f"{found.title}: {layer}" + ("" if index is None else f"[{index}]")
        return formats.as_png(title, panels, bool(edits))

    heavy = query.format == "png" or part.weight.size > _LIGHT_WEIGHTS
    return await in_pool(request, reply, heavy=heavy)
