"""The sizes of picture that a module can take, where nothing says which it was made for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import torch
from torch import nn

from convscope.network.outputs import outputs_in
from convscope.zoo.custom.adapting import copied

USUAL_SIDES = (28, 32, 48, 64, 96, 128, 224)


def fitting_shapes(
    model: nn.Module, sizes: Sequence[tuple[int, int]] = ()
) -> Iterator[tuple[int, ...]]:
    """Of `sizes` (rows, columns), or else of the usual ones, in grey and in colour."""
    module = copied(model).cpu().float()
    module.eval()
    for size in sizes or [(side, side) for side in USUAL_SIDES]:
        for shape in ((1, *size), (3, *size)):
            batch = torch.zeros(1, *shape)
            if _takes(module, batch) or _takes(module, batch.flatten(1)):
                yield shape


def _takes(module: nn.Module, batch: torch.Tensor) -> bool:
    """With a wrong size, `view(-1, 400)` may make several rows of one input."""
    with suppress(Exception), torch.no_grad():  # A user's own code may fail in any way.
        made = next(iter(outputs_in(module(batch)).values()))
        return made.ndim < 2 or len(made) == 1
    return False
