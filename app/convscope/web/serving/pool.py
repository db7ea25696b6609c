"""Where slow work runs, so that it does not hold up anyone's drawing."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Request

from convscope import limits
from convscope.errors import Busy
from convscope.wording import _

Result = TypeVar("Result")

LIGHT_BYTES = 64 * 1024
"""JSON of this size is parsed in a millisecond or two."""


def busy() -> Busy:
    return Busy(_("The server is busy with other slow work; try again in a moment."))


def stopping() -> Busy:
    return Busy(_("The server is stopping; try again in a moment."))


class Pool:
    """One thread, which bounds the memory that decoded pictures take, and a short queue."""

    def __init__(
        self, capacity: int = limits.WAITING, patience: float = limits.WAITING_SECONDS
    ) -> None:
        self.capacity = capacity
        self._patience = patience
        self._executor = ThreadPoolExecutor(1, "convscope")
        self._is_closed = False
        self._waiting = 0
        self._pace = 0.0
        """A running mean of the seconds that a piece of work takes."""

    @property
    def is_full(self) -> bool:
        return self._waiting >= self.capacity or self._waiting * self._pace > self._patience

    async def run(self, work: Callable[[], Result], *, is_admitted: bool = False) -> Result:
        """Refuses work that would wait long, or turns out to, unless it `is_admitted`."""
        if self._is_closed:
            raise stopping()
        if self.is_full and not is_admitted:
            raise busy()
        self._waiting += 1
        queued = self._executor.submit(self._timed, work)
        result = asyncio.wrap_future(queued)
        try:
            await asyncio.wait([result], timeout=None if is_admitted else self._patience)
            if queued.cancel():  # Only what has not started can be cancelled.
                raise stopping() if self._is_closed else busy()
            return await result
        finally:
            result.cancel()
            self._waiting -= 1

    def close(self) -> None:
        self._is_closed = True
        self._executor.shutdown(cancel_futures=True)

    def _timed(self, work: Callable[[], Result]) -> Result:
        start = time.monotonic()
        try:
            return work()
        finally:
            self._pace += (time.monotonic() - start - self._pace) / 4


async def in_pool(request: Request, work: Callable[[], Result], *, heavy: bool = True) -> Result:
    """Light work runs on the spot: a hop between threads would cost more than the work.

    Only a request's first turn can be refused, so that no work is wasted.
    """
    if not heavy:
        return work()
    pool: Pool = request.app.state.pool
    result = await pool.run(work, is_admitted=request.scope.get("is_admitted", False))
    request.scope["is_admitted"] = True
    return result
