"""One array of a figure, and how it is to be drawn. Making one does not import matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass

from convscope.arrays import Floats

MOST_NAMED = 16
"""A list of up to this many values has a cell and a name for each."""


@dataclass(frozen=True)
class Panel:
    title: str
    values: Floats
    """A vector, a matrix, a stack of maps, or a stack of filters with one kernel per channel."""

    signed: bool = True
    least_limit: float = 0.0
    """The colour scale reaches at least this far, so that noise is not stretched."""

    labels: Sequence[str] = ()
    """A name for each place on the first axis; by default, its index."""

    note: str = ""
    """What the values are; by default, their shape."""

    numbers: bool = False
    """Whether small maps are drawn large enough to have their values written in."""

    colour: bool = False
    """Whether a stack of filters reads red, green and blue, and is drawn so."""

    grey: bool = False
    """Whether it is drawn from black to white, as an input is."""

    scales_maps: bool = False
    """Whether each of a stack of maps has a scale of its own, which its label states."""

    may_have_outliers: bool = False
    """Whether a few maps far beyond the others, and `least_limit`, are left off the scale."""
