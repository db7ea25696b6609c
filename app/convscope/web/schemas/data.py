"""The replies about a model on all of its samples."""

from pydantic import BaseModel, Field

from convscope.experiments.gallery import Point
from convscope.experiments.health import FilterHealth
from convscope.zoo.data.base import Skipped


class ChannelHealth(BaseModel):
    dead: list[int] = Field(description="The channels that are never positive.")
    active_share: list[float] = Field(description="For each channel: its share of positive values.")
    near_zero: list[int] = Field(description="The filters under 1% of the layer's strongest.")
    favourites: list[list[int]] = Field(description="For each channel: up to three classes.")


class Run(BaseModel):
    steps: list[int] = Field(description="Those that `step` can name now.")
    files: list[str] = Field(description="For each step, the name of its file.")
    own_step: int | None = Field(description="The step that a request without one gets, if any.")
    left_out: list[str] = Field(description="The files that are no steps.")


class SurveySummary(BaseModel):
    total: int = Field(description="The samples that could be read.")
    correct: int | None = Field(description="Null if they have no labels.")
    findings: list[str] = Field(description="What looks wrong, in sentences.")
    notes: list[str] = Field(description="How the data is read, and what else is no fault.")
    filters: list[FilterHealth]
    skipped_count: int
    skipped: list[Skipped] = Field(description="The first 100.")
    projection: list[Point] = Field(description="Up to 600 samples, from all over the data.")
