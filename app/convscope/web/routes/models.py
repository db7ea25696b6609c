"""Which models there are, what each is made of, and its sample inputs."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from convscope.errors import NotFound, quoted
from convscope.experiments.accuracy import digits_of
from convscope.maths.window import Bins
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.network.wiring import dense_parameters
from convscope.web import formats
from convscope.web.parameters import (
    NO_QUERY,
    ModelId,
    StepQuery,
    find_model,
    library_of,
    path_parameter,
    pool_of,
)
from convscope.web.schemas.network import (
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
    return await pool_of(request).run(lambda: _describe(found, network), heavy=found.is_heavy)


def _describe(model: Model, network: Network) -> ModelDescription:
    return ModelDescription(
        id=model.id,
        title=model.title,
        classes=list(model.classes),
        parameters=network.parameters,
        trained=model.trained,
        reads_digits=bool(digits_of(model)),
        fit=model.intake.fit,
        mean=list(model.intake.mean),
        std=list(model.intake.std),
        invert=model.intake.invert,
        transpose=model.intake.transpose,
        outputs=model.outputs or None,
        output=model.output,
        steps=model.steps,
        layers=[_describe_layer(model, network, layer) for layer in network.layers.values()],
    )


def _describe_layer(model: Model, network: Network, layer: Layer) -> LayerDescription:
    peak = network.weight_peaks.get(layer.name)
    is_average = layer.mode == "average"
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
        dense_parameters=dense_parameters(network.layers, layer) if layer.sources else None,
        signed=layer.signed,
        typical_peak=model.typical_peaks[layer.name],
        cellwise=layer.cellwise,
        weight_shape=None if peak is None else list(network.weights(layer.name).weight.shape),
        weight_peak=peak,
        function=layer.function,
        formula=layer.formula,
        shortcut=layer.shortcut,
        count_padding=network.operations[layer.name].counts_padding if is_average else None,
        window=None if isinstance(layer.window, Bins) else layer.window,
        mode=layer.mode,
        groups=layer.groups,
        receptive_field=layer.field.span if layer.field else None,
        taps=taps,
    )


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
    content, media_type = found.samples[sample].file(found.intake)
    return Response(content, media_type=media_type)
