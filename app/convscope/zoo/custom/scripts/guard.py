"""Running a user's code so that it cannot write, delete, start a program or train.

This protects a student's files from their own script. It is no defence against hostile code.
"""

import atexit
import ctypes
import gc
import os
import shutil
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from unittest.mock import patch

import torch
from huggingface_hub import constants
from torch import Tensor, nn

from convscope.errors import listed, quoted
from convscope.zoo.custom.scripts import landlock
from convscope.zoo.custom.scripts.ignoring import ignoring_small_writes
from convscope.zoo.custom.scripts.imports import is_own
from convscope.zoo.custom.scripts.rules import RULES, Rules, Stopped, enforced

Result = TypeVar("Result")

PATIENCE_SECONDS = 5
# Locks and shared memory are files in the second.
_DEVICES = (Path(os.devnull), Path("/dev/shm"))


def guarded(work: Callable[[], Result]) -> Result:
    """On a thread of its own, since Landlock cannot be lifted. A breach raises `Stopped`."""

    def restricted() -> Result:
        landlock.restrict_thread([*rules.writable, *filter(Path.exists, _DEVICES)])
        with attempt():
            return work()

    with (
        _scratch_folder() as scratch,
        patch.object(sys, "dont_write_bytecode", True),
        patch("signal.signal"),  # Only the main thread may call it.
        patch("threading.excepthook"),  # A library's own thread may be stopped too.
        enforced(),
        ignoring_small_writes(),
    ):
        rules = Rules([scratch, *_download_caches()])
        thread, outcome = _started(restricted, rules)
        try:
            while not wait([outcome], 0.2).done:  # On Windows, Ctrl+C cannot interrupt a wait.
                pass
        finally:
            _end(thread, outcome)
        if names := sorted(quoted(path.name) for path in rules.ignored):
            print(f"convscope: nothing was written to {listed(names, 3)}.", file=sys.stderr)
        return outcome.result()


def leniently(work: Callable[[], Result]) -> Result:
    """Within `guarded`: the model needs it, so its small writes are ignored."""
    thread = threading.current_thread()
    rules, RULES[thread] = RULES[thread], replace(RULES[thread], is_lenient=True)
    try:
        return work()
    finally:
        RULES[thread] = rules


def briefly(work: Callable[[], Result]) -> Result:
    """Within `guarded`: it may not use the network either, nor take long."""
    # Python cannot raise out of the code that a collection runs.
    with _without_collection():
        rules = replace(RULES[threading.current_thread()], may_connect=False, is_lenient=False)
        thread, outcome = _started(work, rules)
        while not wait([outcome], PATIENCE_SECONDS).done:
            if not _is_importing(thread):
                _end(thread, outcome)
                raise Stopped(f"takes more than {PATIENCE_SECONDS} seconds")
    return outcome.result()


@contextmanager
def attempt() -> Iterator[None]:
    """Raises `Stopped` after a breach, unless a library got over it. Batch norms are put back."""
    breaches = RULES[threading.current_thread()].breaches
    start, errors = len(breaches), []
    with _restoring_buffers():
        try:
            yield
        except BaseException as error:
            errors = list(_chain(error))
            raise
        finally:
            own, breaches[start:] = breaches[start:], []
            for raised, stop in own:
                frames = traceback.walk_tb(raised.__traceback__)
                if raised in errors or any(is_own(one.f_code.co_filename) for one, _ in frames):
                    if not any(is_own(one.filename) for one in stop.stack or ()):
                        stop.stack = traceback.extract_tb(raised.__traceback__)  # Another thread's.
                    raise stop from None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """What is put there stays until the exit, since the model or a library may still need it."""
    folder = tempfile.mkdtemp(prefix="convscope-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    # `patch.dict` would empty the environment for a moment, while a server may start a worker.
    usual = os.environ.get("TMPDIR")
    os.environ["TMPDIR"] = folder
    try:
        with patch.object(tempfile, "tempdir", folder):
            yield Path(folder).resolve()
    finally:
        os.environ.pop("TMPDIR", None)
        os.environ.update({} if usual is None else {"TMPDIR": usual})
        with suppress(OSError):
            Path(folder).rmdir()


def _download_caches() -> Iterator[Path]:
    modules = Path(constants.HF_HOME, "modules")
    for name in (torch.hub.get_dir(), constants.HF_HUB_CACHE, constants.HF_XET_CACHE, modules):
        folder = Path(name).resolve()
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if not Path.cwd().is_relative_to(folder):
                yield folder


def _started(work: Callable[[], Result], rules: Rules) -> tuple[threading.Thread, Future[Result]]:
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            if not outcome.done():
                outcome.set_exception(error)

    thread = threading.Thread(target=run, name="convscope-guard", daemon=True)
    RULES[thread] = rules
    thread.start()
    return thread, outcome


def _end(thread: threading.Thread, outcome: Future[Result]) -> None:
    """A thread that waits in C code is left behind, and ends as soon as it wakes."""
    for _try in range(3):
        if not outcome.done():
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(Stopped))
            thread.join(0.3)


def _is_importing(thread: threading.Thread) -> bool:
    """A library is left to finish its import, since half of one may never import again."""
    frame = sys._current_frames().get(thread.ident or 0)
    running = (one.f_code for one, _line in traceback.walk_stack(frame)) if frame else ()
    files = [code.co_filename for code in running if code.co_name == "<module>"]
    return bool(files) and not is_own(files[0])


@contextmanager
def _without_collection() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _restoring_buffers() -> Iterator[None]:
    earlier: dict[Tensor, Tensor] = {}

    def remember(module: nn.Module, _inputs: object) -> None:
        for buffer in module.buffers(recurse=False) if module.training else ():
            if buffer not in earlier and not nn.parameter.is_lazy(buffer):
                earlier[buffer] = buffer.clone()

    with nn.modules.module.register_module_forward_pre_hook(remember):
        try:
            yield
        except BaseException:
            for buffer, values in earlier.items():
                buffer.data.copy_(values)
            raise
