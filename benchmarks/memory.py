"""One worker's resident memory: idle, after drawing, and at its peak while reading pictures."""

import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import psutil
from PIL import Image, ImageDraw

from benchmarks.crowd import resident
from benchmarks.harness import THREE, serving

ROUTE = "api/v1/models/lenet/activations"
PICTURES = (("JPEG", 4000, 3000), ("JPEG", 8160, 6120), ("PNG", 4000, 3000), ("PNG", 8160, 6120))


def photo(file_format: str, width: int, height: int) -> bytes:
    """A 3 on unevenly lit, tinted paper."""
    light = Image.linear_gradient("L").resize((width, height)).point(lambda v: 230 - v // 3)
    image = Image.merge("RGB", (light, light, light.point(lambda v: v - 20)))
    scale = height / 280
    points = [(x * scale, y * scale) for x, y in THREE]
    ImageDraw.Draw(image).line(points, (30, 30, 60), height // 50, "curve")
    file = io.BytesIO()
    image.save(file, file_format)
    return file.getvalue()


def peak_of(worker: psutil.Process, work: Callable[[], object]) -> float:
    """The most megabytes that the worker and its children hold during `work`."""
    family, peak = [worker, *worker.children()], 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(work)
        while not peak or not running.done():
            peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.002)
        running.result()
    return peak / 1e6


def report(name: str, worker: psutil.Process, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    peak = peak_of(worker, work)
    taken = time.perf_counter() - start
    print(f"{name:24}peak {peak:4.0f} MB, after {resident(worker.pid):4.0f} MB, {taken:5.2f} s")


def main() -> None:
    with serving() as server, httpx.Client(base_url=server.url, trust_env=False) as client:

        def keep_drawing() -> None:
            for i in range(3000):
                stroke = {"points": THREE[: 1 + i % len(THREE)]}
                client.post(ROUTE, json={"strokes": [stroke]}).raise_for_status()

        def upload(data: bytes) -> None:
            assert client.post(ROUTE, files={"file": data}).json()["prediction"]["label"] == "3"

        worker = psutil.Process(server.pid)
        report("opening the page", worker, lambda: client.get(""))
        report("3,000 drawings", worker, keep_drawing)
        for file_format, width, height in PICTURES:
            name = f"{width * height / 1e6:.0f}-megapixel {file_format}"
            report(name, worker, partial(upload, photo(file_format, width, height)))


if __name__ == "__main__":
    main()
