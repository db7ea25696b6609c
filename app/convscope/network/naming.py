"""A name for each call of a forward pass, from the modules on the call stack."""

import inspect
import re
from collections import Counter
from collections.abc import Callable
from itertools import count
from typing import Any

import torch
from torch import nn

# The first layer's name, and words that NPZ and safetensors keep for themselves.
_RESERVED = {"input", "file", "allow_pickle", "__metadata__"}
_SAFE = re.compile(r"[\w-]+", re.ASCII)
_IN_PLACE_OR_REFLECTED = {
    side + name: name for side in "ir" for name in ("add", "sub", "mul", "div", "truediv", "pow")
}


def function_name(function: Callable[..., Any]) -> str:
    """The same name for `x + y`, `x.add_(y)` and `torch.add(x, y)`."""
    if function is torch.batch_norm:  # Its parameters come in another order than usual.
        return "torch_batch_norm"
    # A property such as `x.data` arrives as its getter.
    named = getattr(function, "__self__", None) if function.__name__ == "__get__" else function
    name: str = getattr(named, "__name__", "property").strip("_")
    return _IN_PLACE_OR_REFLECTED.get(name, name)


def is_reflected(function: Callable[..., Any]) -> bool:
    """Whether its two arguments come swapped, as they do for `1 - x`."""
    name = function.__name__.strip("_")
    return name.startswith("r") and name in _IN_PLACE_OR_REFLECTED


class Named(nn.Module):
    """A module that makes one layer, and says what that is called."""

    name: str
    group: tuple[str, ...]


def unique_names(wanted: list[str]) -> list[str]:
    """Safe in a URL, and all different. A name that is so already stays as it is."""
    safe = [re.sub(r"[^\w.-]+", "_", one, flags=re.ASCII).strip(".")[:200] for one in wanted]
    taken, kept = set(_RESERVED), set(safe) & set(wanted)
    for place, stem in enumerate(safe):
        numbered = (f"{stem}_{number}" for number in count(2))
        while safe[place] in taken or (safe[place] in kept and safe[place] != wanted[place]):
            safe[place] = next(numbered)
        taken.add(safe[place])
    return safe


class Namer:
    def __init__(self, module: nn.Module) -> None:
        self._root = module
        self._paths = {id(part): path for path, part in module.named_modules()}
        self._given = set(_RESERVED)
        self._uses: Counter[str] = Counter()

    def name(self, function: str, has_weights: bool) -> tuple[str, tuple[str, ...]]:
        """A URL-safe name for the call under way, and the path of the module that holds it.

        A plain module's first call takes the module's path; all other calls are numbered.
        """
        caller, path = self._caller()
        if isinstance(caller, Named) and caller.name not in self._given:
            self._given.add(caller.name)
            return caller.name, caller.group
        parts = tuple(path.split(".")) if path else ()
        is_leaf = bool(path) and next(caller.children(), None) is None
        # A convolution that reflects its edges pads first; the name is the convolution's.
        is_itself = is_leaf and (has_weights or not isinstance(caller, nn.Conv2d))
        is_itself = is_itself and bool(_SAFE.fullmatch(parts[-1]))
        safe = [part for part in parts if _SAFE.fullmatch(part)]
        stem = ".".join(safe if is_itself else [*safe, function])
        if stem.isdigit():  # In a sentence, a bare index would pass for a count.
            stem = function + stem
        name = stem
        self._uses[stem] += 1
        if not is_itself or stem in self._given:
            taken = self._given.union(self._paths.values())
            while (name := f"{stem}{'_' * is_itself}{self._uses[stem]}") in taken:
                self._uses[stem] += 1
        self._given.add(name)
        return name, parts[:-1] if is_leaf else parts

    def inner_name(self, stem: str) -> tuple[str, tuple[str, ...]]:
        """For a step within a fused function, which leaves the module's own name to the result."""
        _module, path = self._caller()
        parts = tuple(path.split(".")) if path else ()
        stem = ".".join([*filter(_SAFE.fullmatch, parts), stem])
        taken = self._given.union(self._paths.values())
        name = next(f"{stem}{i}" for i in count(1) if f"{stem}{i}" not in taken)
        self._given.add(name)
        return name, parts

    def _caller(self) -> tuple[nn.Module, str]:
        """The innermost of the network's modules on the call stack, and its path."""
        frame = inspect.currentframe()
        while frame is not None:
            owner = frame.f_locals.get("self")
            if isinstance(owner, nn.Module) and id(owner) in self._paths:
                return owner, self._paths[id(owner)]
            frame = frame.f_back
        return self._root, ""
