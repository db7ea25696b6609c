"""Moving an input, testing on the samples, and what training runs recorded."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope import limits
from convscope.errors import NotFound, listed, quoted
from convscope.experiments import moves, records
from convscope.experiments.accuracy import Accuracy, accuracy_of, scored
from convscope.jobs import Job
from convscope.network.selection import entries_of
from convscope.web import formats
from convscope.web.inputs import read_document, read_input
from convscope.web.openapi import TAKES_INPUT, WITH_PROGRESS, takes
from convscope.web.parameters import (
    NO_QUERY,
    InputQuery,
    JobQuery,
    ModelId,
    ProgressQuery,
    find_model,
    path_parameter,
)
from convscope.web.schemas.experiments import Moved, Shifts, Trial
from convscope.web.serving.pool import in_pool
from convscope.web.serving.progress import answer_with_progress
from convscope.zoo.card import Card
from convscope.zoo.stored import StoredModel

router = APIRouter(tags=["Experiments"])


class MovedQuery(InputQuery):
    layers: list[str] = Field([], description="Only these layers, such as `relu1,pool1`.")


class ShiftsQuery(JobQuery):
    target: str | None = Field(
        None, description="A class's index or name; by default, the answer before any transform."
    )
    reach: int = Field(7, ge=0, le=64, description="How many steps to try to each side.")
    stride: int = Field(1, ge=1, le=1000, description="Input pixels in a step.")


class AccuracyQuery(ProgressQuery):
    each: int | None = Field(None, ge=0, description="List only so many mistakes of each kind.")


@router.post("/models/{model}/moved", response_model=Moved, openapi_extra=TAKES_INPUT)
async def moved(
    request: Request, model: ModelId, query: Annotated[MovedQuery, Query()]
) -> Response:
    """How far the input's `transform` changes each layer, and whether its maps move along."""
    found = await find_model(request, model)
    usual = found.network(query.step)
    names = [usual.layer(name).name for name in entries_of(query.layers)] or list(usual.layers)
    given = await read_input(request, found, query)

    def reply() -> Response:
        old, new = (found.read(one, given.network, names) for one in (given.still, given.fitted))
        layers = moves.compare(given.network, old.values, new.values, given.transform)
        return formats.as_json(
            {"before": old.prediction, "prediction": new.prediction, "layers": layers}
        )

    return await in_pool(request, reply, heavy=found.is_heavy)


@router.post(
    "/models/{model}/shifts",
    response_model=Shifts,
    responses=WITH_PROGRESS,
    openapi_extra=TAKES_INPUT,
)
async def shifts(
    request: Request, model: ModelId, query: Annotated[ShiftsQuery, Query()]
) -> Response:
    """What the model reads at every shift, in place of the `dx` and `dy` of `transform`."""
    found = await find_model(request, model)
    offsets = [query.stride * step for step in range(-query.reach, query.reach + 1)]
    given = await read_input(request, found, query)

    def job() -> Job[object]:
        prediction = found.read(given.still, given.network, names=()).prediction
        target = found.target(query.target, prediction)
        shares = yield from moves.over_shifts(
            given.network, found.input_spec, given.still.tensor, given.transform, offsets
        )
        return {
            "prediction": prediction,
            "target": target,
            "offsets": offsets,
            "probabilities": shares[..., target],
            "indices": shares.argmax(axis=2),
        }

    return await answer_with_progress(request, job(), query.progress)


@router.post(
    "/models/{model}/accuracy",
    response_model=Accuracy,
    responses=WITH_PROGRESS,
    openapi_extra=takes(Trial, edits=[{"layer": "conv1", "filter": 2, "off": True}]),
)
async def accuracy(
    request: Request, model: ModelId, query: Annotated[AccuracyQuery, Query()]
) -> Response:
    """The model's accuracy on its data, or else on the sample digits, with `edits`."""
    found = await find_model(request, model)
    found.network(query.step)
    body = await read_document(request, Trial, limits.BODY_BYTES, limits.JSON_VALUES)

    def job() -> Job[object]:
        data, survey = yield from scored(found, query.step, body.then(lambda trial: trial.edits))
        return accuracy_of(data, survey, query.each)

    return await answer_with_progress(request, job(), query.progress)


@router.get("/models/{model}/card", response_model_exclude_none=True, dependencies=[NO_QUERY])
async def model_card(request: Request, model: ModelId) -> Card:
    """The model's recipe, its data, and the loss and accuracy at each snapshot."""
    found = await find_model(request, model)
    if not isinstance(found, StoredModel):
        raise NotFound(f"Model {found.id} was not trained by convscope, so it has no card.")
    return found.card


@router.get("/studies/{study}", dependencies=[NO_QUERY])
async def recorded_study(
    study: Annotated[str, path_parameter("`shifts`, `depth` or `scarcity`.", "depth")],
) -> records.Record:
    """The runs that `convscope study` recorded."""
    if study not in records.READERS:
        raise NotFound(f"There is no study {quoted(study)}; use one of {listed(records.READERS)}.")
    return records.READERS[study]()
