"""From values to colours, on the pages' own scales, and the numbers at a legend's ends."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from convscope.arrays import Floats
from convscope.pictures.colours import limit_of
from convscope.pictures.outliers import peak_of_maps


@dataclass(frozen=True)
class Scale:
    limit: float
    signed: bool = True
    look: Literal["diverging", "grey", "overlay"] = "diverging"
    """Grey runs from black at 0 to white. An overlay is clear at 0."""

    @classmethod
    def of_maps(cls, maps: Floats, signed: bool, least: float = 0.0) -> Self:
        """A few maps far beyond the others, and `least`, are left off the scale."""
        peak = peak_of_maps(maps, least or None)
        return cls(limit_of(np.array(peak), least), signed or bool((maps < 0).any()))

    @property
    def low(self) -> float:
        return -self.limit if self.signed else 0.0

    def ends(self, values: Floats | None = None) -> tuple[str, str]:
        """A legend's labels, which say if `values` lie beyond them."""
        low, high = two_figures(self.low), two_figures(self.limit)
        if values is None:
            return low, high
        beyond = self.limit * 1.001  # A limit is rounded.
        is_under, is_over = bool((values < -beyond).any()), bool((values > beyond).any())
        return "≤ " * is_under + low, "≥ " * is_over + high


def two_figures(value: float) -> str:
    """As the pages' legends write it."""
    if value and not 5e-4 <= abs(value) < 1e5:
        digits, exponent = f"{value:.1e}".split("e")
        return f"{digits.removesuffix('.0')}e{int(exponent)}".replace("-", "−")
    return f"{float(f'{value:.2g}'):,g}".replace("-", "−")


def percent(share: float) -> str:
    """Only certainty is 100%, and only impossibility 0%."""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")
