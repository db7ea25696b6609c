"""What a refusal costs, and how time and memory grow below the limits.

Needs `convscope pull resnet18`.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import httpx
import numpy as np
import psutil

from benchmarks.excess import LENET, PLAYGROUND, as_json, excesses
from benchmarks.harness import THREE, serving
from benchmarks.memory import peak_of, photo

CAP_MS, CAP_MB = 1000, 200
TURNS = 5

Ask = Callable[[str, bytes], tuple[httpx.Response, float, float]]


@contextmanager
def fresh_worker() -> Iterator[Ask]:
    """Gives a reply, its median milliseconds, and the most megabytes that it added.

    A process keeps memory that it has freed, which would hide what a later request takes.
    """
    with serving() as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        client.timeout = httpx.Timeout(120)
        # This starts the process that reads long JSON.
        client.post(f"{LENET}/predict", content=as_json(sample="mnist-0") + b" " * 2**20)
        worker = psutil.Process(server.pid)

        def ask(path: str, body: bytes) -> tuple[httpx.Response, float, float]:
            client.get("/".join(path.split("/")[:4]))  # Loads the model, if the path names one.
            send = partial(client.post, path, content=body)
            added = -peak_of(worker, int) + peak_of(worker, send)
            times = []
            for _ in range(TURNS):
                start = time.perf_counter()
                reply = send()
                times.append(1000 * (time.perf_counter() - start))
            return reply, statistics.median(times), added

        yield ask


def refusals() -> None:
    for case in excesses():
        with fresh_worker() as ask:
            reply, taken, added = ask(case.path, case.body)
        assert reply.is_client_error
        assert case.figure in reply.json()["detail"]
        verdict = "" if taken < CAP_MS and added < CAP_MB else "  OVER THE CAP"
        print(
            f"{case.name:20}{len(case.body) / 1e6:5.1f} MB sent: {reply.status_code} in "
            f"{taken:4.0f} ms, +{added:.0f} MB{verdict}"
        )


def _grid(count: int) -> list[list[float]]:
    side = int(count**0.5)
    return list((np.random.default_rng(0).integers(0, 1000, (side, side)) / 1000).tolist())


def _photo(kind: str, pixels: int) -> bytes:
    return photo(kind, int((pixels * 4 / 3) ** 0.5), int((pixels * 3 / 4) ** 0.5))


def _table(count: int) -> bytes:
    return as_json(text="\n".join("\t".join(map(str, row)) for row in _grid(count)))


PREDICT = f"{LENET}/predict"
GROWING: dict[str, tuple[str, int, Callable[[int], bytes]]] = {
    "strokes of 86 points": (PREDICT, 20, lambda n: as_json(strokes=[{"points": THREE}] * n)),
    "JPEG pixels": (PREDICT, 5_000_000, partial(_photo, "JPEG")),
    "PNG pixels": (PREDICT, 5_000_000, partial(_photo, "PNG")),
    "JSON pixels": (PREDICT, 100_000, lambda n: as_json(pixels=_grid(n))),
    "values convolved": (
        f"{PLAYGROUND}/convolve",
        100_000,
        lambda n: as_json(input=_grid(n), kernel=_grid(25)),
    ),
    "numbers pasted": (f"{PLAYGROUND}/parse", 10_000, _table),
}


def growth() -> None:
    for name, (path, usual, make) in GROWING.items():
        times, sizes = [], []
        for count in (usual, 10 * usual):
            with fresh_worker() as ask:
                reply, taken, added = ask(path, make(count))
            reply.raise_for_status()
            times.append(taken)
            sizes.append(added)
        print(
            f"{usual:,} {name}, and ten times that: {times[0]:.0f} → {times[1]:.0f} ms "
            f"({times[1] / times[0]:.1f}×), +{sizes[0]:.1f} → +{sizes[1]:.1f} MB"
        )


if __name__ == "__main__":
    refusals()
    growth()
