"""Which models there are, what each is made of, and its sample inputs."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from convscope.errors import NotFound, quoted
from convscope.network.graph import Layer
from convscope.network.wiring import Graph, dense_parameters
from convscope.pictures.figure import png
from convscope.web.parameters import ModelId, StepQuery, find_model, models_of, path_parameter
from convscope.web.schemas import (
    LayerDescription,
    ModelDescription,
    ModelList,
    ModelSummary,
    SampleList,
    SampleSummary,
    Taps,
)
from convscope.zoo.model import Model

router = APIRouter(tags=["Models"])


@router.get("/models")
async def list_models(request: Request) -> ModelList:
    """The models that this server holds."""
    return ModelList(
        models=[
            ModelSummary(id=model.id, title=model.card.title, available=True)
            for model in models_of(request).values()
        ]
    )


@router.get("/models/{model}", response_model_exclude_none=True)
async def describe_model(
    request: Request, model: ModelId, query: Annotated[StepQuery, Query()]
) -> ModelDescription:
    """The model as a graph of layers."""
    found = find_model(request, model)
    network = found.network(query.step)
    return ModelDescription(
        id=found.id,
        title=found.card.title,
        classes=list(found.classes),
        parameters=network.parameters,
        steps=found.steps,
        layers=[_describe(found, network.layers, layer) for layer in network.layers.values()],
    )


def _describe(model: Model, graph: Graph, layer: Layer) -> LayerDescription:
    taps = None
    if layer.window:
        rows, columns = (layer.window.all_taps(axis, layer.shape[1 + axis]) for axis in (0, 1))
        taps = Taps(rows=rows, columns=columns)
    return LayerDescription(
        name=layer.name,
        kind=layer.kind,
        sources=list(layer.sources),
        group=list(layer.group),
        shape=list(layer.shape),
        parameters=layer.parameters,
        dense_parameters=dense_parameters(graph, layer) if layer.sources else None,
        signed=layer.signed,
        typical_peak=model.typical_peaks[layer.name],
        window=layer.window,
        mode=layer.mode,
        groups=layer.groups,
        receptive_field=layer.field.span if layer.field else None,
        taps=taps,
    )


@router.get("/models/{model}/samples")
async def list_samples(request: Request, model: ModelId) -> SampleList:
    """Inputs that come with the model. Send an id as `sample`."""
    samples = find_model(request, model).samples.values()
    return SampleList(samples=[SampleSummary(id=s.id, label=s.label) for s in samples])


@router.get(
    "/models/{model}/samples/{sample}",
    response_class=Response,
    responses={200: {"content": {"image/png": {"schema": {"type": "string", "format": "binary"}}}}},
)
async def sample_picture(
    request: Request,
    model: ModelId,
    sample: Annotated[str, path_parameter("An id from the model's samples.", "mnist-0")],
) -> Response:
    """One sample, as a PNG."""
    samples = find_model(request, model).samples
    if sample not in samples:
        raise NotFound(f"There is no sample {quoted(sample)}; use an id from the model's samples.")
    return Response(png(samples[sample].pixels), media_type="image/png")
