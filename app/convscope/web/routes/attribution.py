"""Why the model gave its answer: a map of the evidence in the input."""

import math
from typing import Annotated, Literal

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput, quoted
from convscope.jobs import Job
from convscope.network import attribution
from convscope.web.inputs import ModelInput, read_input
from convscope.web.openapi import TAKES_INPUT, WITH_PROGRESS
from convscope.web.parameters import JobQuery, ModelId, find_model
from convscope.web.schemas.experiments import Attribution
from convscope.web.serving.progress import answer_with_progress
from convscope.zoo.model import Model

router = APIRouter(tags=["Experiments"])

_SETTINGS = {
    "gradcam": {"layer", "aligned"},
    "integrated-gradients": {"baseline", "points"},
    "occlusion": {"fill", "size", "stride"},
}
NEGLIGIBLE = 1e-6
"""A map with nothing above this holds only rounding errors."""


class AttributionQuery(JobQuery):
    method: Literal["gradcam", "integrated-gradients", "occlusion", "rollout"] = "gradcam"
    target: str | None = Field(None, description="A class's index or name; by default, the answer.")
    versus: str | None = Field(None, description="Explain the target's lead over this class.")
    layer: str | None = Field(None, description="Grad-CAM: any layer of maps or tokens.")
    aligned: bool | None = Field(
        None, description="Grad-CAM: put each cell over its receptive field, instead of stretching."
    )
    baseline: str | None = Field(
        None, description="Integrated gradients: the value, or one for each channel, to start from."
    )
    points: int | None = Field(None, ge=1, le=10_000, description="How many gradients to average.")
    fill: str | None = Field(None, description="Occlusion: the square's value; like `baseline`.")
    size: int | None = Field(None, ge=1, le=10_000, description="Occlusion: the square's side.")
    stride: int | None = Field(None, ge=1, description="Occlusion: by default, half of `size`.")


@router.post(
    "/models/{model}/attribution",
    response_model=Attribution,
    responses=WITH_PROGRESS,
    openapi_extra=TAKES_INPUT,
)
async def attribute(
    request: Request, model: ModelId, query: Annotated[AttributionQuery, Query()]
) -> Response:
    """What each pixel does for one logit, or for the difference of two."""
    found = await find_model(request, model)
    for method, names in _SETTINGS.items():
        stray = sorted(name for name in names if getattr(query, name) is not None)
        if stray and method != query.method:
            raise InvalidInput(f"{stray[0]} belongs to method={method}, not to {query.method}.")
    given = await read_input(request, found, query)
    return await answer_with_progress(request, _job(found, given, query), query.progress)


def _job(model: Model, given: ModelInput, query: AttributionQuery) -> Job[object]:
    network, tensor = given.network, given.fitted.tensor
    prediction = model.read(given.fitted, network, names=()).prediction
    target = model.target(query.target, prediction)
    versus = None if query.versus is None else model.class_index(query.versus, "versus")
    if versus == target:
        raise InvalidInput(f"versus: the target is class {target} too; name another class.")
    mix = np.zeros(len(model.classes), np.float32)
    mix[target] = 1
    if versus is not None:
        mix[versus] = -1
    affordable = max(1, limits.WORK // network.cost)
    details: dict[str, object]
    match query.method:
        case "gradcam":
            named = query.layer is not None and network.layer(query.layer)
            layer = named or attribution.last_activation(network)
            values = attribution.grad_cam(network, tensor, mix, layer, bool(query.aligned))
            details = {"layer": layer.name}
        case "rollout":
            values, details = attribution.rollout(network, tensor), {}
        case "integrated-gradients":
            baseline = np.broadcast_to(_levels(query.baseline, "baseline", tensor), tensor.shape)
            points = query.points or (min(64, affordable) if model.is_heavy else 128)
            rounds = 1 if query.points or model.is_heavy else 3
            values, points = yield from attribution.integrated_gradients(
                network, tensor, mix, baseline, points, rounds
            )
            start = attribution.score(network, baseline, mix)
            details = {"points": points, "baseline_score": start}
        case "occlusion":
            size = query.size or math.ceil(max(tensor.shape[1:]) / (5 if model.is_heavy else 8))
            # Squares that overlap by half take 81 runs, and those that do not, 25.
            stride = query.stride or (math.ceil(size / 2) if affordable >= 81 else size)
            fill = _levels(query.fill, "fill", tensor)
            values = yield from attribution.occlusion(network, tensor, mix, fill, size, stride)
            details = {"size": size, "stride": stride}
    return details | {
        "method": query.method,
        "target": target,
        "versus": versus,
        "score": attribution.score(network, tensor, mix),
        "empty": bool(np.abs(values).max() < NEGLIGIBLE),
        "prediction": prediction,
        "values": values,
    }


def _levels(text: str | None, name: str, tensor: Floats) -> Floats:
    """One value, or one for each channel, as the network receives it."""
    try:
        levels = np.array([float(part) for part in (text or "0").split(",")])
    except ValueError:
        levels = np.array([])
    if len(levels) not in (1, len(tensor)) or not (np.abs(levels) <= limits.TENSOR_VALUE).all():
        each = "" if len(tensor) == 1 else f", or {len(tensor)} with commas between them"
        raise InvalidInput(f"{name}: give one number, such as 0 or 0.5{each}, not {quoted(text)}.")
    return levels.astype(np.float32).reshape(-1, 1, 1)
