"""Where slow work runs, so that it does not hold up anyone's drawing."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from convscope.errors import Busy
from convscope.wording import _

Result = TypeVar("Result")


class Pool:
    """One thread, which bounds the memory that decoded pictures take, and a short queue."""

    def __init__(self, capacity: int = 32) -> None:
        self._executor = ThreadPoolExecutor(1, "convscope")
        self._room = capacity

    async def run(
        self, work: Callable[[], Result], *, heavy: bool = True, is_admitted: bool = False
    ) -> Result:
        """Light work runs on the spot: a hop between threads would cost more than the work.

        The next piece of a job that `is_admitted` waits its turn, but is never turned away.
        """
        if not heavy:
            return work()
        if self._room <= 0 and not is_admitted:
            raise Busy(_("The server is busy with other pictures; try again in a moment."))
        self._room -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, work)
        finally:
            self._room += 1

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
