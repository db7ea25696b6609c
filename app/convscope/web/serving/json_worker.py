"""A second process that parses long JSON. On a thread, that would stall every drawing."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import cache
from typing import TypeVar

import loky
from loky.process_executor import ShutdownExecutorError

from convscope.errors import Busy
from convscope.web.serving.orphans import end_with
from convscope.wording import _

Result = TypeVar("Result")

IDLE_SECONDS = 60
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def run_in_worker(work: Callable[[], Result]) -> Result:
    """Waits for the result. `work` is pickled, and should refer to nothing that imports torch."""
    try:
        result: Result = _executor().submit(work).result()
    except (BrokenExecutor, ShutdownExecutorError) as error:
        stop()  # The next call starts another process.
        raise Busy(_("The server lost the work on this request; try again.")) from error
    return result


def stop() -> None:
    if _executor.cache_info().currsize:
        _executor().shutdown(kill_workers=True)
        _executor.cache_clear()
        # This thread holds the queue's semaphores, which would be reported as leaked at the exit.
        for thread in threading.enumerate():
            if thread.name == "QueueFeederThread":
                thread.join(1)


@cache
def _executor() -> loky.ProcessPoolExecutor:
    """Unlike multiprocessing's, loky's process does not run the user's script again."""
    return loky.ProcessPoolExecutor(
        1, timeout=IDLE_SECONDS, initializer=_start_worker, initargs=[os.getpid()], env=_ONE_THREAD
    )


def _start_worker(server: int) -> None:
    end_with(server)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops it.
    if hasattr(os, "nice"):
        os.nice(10)
