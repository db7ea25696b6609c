"""Running a model on an input."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network import selection
from convscope.pictures.figure import Panel
from convscope.web import formats
from convscope.web.openapi import TAKES_INPUT
from convscope.web.parameters import FormatQuery, InputQuery, ModelId, find_model
from convscope.web.reading import answer
from convscope.web.schemas import Activations
from convscope.zoo.model import Model, Prediction, Reading

router = APIRouter(tags=["Reading an input"])


class ActivationsQuery(InputQuery, FormatQuery):
    layers: list[str] = Field([], description="Only these layers, such as `conv1,pool1`.")
    channels: list[str] = Field([], description="Only these channels or units, such as `0-3,7`.")
    max_size: int | None = Field(None, ge=1, description="Average maps down to this side.")
    dtype: Literal["float32", "uint8"] = Field(
        "float32", description="`uint8` needs `format=safetensors`; scales go in the metadata."
    )


@router.post("/models/{model}/predict", response_model=Prediction, openapi_extra=TAKES_INPUT)
async def predict(
    request: Request, model: ModelId, query: Annotated[InputQuery, Query()]
) -> Response:
    """What the model makes of a drawing or picture."""
    found = find_model(request, model)
    return await answer(request, found, query, lambda reading: formats.as_json(reading.prediction))


@router.post(
    "/models/{model}/activations",
    response_model=Activations,
    responses=formats.OTHER_CONTENT,
    openapi_extra=TAKES_INPUT,
)
async def activations(
    request: Request, model: ModelId, query: Annotated[ActivationsQuery, Query()]
) -> Response:
    """The prediction, and the values of every layer on the way to it."""
    found = find_model(request, model)
    network = found.network(query.step)
    if query.dtype == "uint8" and query.format != "safetensors":
        raise InvalidInput("dtype=uint8 needs format=safetensors, which can carry the scales.")
    names = [name.strip() for name in ",".join(query.layers).split(",")]
    wanted = {network.layer(name).name for name in names if name}
    channels = selection.parse_channels(",".join(query.channels)) if query.channels else None

    def reply(reading: Reading) -> Response:
        values = {name: v for name, v in reading.values.items() if name in wanted or not wanted}
        if channels:
            values = selection.with_channels(values, channels, every_layer=bool(wanted))
        if query.max_size:
            values = {name: selection.thumbnail(v, query.max_size) for name, v in values.items()}
        return _encode(found, reading.prediction, values, query, channels)

    return await answer(request, found, query, reply, slow_reply=query.format == "png")


def _encode(
    model: Model,
    prediction: Prediction,
    values: dict[str, Floats],
    query: ActivationsQuery,
    channels: list[range] | None,
) -> Response:
    stem = f"{model.id}-activations"
    match query.format:
        case "json":
            layers = [{"name": name, "shape": v.shape, "values": v} for name, v in values.items()]
            return formats.as_json({"prediction": prediction, "layers": layers})
        case "npz":
            return formats.as_npz(stem, values)
        case "png":
            panels = [_panel(model, name, array, channels) for name, array in values.items()]
            verdict = "blank input" if prediction.blank else f"reads {prediction.label}"
            return formats.as_png(f"{model.card.title}: {verdict}", panels)
        case "safetensors" if query.dtype == "uint8":
            packed = {name: formats.quantise(v) for name, v in values.items()}
            scales = {name: scale for name, (_, scale) in packed.items()}
            arrays = {name: array for name, (array, _) in packed.items()}
            return formats.as_safetensors(
                stem, arrays, {"prediction": prediction, "scales": scales}
            )
        case "safetensors":
            return formats.as_safetensors(stem, values, {"prediction": prediction})


def _panel(model: Model, name: str, values: Floats, channels: list[range] | None) -> Panel:
    layer = model.network().layers[name]
    kept = selection.kept(layer.shape[0], channels or [range(layer.shape[0])])
    names = model.classes if layer.shape == (len(model.classes),) else range(layer.shape[0])
    labels = [str(names[index]) for index in kept]
    return Panel(name, values, layer.signed, model.typical_peaks[name], labels)
