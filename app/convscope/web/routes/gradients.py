"""The backward pass: the loss for a true class, and its gradient at every layer."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput, TooLarge
from convscope.network import selection
from convscope.network.gradients import cross_entropy, reached
from convscope.network.selection import Narrowing
from convscope.web import figures, formats
from convscope.web.inputs import read_input
from convscope.web.layers_query import LayersQuery
from convscope.web.openapi import TAKES_INPUT
from convscope.web.parameters import ModelId, find_model
from convscope.web.schemas.network import Gradients
from convscope.web.serving.pool import in_pool

router = APIRouter(tags=["Reading an input"])


class GradientsQuery(LayersQuery):
    label: str = Field(
        description="The true class's index or name.", json_schema_extra={"example": "3"}
    )
    with_weights: bool = Field(True, description="False leaves out `weight` and `bias`.")


@router.post(
    "/models/{model}/gradients",
    response_model=Gradients,
    responses=formats.OTHER_CONTENT,
    openapi_extra=TAKES_INPUT,
)
async def gradients(
    request: Request, model: ModelId, query: Annotated[GradientsQuery, Query()]
) -> Response:
    """The cross-entropy for a class, and its gradient at each layer up to the logits."""
    found = await find_model(request, model)
    network, label = found.network(query.step), found.class_index(query.label, "label")
    names, wanted = reached(network), query.narrowings(network)
    late = [name for name in wanted if name not in names]
    if late and (selection.entries_of(query.layers) or len(late) == len(wanted)):
        raise InvalidInput(f"Layer {late[0]} has no gradient: the loss reads {names[-1]}.")
    given = await read_input(request, found, query)

    def reply() -> Response:
        whole = query.format == "png" and query.scale == "network"
        asked = [name for name in names if whole or name in selection.needed_for(wanted)]
        result = cross_entropy(given.network, given.fitted.tensor, label, asked, query.with_weights)
        values = {name: parts["values"] for name, parts in result.layers.items()}
        if query.format == "png":
            panels = figures.reading_panels(found, values, wanted, query.scale, are_gradients=True)
            title = f"{found.title}: gradients for {figures.class_name(found, label)}"
            return formats.as_png(title, panels, bool(given.network.substitutes))
        values, settled = selection.settled(network.layers, values, wanted)
        layers = {
            name: _narrowed(result.layers[name] | {"values": values[name]}, own)
            for name, own in settled.items()
        }
        _require_few(layers)
        chosen = selection.chosen_channels(settled)
        if query.format == "json":
            return formats.as_json(
                {"loss": result.loss, "layers": formats.layer_rows(layers, chosen)}
            )
        arrays = {
            name if part == "values" else f"{name}.{part}": array
            for name, parts in layers.items()
            for part, array in parts.items()
        }
        about = {"loss": result.loss, "channels": chosen}
        return query.as_file(f"{found.id}-gradients", network, arrays, about)

    return await in_pool(request, reply, heavy=found.is_heavy or query.format == "png")


def _narrowed(parts: dict[str, Floats], wanted: Narrowing) -> dict[str, Floats]:
    """Weights are narrowed to the filters of the wanted channels, where they have one for each."""
    filters, count = Narrowing(wanted.channels), len(parts["values"])
    own = {k: filters.apply(one) if one.shape[:1] == (count,) else one for k, one in parts.items()}
    return own | {"values": wanted.apply(parts["values"])}


def _require_few(layers: dict[str, dict[str, Floats]]) -> None:
    count = sum(parts["weight"].size for parts in layers.values() if "weight" in parts)
    if count > limits.WEIGHT_GRADIENTS:
        raise TooLarge(
            f"Those layers have {count:,} weights, and one reply may hold the gradients of "
            f"{limits.WEIGHT_GRADIENTS:,}; name fewer layers, or send with_weights=false."
        )
