"""Window geometry: which inputs a cell reads, and how far back a unit sees.

Every pair is (rows, columns).
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

Pair: TypeAlias = tuple[int, int]


def _pair(values: Iterable[int]) -> Pair:
    rows, columns = values
    return rows, columns


@dataclass(frozen=True)
class Window:
    """A window that slides over a map. `padding` counts the cells added above and to the left."""

    size: Pair = (1, 1)
    stride: Pair = (1, 1)
    padding: Pair = (0, 0)
    dilation: Pair = (1, 1)

    @property
    def span(self) -> Pair:
        """The cells from the window's first tap to its last, the gaps of dilation included."""
        return _pair((k - 1) * d + 1 for k, d in zip(self.size, self.dilation, strict=True))

    def then(self, later: Window) -> Window:
        """The one window on this one's input that covers all that `later` reads of its output.

        Folded from the input to a layer, this is the layer's receptive field.
        """
        axes = (0, 1)
        return Window(
            size=_pair(self.span[i] + (later.span[i] - 1) * self.stride[i] for i in axes),
            stride=_pair(self.stride[i] * later.stride[i] for i in axes),
            padding=_pair(self.padding[i] + later.padding[i] * self.stride[i] for i in axes),
        )

    def joined(self, other: Window) -> Window:
        """The smallest window that covers both, where two branches of equal stride meet."""
        axes = (0, 1)
        before = _pair(max(self.padding[i], other.padding[i]) for i in axes)
        after = [max(w.span[i] - w.padding[i] for w in (self, other)) for i in axes]
        return Window(_pair(before[i] + after[i] for i in axes), self.stride, before)
