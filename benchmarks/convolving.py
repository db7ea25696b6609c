"""The playground's convolution beside SciPy's, and its memory as the input grows."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.signal import correlate2d

import convscope

SIDE, KERNEL = 512, 5
TURNS = 40
SIDES = {"the usual size": SIDE, "ten times the values": 1619, "ten times the side": 10 * SIDE}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    rng = np.random.default_rng(0)
    picture, kernel = rng.random((SIDE, SIDE)), rng.normal(size=(KERNEL, KERNEL))
    ours = partial(convscope.convolve, picture, kernel)
    scipys = partial(correlate2d, picture, kernel, mode="valid")
    np.testing.assert_allclose(ours(), scipys(), atol=1e-12)
    turns = [(seconds(ours), seconds(scipys)) for _ in range(TURNS)]
    own, other = (statistics.median(times) for times in zip(*turns, strict=True))
    print(
        f"convscope {own * 1e3:.1f} ms, correlate2d {other * 1e3:.1f} ms: {other / own:.1f} times"
    )

    for name, side in SIDES.items():
        picture = rng.random((side, side))
        work = partial(convscope.convolve, picture, kernel)
        needed, peak = picture.nbytes + work().nbytes, picture.nbytes + peak_bytes(work)
        print(
            f"{name:21}{side:5}×{side:<5} input and output {needed / 1e6:5.1f} MB, "
            f"peak {peak / 1e6:5.1f} MB: {peak / needed:.2f} times"
        )


if __name__ == "__main__":
    main()
