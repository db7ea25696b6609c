"""Which models there are, what each is made of, and its sample inputs."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from convscope.errors import NotFound, quoted
from convscope.web import formats
from convscope.web.description import describe
from convscope.web.parameters import (
    NO_QUERY,
    ModelId,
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
    SampleSummary,
)
from convscope.web.serving.pool import in_pool

router = APIRouter(tags=["Models"])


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


@router.get("/models/{model}/samples")
async def list_samples(request: Request, model: ModelId) -> SampleList:
    """Inputs that come with the model. Send an id as `sample`."""
    samples = (await find_model(request, model)).samples.values()
    return SampleList(samples=[SampleSummary(id=s.id, label=s.label) for s in samples])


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
    content, media_type = found.samples[sample].file(found.input_spec)
    return Response(content, media_type=media_type)
