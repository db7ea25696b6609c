"""The sample digits that ship with the package; see mnist-sample.md for their credit."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from convscope.arrays import Bytes


@dataclass(frozen=True)
class Sample:
    id: str
    label: str
    pixels: Bytes


@cache
def mnist_samples() -> dict[str, Sample]:
    """By id: `mnist-N` is digit N of MNIST's test set."""
    with np.load(Path(__file__).with_name("mnist-sample.npz")) as stored:
        rows = zip(stored["indices"], stored["labels"], stored["images"], strict=True)
        samples = [Sample(f"mnist-{index}", str(label), image) for index, label, image in rows]
    return {sample.id: sample for sample in samples}
