"""Small writes that come to nothing, where stopping them would cost the model.

A configuration often makes its output folder, or opens a log, on the way to the model's sizes.
"""

import logging
import os
import pathlib
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from torch import nn

from convscope.errors import quoted
from convscope.zoo.custom.scripts.imports import is_own
from convscope.zoo.custom.scripts.rules import RULES, Rules

_PASSING_ON = (__name__, os.__name__, logging.__name__, pathlib.__name__)


@contextmanager
def ignoring_small_writes() -> Iterator[None]:
    """Where the rules are lenient, no folder is made, text goes nowhere, and no shell runs."""
    mkdir, open_, system = os.mkdir, open, os.system

    def make(path: Any, *more: Any, **named: Any) -> None:
        if pathlib.Path(os.fsdecode(path)).exists() or not _is_ignored(path):
            mkdir(path, *more, **named)

    def opened(file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
        is_text = mode.replace("t", "") in ("w", "a")
        return open_(os.devnull if is_text and _is_ignored(file) else file, mode, *more, **named)

    def run(command: Any) -> int:
        if not _lenient_rules():
            return system(command)
        print(f"convscope: did not run {quoted(command)}.", file=sys.stderr)
        return 0

    with (
        patch.multiple(os, mkdir=make, system=run),
        patch("builtins.open", opened),
        patch("io.open", opened),
    ):
        yield


def _is_ignored(path: Any) -> bool:
    if not (rules := _lenient_rules()) or rules.allows(path):
        return False
    rules.ignored.add(pathlib.Path(os.fsdecode(path)).absolute())
    return True


def _lenient_rules() -> Rules | None:
    """Only for the user's own code, and not while that builds or runs a module."""
    rules = RULES.get(threading.current_thread())
    if not rules or not rules.is_lenient:
        return None
    frames = [frame for frame, _line in traceback.walk_stack(sys._getframe())]
    others = (
        f for f in frames if str(f.f_globals.get("__name__")).split("._")[0] not in _PASSING_ON
    )
    methods = (frame for frame in frames if frame.f_code.co_name in ("__init__", "forward"))
    is_models = any(isinstance(frame.f_locals.get("self"), nn.Module) for frame in methods)
    return rules if is_own(next(others).f_code.co_filename) and not is_models else None
