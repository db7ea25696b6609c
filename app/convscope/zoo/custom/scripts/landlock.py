"""Linux's Landlock, which stops the writes of C code too. See landlock(7) for the numbers."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_NO_NEW_PRIVILEGES = 38

_EXECUTE, _WRITE_FILE, _TRUNCATE = 1 << 0, 1 << 1, 1 << 14
_MAKE_AND_REMOVE = sum(1 << bit for bit in range(4, 13))
_MOVE = 1 << 13


def version() -> int:
    """0 where there is no Landlock."""
    return max(0, _call(_CREATE_RULESET, None, 0, _ASK_VERSION)) if sys.platform == "linux" else 0


def restrict_thread(writable: Iterable[Path]) -> None:
    """For good: this thread and those that it starts write only there, and run no program."""
    if sys.platform != "linux" or (known := version()) < 2:
        return  # The first version forbids every move between folders, and downloads make those.
    of_files = _WRITE_FILE | (_TRUNCATE if known >= 3 else 0)
    of_folders = of_files | _MAKE_AND_REMOVE | _MOVE
    rules = _checked(_call(_CREATE_RULESET, struct.pack("=Q", of_folders | _EXECUTE), 8, 0))
    try:
        for path in writable:
            opened = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", of_folders if path.is_dir() else of_files, opened)
            _checked(_call(_ADD_RULE, rules, _PATH_BENEATH, rule, 0))
            os.close(opened)
        ctypes.CDLL(None).prctl(*map(ctypes.c_long, (_NO_NEW_PRIVILEGES, 1, 0, 0, 0)))
        _checked(_call(_RESTRICT_SELF, rules, 0))
    finally:
        os.close(rules)


def _call(*arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(one) if isinstance(one, int) else one for one in arguments]
    return int(ctypes.CDLL(None, use_errno=True).syscall(*words))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result
