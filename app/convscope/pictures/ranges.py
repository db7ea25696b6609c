"""The usual ranges of a network's input, by the names that `--pixels` and `range=` take."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Range: TypeAlias = Literal["0..1", "0..255", "-1..1", "imagenet", "caffe"]
Source: TypeAlias = Literal["given", "file", "data", "digits", "assumed"]
"""How it is known: from a flag or a library, the model's file, the data, or the sample digits."""


@dataclass(frozen=True)
class Normalisation:
    """As in `InputSpec`."""

    mean: tuple[float, ...]
    std: tuple[float, ...]
    bgr: bool = False


RANGES: dict[Range, Normalisation] = {
    "0..1": Normalisation((0.0,), (1.0,)),
    "0..255": Normalisation((0.0,), (1 / 255,)),
    "-1..1": Normalisation((0.5,), (0.5,)),
    "imagenet": Normalisation((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)),
    "caffe": Normalisation((103.939 / 255, 116.779 / 255, 123.68 / 255), (1 / 255,), bgr=True),
}
