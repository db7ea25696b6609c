"""The input that activates a filter most."""

import base64
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope.experiments.patches import require_channel
from convscope.experiments.preferred import ascent
from convscope.jobs import Job, Preview
from convscope.pictures.photo import levels
from convscope.pictures.png import png
from convscope.web.openapi import WITH_PROGRESS
from convscope.web.parameters import Index, LayerName, ModelId, ProgressQuery, find_model
from convscope.web.schemas.experiments import PreferredInput
from convscope.web.serving.progress import answer_with_progress

router = APIRouter(tags=["Tracing a value"])

STEPS_PER_PREVIEW = 4


class PreferredQuery(ProgressQuery):
    seed: int = Field(0, ge=0, lt=2**32, description="Chooses the noise that it starts from.")


@router.post(
    "/models/{model}/layers/{layer}/filters/{index}/preferred",
    response_model=PreferredInput,
    responses=WITH_PROGRESS,
)
async def preferred_input(
    request: Request,
    model: ModelId,
    layer: LayerName,
    index: Index,
    query: Annotated[PreferredQuery, Query()],
) -> Response:
    """The input that excites one channel or dense unit most, made by gradient ascent.

    With `progress`, some lines have a `preview`: the picture so far, as the data URL of a PNG.
    """
    found = await find_model(request, model)
    network = found.network(query.step)
    own = network.layer(layer)
    require_channel(own, index)

    def job() -> Job[object]:
        for step, made in enumerate(ascent(network, found.input_spec, own, index, query.seed)):
            if query.progress and step % STEPS_PER_PREVIEW == 0:
                text = base64.b64encode(png(levels(made.picture))).decode()
                yield Preview(made.progress, f"data:image/png;base64,{text}")
            else:
                yield made.progress
        return {"values": made.values, "region": made.region}

    return await answer_with_progress(request, job(), query.progress)
