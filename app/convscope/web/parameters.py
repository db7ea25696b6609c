"""The path and query parameters that routes share, and the server's state behind them."""

from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request
from pydantic import Field

from convscope.pictures.fit import Fit
from convscope.pictures.ranges import RANGES, Range
from convscope.strict import Strict
from convscope.web.formats import Format
from convscope.web.serving.pool import Pool
from convscope.zoo.library import Library
from convscope.zoo.model import Model


def path_parameter(description: str, example: object) -> Any:
    return Path(description=description, openapi_examples={str(example): {"value": example}})


ModelId = Annotated[str, path_parameter("An id from the list of models.", "lenet")]
LayerName = Annotated[str, path_parameter("A layer's name in the model's description.", "conv1")]
Index = Annotated[int, path_parameter("Counted from 0.", 0)]


async def _no_query(query: Annotated[Strict, Query()]) -> None:
    """Refuses any query parameter."""


NO_QUERY = Depends(_no_query)


class RangeQuery(Strict):
    range: Range | None = Field(
        None, description="Normalise pictures to this range, and not to the model's own."
    )


class StepQuery(RangeQuery):
    step: int | None = Field(None, description="Use the snapshot after this many training steps.")


class FormatQuery(StepQuery):
    format: Format = "json"


class InputQuery(StepQuery):
    fit: Fit | None = Field(None, description="How to fit an uploaded picture; as in the JSON.")


class ProgressQuery(StepQuery):
    progress: bool = Field(
        False,
        description="Answer in lines of JSON: each has `progress`, from 0 to 1, until the last has "
        "the `result`, or the `detail` of a refusal.",
    )


class JobQuery(InputQuery, ProgressQuery):
    pass


def library_of(request: Request) -> Library:
    """Each kept step of a watched run has its own."""
    library: Library = request.scope.get("library") or request.app.state.library
    return library


async def find_model(request: Request, model_id: str) -> Model:
    """In the request's `range`, which the route's query has checked."""
    model, asked = await named_model(request, model_id), request.query_params.get("range")
    name = next((one for one in RANGES if one == asked), None)
    if not name:
        return model
    pool: Pool = request.app.state.pool
    return model.cached_in_range(name) or await pool.run(
        lambda: model.in_range(name), is_admitted=True
    )


async def named_model(request: Request, model_id: str) -> Model:
    library = library_of(request)
    pool: Pool = request.app.state.pool
    # A page that names a model must not be turned away.
    return library.if_loaded(model_id) or await pool.run(
        lambda: library.find(model_id), is_admitted=True
    )
