"""A class at once: requests a second beside a plain server, and how many students can draw."""

import asyncio
import json
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import numpy as np

from benchmarks.crowd import ACTIVATIONS, Tally, post, repeat, resident, student, together
from benchmarks.harness import THREE, Server, serving

PLAIN = ("uvicorn", "benchmarks.plain_server:app", "--no-access-log", "--log-level", "warning")
DRAWING = {"strokes": [{"points": THREE}]}
CONNECTIONS, CLASS = 30, 200
ROUNDS, ROUND_SECONDS = 5, 4
LESSON_SECONDS, TRIAL_SECONDS = 30, 10
SLOW_MS = 100
"""A class is too large once the 95th percentile of its strokes reaches this."""
MOST_STUDENTS = 800


def rate(port: int) -> float:
    tally, start = Tally(), time.perf_counter()
    together(
        repeat(port, post(ACTIVATIONS, DRAWING), ROUND_SECONDS, tally) for _ in range(CONNECTIONS)
    )
    assert not tally.others(200)
    return tally.count() / (time.perf_counter() - start)


def compare() -> None:
    with serving() as ours, serving(PLAIN) as plain:
        replies = [
            httpx.post(server.url + ACTIVATIONS[1:], json=DRAWING, trust_env=False).content
            for server in (ours, plain)
        ]
        for one, other in zip(*(json.loads(reply)["layers"] for reply in replies), strict=True):
            assert np.array_equal(np.float32(one["values"]), np.float32(other["values"]))
        # Taking turns spreads changes in the machine's speed over both.
        rounds = [(rate(ours.port), rate(plain.port)) for _ in range(ROUNDS)]
    mine, theirs = map(statistics.mean, zip(*rounds, strict=True))
    ratios = [one / other for one, other in rounds]
    print(
        f"JSON at {CONNECTIONS} connections: {mine:.0f} a second against plain FastAPI's "
        f"{theirs:.1f}, {mine / theirs:.1f}× (rounds: {min(ratios):.1f}–{max(ratios):.1f})"
    )


@contextmanager
def _warm(workers: int) -> Iterator[Server]:
    with serving(("convscope", "serve", "--workers", str(workers))) as server:
        time.sleep(3)  # The server answers once its first worker does.
        draw(server.port, 50, 3)
        yield server


def draw(port: int, students: int, seconds: float) -> Tally:
    tally = Tally()
    together(student(port, seed, seconds, tally) for seed in range(students))
    return tally


def lesson(workers: int) -> None:
    tally, sizes = Tally(), []
    with _warm(workers) as server:

        async def watch() -> None:
            for _ in range(LESSON_SECONDS // 10):
                await asyncio.sleep(10)
                sizes.append(f"{resident(server.pid):.1f}")

        together([watch(), *(student(server.port, n, LESSON_SECONDS, tally) for n in range(CLASS))])
    print(
        f"--workers {workers}, {CLASS} students for {LESSON_SECONDS} s: {tally.count():,} strokes, "
        f"{tally.others(200)} errors; median {tally.percentile(50):.1f} ms, "
        f"95th percentile {tally.percentile(95):.1f}, slowest {tally.percentile(100):.0f}\n"
        f"  MB every 10 s: {', '.join(sizes)}"
    )


def capacity(workers: int) -> None:
    """Prints every trial, up to two misses in a row: one alone may be a stall of the machine."""
    misses = 0
    with _warm(workers) as server:
        for students in range(CLASS, MOST_STUDENTS + 1, 50):
            tally = draw(server.port, students, TRIAL_SECONDS)
            errors, slow = tally.others(200), tally.percentile(95)
            misses = misses + 1 if errors or slow >= SLOW_MS else 0
            verdict = f"missed, with {errors} errors" if misses else "held"
            print(f"  {students} students: 95th percentile {slow:.0f} ms, {verdict}")
            if misses == 2:
                break


def main() -> None:
    compare()
    for workers in (1, 2):
        lesson(workers)
        capacity(workers)


if __name__ == "__main__":
    main()
