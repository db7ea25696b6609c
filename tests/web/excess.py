"""Requests that are past a limit, and the figure that each refusal must name.

`test_inputs.py` has those past the limits of a body, its JSON and its strokes.
"""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image

from convscope import limits

LENET, PLAYGROUND = "api/v1/models/lenet", "api/v1/playground"


@dataclass(frozen=True)
class Excess:
    name: str
    path: str
    body: bytes
    figure: str


def as_json(**fields: object) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def _png(width: int, height: int) -> bytes:
    file = io.BytesIO()
    Image.new("1", (width, height)).save(file, "PNG")
    return file.getvalue()


def _of_a_network() -> Iterator[Excess]:
    def case(name: str, body: bytes, figure: str | int, route: str = "predict") -> Excess:
        return Excess(name, f"{LENET}/{route}", body, _written(figure))

    off = {"layer": "conv1", "filter": 0, "off": True}
    yield case("picture", _png(20_000, 20_000), f"{limits.PICTURE_PIXELS // 10**6} megapixels")
    yield case("picture's side", _png(limits.PICTURE_SIDE + 1, 2), limits.PICTURE_SIDE)
    yield case("edits", as_json(sample="mnist-0", edits=[off] * 100_000), limits.EDITS)
    fine = "attribution?method=occlusion&size=1&stride=1"
    yield Excess("work", f"api/v1/models/resnet18/{fine}", as_json(sample="cat"), "runs")


def _of_the_playground() -> Iterator[Excess]:
    def case(name: str, route: str, body: bytes, figure: str | int) -> Excess:
        return Excess(f"playground {name}", f"{PLAYGROUND}/{route}", body, _written(figure))

    most, large = limits.PLAYGROUND_BYTES, [[1] * 100] * 100
    stack = as_json(input=[1, 8, 8], layers=[{"kind": "relu"}] * 100_000)
    padded = as_json(input=[[1]], kernel=[[1]], padding=10**6)
    yield case("body", "convolve", bytes(most + 1), f"{most >> 20} MB")
    yield case("values", "convolve", padded, limits.ARRAY_VALUES)
    yield case("work", "convolve", as_json(input=large, kernel=large, padding=1000), limits.STEPS)
    yield case("text", "parse", as_json(text="1 " * limits.TEXT), limits.TEXT)
    yield case("lines", "parse", as_json(text="1\n" * 400_000), limits.LINES)
    yield case("layers", "architecture", stack, limits.LAYERS)


def _written(figure: str | int) -> str:
    return f"{figure:,}" if isinstance(figure, int) else figure


def excesses() -> Iterator[Excess]:
    """One of them needs `convscope pull resnet18`."""
    yield from _of_a_network()
    yield from _of_the_playground()
