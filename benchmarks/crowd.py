"""Many clients on one thread, light enough to leave the server most of the machine."""

import asyncio
import json
import math
import random
import time
from collections.abc import Coroutine, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import psutil

from benchmarks.harness import THREE

ACTIVATIONS = "/api/v1/models/lenet/activations"

Result = TypeVar("Result")


def post(path: str, body: object) -> bytes:
    """With the headers that matter of a browser's."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    kind = "json" if content.startswith(b"{") else "octet-stream"
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/{kind}\r\n"
        f"Accept-Encoding: gzip, deflate\r\nContent-Length: {len(content)}\r\n\r\n"
    ).encode() + content


class Connection:
    """Like a browser's, it is kept until the server asks to close it."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, request: bytes) -> int:
        """The status, once all of the reply has come."""
        self._streams = self._streams or await asyncio.open_connection(
            "127.0.0.1", self._port, limit=2**20
        )
        reader, writer = self._streams
        for start in range(0, len(request), 2**18):
            writer.write(request[start : start + 2**18])
            await writer.drain()
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        _, has_length, rest = head.partition(b"\ncontent-length:")
        if has_length:
            await reader.readexactly(int(rest.split()[0]))
        else:
            while size := int(await reader.readline(), 16):
                await reader.readexactly(size + 2)
            await reader.readline()
        if b"\nconnection: close" in head:
            self.close()
        return int(head[9:12])

    def close(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
        self._streams = None


@dataclass
class Tally:
    """The milliseconds that each request took, by its status."""

    times: dict[int, list[float]] = field(default_factory=dict)

    def add(self, status: int, since: float) -> None:
        self.times.setdefault(status, []).append((time.perf_counter() - since) * 1000)

    def count(self, status: int = 200) -> int:
        return len(self.times.get(status, []))

    def others(self, *expected: int) -> int:
        return sum(self.count(status) for status in self.times if status not in expected)

    def percentile(self, share: float, status: int = 200) -> float:
        return float(np.percentile(self.times.get(status, [math.nan]), share))


def together(jobs: Iterable[Coroutine[Any, Any, Result]]) -> list[Result]:
    async def run() -> list[Result]:
        return await asyncio.gather(*jobs)

    return asyncio.run(run())


async def repeat(port: int, request: bytes, seconds: float, tally: Tally) -> None:
    """Sends one request again as soon as it is answered."""
    with closing(Connection(port)) as connection:
        end = time.perf_counter() + seconds
        while (start := time.perf_counter()) < end:
            tally.add(await connection.ask(request), start)


def _drawing(chance: random.Random) -> bytes:
    """What Explore sends when the pen lifts from a 3."""
    size, left, top = chance.uniform(0.8, 1.3), chance.uniform(-30, 10), chance.uniform(-30, 10)
    points = [(round(left + size * x, 1), round(top + size * y, 1)) for x, y in THREE]
    strokes = [{"points": points, "width": 20, "erase": False}]
    return post(f"{ACTIVATIONS}?format=safetensors", {"strokes": strokes, "fit": "ink"})


async def student(port: int, seed: int, seconds: float, tally: Tally, rate: int = 1) -> None:
    """Ends `rate` strokes a second. Each is timed from when it was due, so a backlog counts."""
    chance = random.Random(seed)
    drawings = [_drawing(chance) for _ in range(5)]
    with closing(Connection(port)) as connection:
        start = time.perf_counter() + 0.5 + chance.random() / rate
        for index in range(int(seconds * rate)):
            due = start + index / rate
            await asyncio.sleep(due - time.perf_counter())
            tally.add(await connection.ask(drawings[index % len(drawings)]), due)


def resident(pid: int) -> float:
    """The megabytes of a process and its workers."""
    parent = psutil.Process(pid)
    return sum(one.memory_info().rss for one in (parent, *parent.children())) / 1e6
