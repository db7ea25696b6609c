"""What a guarded thread may not do, and how Python notices that it tries."""

import atexit
import errno
import os
import shutil
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial, wraps
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn
from unittest.mock import patch
from weakref import WeakKeyDictionary, finalize

from convscope.errors import quoted
from convscope.zoo.custom.scripts.imports import is_own

TRAINS, SAVES, STARTS = "trains", "saves", "starts a program"

# Python's audit events, each with the positions of the paths that it would change.
_WRITES = {
    **dict.fromkeys(("open", "os.mkdir", "os.truncate", "os.utime", "os.chmod", "os.chown"), (0,)),
    **dict.fromkeys(("os.rename", "os.link"), (0, 1)),
    **dict.fromkeys(("os.symlink", "_winapi.CopyFile2", "_winapi.CreateJunction"), (1,)),
}
_DELETES = ("os.remove", "os.rmdir", "shutil.rmtree")
_PROGRAMS = (
    *("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.startfile"),
    *("os.system", "subprocess.Popen", "webbrowser.open", "_winapi.CreateProcess"),
)
_NETWORK = ("socket.bind", "socket.connect", "socket.getaddrinfo")
_EVENTS = frozenset((*_WRITES, *_DELETES, *_PROGRAMS, *_NETWORK))
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

_TRAINERS = ("torch.autograd.backward", "torch.optim.Optimizer.zero_grad")
# These write from C++ or Rust, where the audit events do not reach.
_SAVERS = (
    "torch.serialization._open_zipfile_writer_file",
    "torch.jit.ScriptModule.save",
    "torch.jit.RecursiveScriptModule.save",
    "safetensors.torch.serialize_file",
)


class Stopped(BaseException):
    """A script's `except Exception` lets it through. `reason` ends a sentence about a line."""

    def __init__(self, reason: str = "", stack: traceback.StackSummary | None = None) -> None:
        self.reason, self.stack = reason, stack


@dataclass(frozen=True)
class Rules:
    writable: list[Path]
    may_connect: bool = True
    is_lenient: bool = False
    """Whether small writes are ignored, and not stopped."""
    ignored: set[Path] = field(default_factory=set)
    breaches: list[tuple[BaseException, Stopped]] = field(default_factory=list)
    """What was raised at each, which the code may have caught, and what it stands for."""

    def allows(self, path: Any) -> bool:
        if isinstance(path, int) or os.fsdecode(path) == os.devnull:
            return True
        given = Path(os.fsdecode(path))
        # A link is changed where it lies, and written through to where it leads.
        ends = (given.parent.resolve() / given.name, given.resolve())
        return all(any(map(end.is_relative_to, self.writable)) for end in ends)

    def refuse(self, reason: str) -> NoReturn:
        """As a read-only disk would, since libraries know how to do without their own files."""
        stop = Stopped(reason, traceback.extract_stack())
        error = stop if reason == TRAINS else OSError(errno.EROFS, f"Not allowed: it {reason}")
        self.breaches.append((error, stop))
        raise error


RULES: WeakKeyDictionary[threading.Thread, Rules] = WeakKeyDictionary()
"""Of each thread that is guarded."""


@contextmanager
def enforced() -> Iterator[None]:
    _install_audit_hook()
    checks: dict[str, Callable[..., None]] = {
        "multiprocessing.process.BaseProcess.start": lambda rules, *_: rules.refuse(STARTS),
        "threading.Thread.start": _check_thread,
    }
    checks |= dict.fromkeys(_TRAINERS, lambda rules, *_: rules.refuse(TRAINS))
    checks |= dict.fromkeys(_SAVERS, _check_saving)
    with ExitStack() as stack:
        for name, check in checks.items():
            stack.enter_context(patch(name, _checked(resolve_name(name), check)))
        stack.enter_context(patch("atexit.register", partial(_register, atexit.register)))
        stack.enter_context(patch("weakref.finalize.__init__", _detaching(finalize.__init__)))
        yield


def _checked(function: Callable[..., Any], check: Callable[..., None]) -> Callable[..., Any]:
    @wraps(function, updated=())
    def call(*arguments: Any, **keywords: Any) -> Any:
        if rules := RULES.get(threading.current_thread()):
            check(rules, *arguments, *keywords.values())
        return function(*arguments, **keywords)

    return call


def _check_saving(rules: Rules, *arguments: object) -> None:
    if not all(rules.allows(one) for one in arguments if isinstance(one, str | os.PathLike)):
        rules.refuse(SAVES)


def _check_thread(rules: Rules, thread: threading.Thread) -> None:
    """A script's own would outlive the guard. A library's, as for a download, inherits it."""
    if is_own(sys._getframe(2).f_code.co_filename):
        rules.refuse("starts a thread")
    RULES.setdefault(thread, rules)


def _register(register: Callable[..., Any], function: Any, /, *more: Any, **named: Any) -> Any:
    """What a script leaves for the exit would run after the guard has gone."""
    is_dropped = threading.current_thread() in RULES and is_own(sys._getframe(1).f_code.co_filename)
    return function if is_dropped else register(function, *more, **named)


def _detaching(start: Callable[..., None]) -> Callable[..., None]:
    def started(self: "finalize[Any, Any]", /, *arguments: Any, **keywords: Any) -> None:
        start(self, *arguments, **keywords)
        if threading.current_thread() in RULES and is_own(sys._getframe(1).f_code.co_filename):
            self.detach()

    return started


@cache
def _install_audit_hook() -> None:
    sys.addaudithook(_audit)  # Python has no way to remove one.


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (rules := RULES.get(threading.current_thread())):
        return
    if event in _PROGRAMS:
        rules.refuse(STARTS)
    elif event in _NETWORK and not rules.may_connect:
        rules.refuse("uses the network")
    elif event in _DELETES:
        # `rmtree` has its own event. It then names each file from within its folder.
        is_inner = event != "shutil.rmtree" and sys._getframe(1).f_globals is vars(shutil)
        if not (is_inner and arguments[1] != -1) and not rules.allows(arguments[0]):
            rules.refuse(f"deletes {quoted(os.fsdecode(arguments[0]))}")
    elif event in _WRITES and _would_write(event, arguments):
        for path in (arguments[place] for place in _WRITES[event]):
            if not rules.allows(path):
                rules.refuse(f"writes to {quoted(os.fsdecode(path))}")
    elif event == "open" and rules.ignored and Path(str(arguments[0])).absolute() in rules.ignored:
        rules.refuse(f"reads what it would have written to {quoted(arguments[0])}")


def _would_write(event: str, arguments: tuple[Any, ...]) -> bool:
    if event == "open":
        return bool(arguments[2] & _WRITING)
    return event != "os.mkdir" or not Path(os.fsdecode(arguments[0])).exists()
