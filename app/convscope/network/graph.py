"""The record of a layer. Every view, route and export is derived from a graph of these."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.maths.window import Cells, Pair, Window

Shape: TypeAlias = tuple[int, ...]
Unit: TypeAlias = tuple[int, ...]
"""An index for each axis of a layer."""
Axes: TypeAlias = tuple[Literal["channel", "row", "column", "index", "token"], ...]
Graph: TypeAlias = Mapping[str, "Layer"]
"""By name, in execution order."""

MAPS: Axes = ("channel", "row", "column")
VECTOR: Axes = ("index",)


class Described(BaseModel):
    """The API's description takes its text from the docstrings of the fields."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Reach(Described):
    """The indices that a unit reads on one axis of a source. With no field set, all of them."""

    axis: int | None = None
    """The unit's index i on this axis of its own decides."""
    offset: int | None = None
    """Without `taps`, it reads i + `offset`, if the source has that index."""
    taps: list[list[int]] | None = None
    """It reads `taps[i // every % len(taps)]`. An index that the source lacks is padding."""
    every: int | None = None
    """By default 1."""

    def indices(self, own: list[list[int]], size: int) -> list[int]:
        """For all the units at `own`, which has a list for each axis."""
        if self.axis is None:
            return list(range(size))
        if self.taps is None:
            moved = (i + (self.offset or 0) for i in own[self.axis])
            return [i for i in moved if 0 <= i < size]
        rows = {i // (self.every or 1) % len(self.taps) for i in own[self.axis]}
        return sorted({tap for row in rows for tap in self.taps[row]})


class Tokens(Described):
    """An axis that counts the patches of the picture, row by row."""

    axis: int
    first: int
    """The index of the first patch. Any index outside the grid is a class token."""
    rows: int
    columns: int


@dataclass(frozen=True)
class Weights:
    """A layer's weights in PyTorch's axis order, or one filter's share of them."""

    weight: Floats
    bias: Floats | None


class Layer(Described):
    """One call of one operation. Each kind is a subclass, with a module in `ops`."""

    name: str
    kind: str
    sources: tuple[str, ...]
    """The layers that it reads."""
    group: tuple[str, ...]
    """The path of the module that holds it."""
    shape: Shape
    """Channels first, without a batch axis."""
    axes: Axes
    """What each axis of `shape` counts."""
    tokens: list[Tokens] | None = None
    """Its axes of tokens. Attention has two: the queries, and then the keys."""
    parameters: int
    multiply_adds: int | None = None
    """For a convolution, a dense layer or a product of matrices."""
    dense_parameters: int | None = None
    """What a dense layer with the same inputs and outputs would have."""
    signed: bool
    """Whether it can be negative."""
    cellwise: bool
    """Whether a unit reads only the same cell of each source."""
    reads: list[list[Reach]]
    """For each source, and each axis of that source: where a unit reads it."""
    receptive_field: Pair | None = None
    """For maps: the rows and columns of the input that one unit sees."""
    weight_shape: Shape | None = None
    """For a layer with weights."""
    function: str | None = None
    """Torch's name, if `kind` does not say it."""
    fixed_scale: bool | None = None
    """True of pixels and probabilities, whose colour scale always reaches 1."""

    # These are for the server alone.
    field: Window | None = Field(None, exclude=True)
    """The receptive field, with its place on the input."""
    source_shapes: tuple[Shape, ...] = Field((), exclude=True)
    depth: int = Field(0, exclude=True)
    """The length of its longest path from the input."""
    weight: Any = Field(None, exclude=True)
    """The module's own tensor, as `bias` is."""
    bias: Any = Field(None, exclude=True)

    Terms: ClassVar[type[Described]] = Described
    """The fields that its working has, besides those of every kind."""

    @property
    def has_maps(self) -> bool:
        """Maps of one cell each count as a vector."""
        return self.axes == MAPS and self.shape[1:] != (1, 1)

    @property
    def needs(self) -> tuple[str, ...]:
        """The layers whose values its working takes."""
        return self.sources

    def on_grid(self, values: np.ndarray) -> np.ndarray:
        """Tokens as maps: one for each combination of the other axes, without class tokens."""
        if not self.tokens:
            return values
        own = self.tokens[-1]
        patches = np.moveaxis(values, own.axis, -1)[..., own.first :][..., : own.rows * own.columns]
        return patches.reshape(-1, own.rows, own.columns)

    def off_grid(self, channel: int, cell: int) -> Unit:
        """The unit at a cell of one of the maps that `on_grid` gives."""
        if not self.tokens:
            return (channel, *map(int, np.unravel_index(cell, self.shape[1:])))
        axis, first = self.tokens[-1].axis, self.tokens[-1].first
        others = self.shape[:axis] + self.shape[axis + 1 :]
        rest = [int(index) for index in np.unravel_index(channel, others)]
        return (*rest[:axis], first + cell, *rest[axis:])

    @property
    def channels(self) -> int:
        """How many maps `on_grid` gives, or else the length of the first axis."""
        if self.tokens:
            return math.prod(self.shape) // self.shape[self.tokens[-1].axis]
        return self.shape[0]

    @property
    def reads_logits(self) -> bool:
        """Whether its source holds the logits, if it ends a network."""
        return False

    def unflattened(self, graph: Graph, values: Floats) -> Floats:
        """A number for each of its units, as maps if that is how the units were made."""
        return values.reshape(self.shape if self.has_maps else -1)

    def step_back(self, indices: list[list[int]]) -> list[Cells]:
        """What the units at `indices` read. A source that they do not read is left out."""
        found = [
            Cells(name, [reach.indices(indices, n) for reach, n in zip(axes, shape, strict=True)])
            for name, axes, shape in zip(self.sources, self.reads, self.source_shapes, strict=True)
        ]
        return [cells for cells in found if all(cells.indices)]

    def cells_read(self, unit: Unit) -> list[Cells]:
        return self.step_back([[index] for index in unit])

    def inputs(self, unit: Unit, values: Mapping[str, Floats]) -> Floats:
        """The numbers that a unit read: by default in one row, source after source."""
        parts = [values[one.layer][np.ix_(*one.indices)] for one in self.cells_read(unit)]
        return np.array([x for part in parts for x in part.ravel()], np.float32)

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        """Its `Terms`: the steps from a unit's inputs to its value. `weights` are the layer's."""
        return {}

    def background(self, unit: Unit, values: Mapping[str, Floats], graph: Graph) -> Fields:
        """Those of its `Terms` that come from other layers than its sources."""
        return {}
