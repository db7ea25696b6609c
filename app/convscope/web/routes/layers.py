"""The learned weights of a layer, or of one of its filters."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response

from convscope.network.capture import Weights
from convscope.pictures.figure import Panel
from convscope.web import formats
from convscope.web.parameters import FormatQuery, Index, LayerName, ModelId, find_model, pool_of
from convscope.web.schemas import LayerWeights

router = APIRouter(prefix="/models/{model}/layers/{layer}", tags=["Weights"])


@router.get("/weights", response_model=LayerWeights, responses=formats.OTHER_CONTENT)
async def layer_weights(
    request: Request, model: ModelId, layer: LayerName, query: Annotated[FormatQuery, Query()]
) -> Response:
    """All of a layer's weights, in PyTorch's axis order."""
    found = find_model(request, model)
    whole = found.network(query.step).weights(layer)
    title = f"{found.card.title}: {layer}"
    return await _reply(request, f"{model}-{layer}", title, whole, whole, query.format)


@router.get("/filters/{index}", response_model=LayerWeights, responses=formats.OTHER_CONTENT)
async def filter_weights(
    request: Request,
    model: ModelId,
    layer: LayerName,
    index: Index,
    query: Annotated[FormatQuery, Query()],
) -> Response:
    """One filter of a convolution, or one unit of a dense layer."""
    found = find_model(request, model)
    network = found.network(query.step)
    part, whole = network.filter(layer, index), network.weights(layer)
    title = f"{found.card.title}: {layer}[{index}]"
    return await _reply(request, f"{model}-{layer}-{index}", title, part, whole, query.format)


async def _reply(
    request: Request, stem: str, title: str, part: Weights, whole: Weights, chosen: formats.Format
) -> Response:
    arrays = {"weight": part.weight} | ({} if part.bias is None else {"bias": part.bias})
    match chosen:
        case "json":
            return formats.as_json(
                {"shape": part.weight.shape, "weight": None, "bias": None} | arrays
            )
        case "safetensors":
            return formats.as_safetensors(stem, arrays)
        case "npz":
            return formats.as_npz(stem, arrays)
        case "png":
            # On the whole layer's scale, a filter that learned little looks it.
            peak = float(np.abs(whole.weight).max())
            panels = [
                Panel(name, array, True, peak, numbers=part is not whole)
                for name, array in arrays.items()
            ]
            return await pool_of(request).run(lambda: formats.as_png(title, panels))
