"""Switching a filter off, or giving it other weights, for one request alone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from convscope import limits
from convscope.errors import InvalidInput
from convscope.maths.arguments import as_array, dimensions
from convscope.network.capture import Network
from convscope.network.edit_form import Edit
from convscope.network.working import require_filter
from convscope.wording import _


def edited(network: Network, edits: Sequence[Edit]) -> Network:
    """A network that shares all else with `network`, which stays as it is."""
    copies: dict[int, Tensor] = {}
    seen = set()
    for place, edit in enumerate(edits):
        where = f"edits[{place}]"
        own = require_filter(network, network.layer(edit.layer), edit.filter)
        if (edit.layer, edit.filter) in seen:
            raise InvalidInput(f"{where}: filter {edit.filter} of {edit.layer} is edited twice.")
        seen.add((edit.layer, edit.filter))
        layer = network.layers[edit.layer]
        if edit.bias is not None and layer.bias is None:
            raise InvalidInput(f"{where}: layer {edit.layer} has no bias.")
        weight = None if edit.weight is None else _weight(edit.weight, own.weight.shape, where)
        for original, value in ((layer.weight, weight), (layer.bias, edit.bias)):
            if original is None or (value is None and not edit.off):
                continue
            if not isinstance(original, nn.Parameter):
                raise InvalidInput(
                    _(
                        "Layer %(name)s works its weights out anew at each call, "
                        "so they cannot be edited.",
                        name=edit.layer,
                    )
                )
            if id(original) not in copies:
                copies[id(original)] = original.detach().clone()
            copies[id(original)][edit.filter] = 0 if value is None else value
    return network.with_substitutes(copies) if copies else network


def _weight(given: list[Any], shape: tuple[int, ...], where: str) -> Tensor:
    """A filter with one input channel may leave that axis out."""
    wanted = f"{where}.weight: this filter takes {dimensions(shape)} numbers"
    array = as_array(f"{where}.weight", given)
    if shape not in (array.shape, (1, *array.shape)):
        raise InvalidInput(f"{wanted}, not {dimensions(array.shape)}.")
    if np.abs(array).max() > limits.TENSOR_VALUE:
        raise InvalidInput(f"{wanted}, each within ±{limits.TENSOR_VALUE:,.0f}.")
    return torch.from_numpy(array.astype(np.float32).reshape(shape))
