"""Which models there are, what each is made of, and its sample inputs."""

from dataclasses import asdict
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope.errors import NotFound, quoted
from convscope.experiments.survey import surveyed
from convscope.web import formats
from convscope.web.description import describe
from convscope.web.parameters import (
    NO_QUERY,
    ModelId,
    RangeQuery,
    StepQuery,
    find_model,
    library_of,
    path_parameter,
)
from convscope.web.schemas.network import (
    ModelDescription,
    ModelList,
    ModelSummary,
    SampleList,
)
from convscope.web.serving.pool import in_pool
from convscope.web.serving.progress import result_of
from convscope.zoo.samples import summary_of

router = APIRouter(tags=["Models"])


class SamplesQuery(RangeQuery):
    featured: bool = Field(False, description="Of a user's data, only up to ten.")


@router.get("/models", response_model_exclude_none=True, dependencies=[NO_QUERY])
async def list_models(request: Request) -> ModelList:
    """The models that this server holds."""
    return ModelList(models=[ModelSummary(**asdict(one)) for one in library_of(request).entries()])


@router.get("/models/{model}", response_model_exclude_none=True)
async def describe_model(
    request: Request, model: ModelId, query: Annotated[StepQuery, Query()]
) -> ModelDescription:
    """The model as a graph of layers."""
    found = await find_model(request, model)
    network = found.network(query.step)
    return await in_pool(request, lambda: describe(found, network), heavy=found.is_heavy)


@router.get("/models/{model}/samples", response_model=SampleList)
async def list_samples(
    request: Request,
    model: ModelId,
    query: Annotated[SamplesQuery, Query()],
) -> Response:
    """Inputs that come with the model. Send an id as `sample`."""
    found = await find_model(request, model)
    data = None if query.featured else found.data
    listed = found.held.values() if data else found.featured
    held = [summary_of(one) for one in listed]
    if not data:
        return formats.as_json({"samples": held})
    survey = await result_of(request, surveyed(found))  # Only then is each label known.
    own = [
        {
            "id": data.id_of(index),
            "label": data.label_of(index, survey.label_of(index)),
            "origin": data.origin,
        }
        for index in np.flatnonzero(survey.is_readable).tolist()
    ]
    return formats.as_json({"samples": own + held})


@router.get(
    "/models/{model}/samples/{sample}",
    response_class=Response,
    responses=formats.content("image/png", "image/jpeg"),
)
async def sample_picture(
    request: Request,
    model: ModelId,
    sample: Annotated[str, path_parameter("An id from the model's samples.", "mnist-0")],
) -> Response:
    """One sample, as a picture file."""
    found = await find_model(request, model)
    if sample not in found.samples:
        raise NotFound(f"There is no sample {quoted(sample)}; use an id from the model's samples.")
    request.scope["is_admitted"] = True  # A browser does not ask again for a picture.
    content, media_type = await in_pool(
        request,
        lambda: found.samples[sample].file(found.input_spec),
        heavy=sample not in found.held,
    )
    return Response(content, media_type=media_type)
