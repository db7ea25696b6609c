"""Why the model gave its answer: a map of the evidence in the input."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput, quoted
from convscope.experiments.evidence import NEGLIGIBLE, Method, evidence_for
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


class AttributionQuery(JobQuery):
    method: Method = "gradcam"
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
    name, text = (
        ("fill", query.fill) if query.method == "occlusion" else ("baseline", query.baseline)
    )
    evidence = yield from evidence_for(
        model,
        network,
        tensor,
        mix,
        query.method,
        layer=query.layer,
        aligned=bool(query.aligned),
        ground=_levels(text, name, tensor),
        points=query.points,
        size=query.size,
        stride=query.stride,
    )
    return evidence.details | {
        "method": query.method,
        "target": target,
        "versus": versus,
        "score": attribution.score(network, tensor, mix),
        "empty": bool(np.abs(evidence.values).max() < NEGLIGIBLE),
        "prediction": prediction,
        "values": evidence.values,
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
