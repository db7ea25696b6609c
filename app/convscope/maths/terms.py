"""The terms behind one cell, as the playground and a network's units both give them."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Fields: TypeAlias = dict[str, Any]
Mode: TypeAlias = Literal["max", "average"]


def weighted(inputs: NDArray[Any], weight: NDArray[Any], bias: Any) -> Fields:
    products = inputs.astype(np.float64) * weight + 0.0  # Adding 0 turns -0 into 0.
    fields = {"inputs": inputs, "weight": weight, "bias": bias, "products": products}
    return fields | ({"channel_sums": products.sum(axis=(1, 2))} if inputs.ndim == 3 else {})


def pooled(inputs: NDArray[Any], mode: Mode) -> Fields:
    """NaN marks a cell that does not count."""
    if mode == "average":
        return {"inputs": inputs, "divisor": int(np.isfinite(inputs).sum())}
    winner = np.unravel_index(np.nanargmax(inputs), inputs.shape)
    return {"inputs": inputs, "winner": [int(index) for index in winner]}
