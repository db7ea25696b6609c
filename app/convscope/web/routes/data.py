"""A model on all of its samples: a user's data, or else the built-in digits or photos."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from convscope.experiments import comparison, gallery, health
from convscope.experiments.diagnosis import diagnosis
from convscope.experiments.survey import data_of, surveyed
from convscope.jobs import Job
from convscope.web.languages import catalogue_for
from convscope.web.openapi import WITH_PROGRESS
from convscope.web.parameters import (
    NO_QUERY,
    LayerName,
    ModelId,
    ProgressQuery,
    RangeQuery,
    find_model,
)
from convscope.web.schemas.data import ChannelHealth, Run, SurveySummary
from convscope.web.serving.progress import answer_with_progress
from convscope.wording import translated

router = APIRouter(prefix="/models/{model}", tags=["All the samples"], responses=WITH_PROGRESS)

MOST_SKIPPED = 100


class GalleryQuery(ProgressQuery):
    label: str | None = Field(None, description="Only this true class, by index or name.")
    read: str | None = Field(None, description="Only those that were read as this class.")
    sample: str | None = Field(None, description="Only this picture of a user's data.")
    offset: int = Field(0, ge=0)
    limit: int = Field(60, ge=1, le=1000)


class HistoryQuery(RangeQuery):
    progress: bool = ProgressQuery.model_fields["progress"]  # type: ignore[assignment]


class ComparisonQuery(ProgressQuery):
    base: int = Field(description="The step to compare with.", json_schema_extra={"example": 0})
    limit: int = Field(24, ge=0, le=1000, description="How many pictures of each kind to list.")


@router.get("/survey", response_model=SurveySummary)
async def survey_summary(
    request: Request, model: ModelId, query: Annotated[ProgressQuery, Query()]
) -> Response:
    """What one pass over the samples found. It answers once that pass has ended."""
    found, gettext = await find_model(request, model), catalogue_for(request).gettext
    network = found.network(query.step)

    def job() -> Job[object]:
        survey = yield from surveyed(found, query.step)
        said, data = (yield from diagnosis(found, query.step, survey)), data_of(found)
        notes = (*said.notes, *data.notes, data.range_note)
        return {
            "total": int(survey.is_readable.sum()),
            "correct": int(survey.is_right.sum()) if data.has_labels else None,
            "findings": [translated(words, gettext) for words in said.findings],
            "notes": [translated(words, gettext) for words in notes if words],
            "filters": health.filter_health(survey, network),
            "skipped_count": len(survey.skipped),
            "skipped": [
                {"name": one.name, "reason": translated(one.reason, gettext)}
                for one in survey.skipped[:MOST_SKIPPED]
            ],
            "projection": gallery.projection(data, survey),
        }

    return await answer_with_progress(request, job(), query.progress)


@router.get("/gallery", response_model=gallery.Gallery)
async def list_pictures(
    request: Request, model: ModelId, query: Annotated[GalleryQuery, Query()]
) -> Response:
    """The samples with their answers. The most confident mistakes come first."""
    found = await find_model(request, model)
    label, read = (
        None if text is None else found.class_index(text, name)
        for name, text in (("label", query.label), ("read", query.read))
    )

    def job() -> Job[object]:
        survey = yield from surveyed(found, query.step)
        chosen = survey.having(label, read)
        if query.sample is not None:
            index = found.data.index_of(query.sample) if found.data else None
            chosen &= np.arange(len(chosen)) == (-1 if index is None else index)
        part = slice(query.offset, query.offset + query.limit)
        return gallery.gallery(data_of(found), survey, chosen, part)

    return await answer_with_progress(request, job(), query.progress)


@router.get("/layers/{layer}/health", response_model=ChannelHealth)
async def layer_health(
    request: Request, model: ModelId, layer: LayerName, query: Annotated[ProgressQuery, Query()]
) -> Response:
    """Which channels never fire on the samples, how often the others do, and for which classes."""
    found = await find_model(request, model)
    network = found.network(query.step)
    own = network.layer(layer)

    def job() -> Job[object]:
        return health.layer_health((yield from surveyed(found, query.step)), network, own)

    return await answer_with_progress(request, job(), query.progress)


@router.get("/run", dependencies=[NO_QUERY])
async def training_run(request: Request, model: ModelId) -> Run:
    """The checkpoints that training has saved so far. Ask again to see them grow."""
    found = await find_model(request, model)
    files = [found.step_names.get(step, "") for step in found.steps]
    return Run(steps=found.steps, files=files, own_step=found.own_step, left_out=[*found.left_out])


@router.get("/history", response_model=comparison.History)
async def training_history(
    request: Request, model: ModelId, query: Annotated[HistoryQuery, Query()]
) -> Response:
    """The loss and accuracy on the samples, at each of the model's `steps`."""
    found = await find_model(request, model)
    return await answer_with_progress(request, comparison.history(found), query.progress)


@router.get("/comparison", response_model=comparison.Comparison)
async def compare_steps(
    request: Request, model: ModelId, query: Annotated[ComparisonQuery, Query()]
) -> Response:
    """From `base` to `step`: how far each filter moved, and which samples were won or lost."""
    found = await find_model(request, model)
    job = comparison.comparison(found, query.base, query.step, query.limit)
    return await answer_with_progress(request, job, query.progress)
