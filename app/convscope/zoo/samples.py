"""The inputs that come with a model: digits for grey ones, and photos for colour ones.

mnist-sample.md, fashion-sample.md and static/photos/README.md give their credit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from convscope import paths
from convscope.arrays import Bytes, Floats
from convscope.pictures.fit import Fit, Fitted
from convscope.pictures.photo import levels
from convscope.pictures.png import png
from convscope.pictures.raster import Affine
from convscope.zoo.input_spec import InputSpec

Origin: TypeAlias = Literal["example", "data"]
"""How a user gave a sample: as the model's example input, or among their data."""


@dataclass(frozen=True, eq=False)
class Digit:
    id: str
    label: str
    pixels: Bytes

    def fitted(self, spec: InputSpec, fit: Fit | None, placement: Affine | None) -> Fitted:
        return spec.from_pixels(self.pixels, fit, placement)

    def file(self, spec: InputSpec) -> tuple[bytes, str]:
        return png(self.pixels), "image/png"


@dataclass(frozen=True)
class Photo:
    id: str
    label: str
    jpeg: bytes

    def fitted(self, spec: InputSpec, fit: Fit | None, placement: Affine | None) -> Fitted:
        return spec.from_file(self.jpeg, fit, placement)

    def file(self, spec: InputSpec) -> tuple[bytes, str]:
        return self.jpeg, "image/jpeg"


@dataclass(frozen=True)
class Example:
    """An input that a user gave along with their model. It is used as it is, whatever the fit."""

    id: str
    label: str
    tensor: Floats
    origin: Origin
    made_by: InputSpec | None = None
    """If it was a picture, what normalised it. It then follows a change of range."""

    def fitted(self, spec: InputSpec, fit: Fit | None, placement: Affine | None) -> Fitted:
        if self.made_by and self.made_by != spec:
            return Fitted(spec.normalised(self.made_by.plain(self.tensor)), Affine())
        return Fitted(self.tensor, Affine())

    def file(self, spec: InputSpec) -> tuple[bytes, str]:
        # Normalised in a way that the spec was not told of, it is stretched to fit 0–1.
        plain = spec.plain(self.tensor)
        low, high = plain.min(initial=0), plain.max(initial=1)
        return png(levels((plain - low) / (high - low))), "image/png"


Sample: TypeAlias = Digit | Photo | Example


def summary_of(sample: Sample) -> dict[str, str]:
    """As the API and an export list it."""
    origin = {"origin": sample.origin} if isinstance(sample, Example) else {}
    return {"id": sample.id, "label": sample.label, **origin}


def samples_for(
    spec: InputSpec, examples: Sequence[Example] = (), with_built_in: bool = True
) -> dict[str, Sample]:
    samples: dict[str, Sample] = {example.id: example for example in examples}
    if with_built_in:
        samples.update(photo_samples() if spec.is_colour else mnist_samples())
    return samples


@cache
def mnist_samples() -> dict[str, Digit]:
    """By id: `mnist-N` is digit N of MNIST's test set."""
    with np.load(Path(__file__).with_name("mnist-sample.npz")) as stored:
        rows = zip(stored["indices"], stored["labels"], stored["images"], strict=True)
        samples = [Digit(f"mnist-{index}", str(label), image) for index, label, image in rows]
    return {sample.id: sample for sample in samples}


def mnist_training() -> tuple[Bytes, Bytes]:
    """Images and labels from MNIST's training set. Each run of ten holds every digit once."""
    with np.load(Path(__file__).with_name("mnist-training.npz")) as stored:
        return stored["images"], stored["labels"]


def fashion(part: Literal["training", "sample"]) -> tuple[Bytes, Bytes]:
    """Images and labels from Fashion-MNIST's training or test set, with the classes in turn."""
    with np.load(Path(__file__).with_name(f"fashion-{part}.npz")) as stored:
        return stored["images"], stored["labels"]


@cache
def photo_samples() -> dict[str, Photo]:
    folder = paths.STATIC / "photos"
    names = ("cat", "coffee", "camera")
    return {name: Photo(name, name, (folder / f"{name}.jpg").read_bytes()) for name in names}
