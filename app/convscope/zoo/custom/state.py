"""A saved state dict under the model's own keys, whatever tools it has passed through."""

import re
import sys
from collections.abc import Set

from torch import Tensor

from convscope.errors import InvalidInput, listed, quoted

State = dict[str, Tensor]

# What torch.compile and DataParallel put into the keys of a model, or of one of its parts.
_WRAPPER = re.compile(r"(?<![^.])(?:_orig_mod|module)\.")
_PROFILER_COUNTS = ("total_ops", "total_params")


def matched(state: State, own: Set[str]) -> State:
    """Keys that match none of `own` are kept, for the caller to report."""
    if state.keys() == own:
        return state
    by_plain_key = {_WRAPPER.sub("", key): key for key in own}
    plain = {_WRAPPER.sub("", key): tensor for key, tensor in state.items()}
    plain = _within_holder(_unpruned(plain, by_plain_key.keys()), by_plain_key.keys())
    return {
        by_plain_key.get(key, key): tensor
        for key, tensor in plain.items()
        if key in by_plain_key or not key.endswith(_PROFILER_COUNTS)
    }


def _unpruned(state: State, own: Set[str]) -> State:
    """Pruning keeps a weight as `weight_orig` and `weight_mask`, and uses their product."""
    state = dict(state)
    for name in [key.removesuffix("_mask") for key in state if key.endswith("_mask")]:
        is_pruned_too = any(f".{name}_mask".endswith(f".{key}") for key in own)
        if f"{name}_orig" in state and not is_pruned_too:
            state[name] = state.pop(f"{name}_orig") * state.pop(f"{name}_mask")
    return state


def _within_holder(state: State, own: Set[str]) -> State:
    """The model's share, if it was saved as one part of a trainer, beside a loss or a metric."""
    if not own or state.keys() & own:
        return state
    first = f".{next(iter(own))}"
    prefixes = [key.removesuffix(first) + "." for key in state if key.endswith(first)]
    prefixes = [one for one in prefixes if all(one + key in state for key in own)] or prefixes
    if len(prefixes) > 1:
        raise InvalidInput(
            f"The checkpoint holds this model more than once, under {listed(map(quoted, prefixes))}"
            "; save the one that you want alone."
        )
    if not prefixes:
        return state
    if others := [quoted(key) for key in state if not key.startswith(prefixes[0])]:
        print(f"convscope: left out the checkpoint's {listed(others, 3)}.", file=sys.stderr)
    return {k.removeprefix(prefixes[0]): v for k, v in state.items() if k.startswith(prefixes[0])}
