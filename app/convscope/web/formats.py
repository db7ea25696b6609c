"""Arrays as replies, in each of the formats that the API offers."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import orjson
import safetensors.numpy
from fastapi import Response
from fastapi.responses import StreamingResponse

from convscope.arrays import Bytes, Doubles, Floats
from convscope.plots.panel import Panel

Format: TypeAlias = Literal["json", "png", "safetensors", "npz"]

_BINARY = "application/octet-stream"
PNG_DPI = 120
AT_ONCE = 30_000
"""Writing this many numbers as text takes a millisecond or two, in which no other thread runs."""


def content(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """For OpenAPI: the files that a route can answer with."""
    file = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": dict.fromkeys(media_types, file)}}


ARRAY_CONTENT = content(_BINARY)
OTHER_CONTENT = content("image/png", _BINARY)


def as_json(document: object) -> Response:
    """Straight from NumPy: nested lists through FastAPI's encoder take many times as long."""
    if _numbers_in(document) > AT_ONCE:
        return StreamingResponse(_pieces(document), media_type="application/json")
    return Response(_dump(document), 200, None, "application/json")


def layer_rows(
    layers: Mapping[str, Mapping[str, Floats]], channels: Mapping[str, list[int]]
) -> list[dict[str, object]]:
    """Each layer has its `values`, and perhaps more. `channels` is by layer too."""
    return [
        {"name": name, "shape": parts["values"].shape, **parts}
        | ({"channels": channels[name]} if name in channels else {})
        for name, parts in layers.items()
    ]


def as_line(document: object) -> bytes:
    return _dump(document) + b"\n"


def _numbers_in(part: object) -> int:
    """Only arrays are counted."""
    if isinstance(part, dict):
        return sum(map(_numbers_in, part.values()))
    if isinstance(part, list) and part and isinstance(part[0], dict):
        return sum(map(_numbers_in, part))
    return part.size if isinstance(part, np.ndarray) else 0


def _pieces(part: Any) -> Iterator[bytes]:
    """The same text as `_dump` gives, in pieces, so that all of it is never held."""
    if _numbers_in(part) <= AT_ONCE:
        yield _dump(part)
    elif isinstance(part, dict):
        for index, (key, value) in enumerate(part.items()):
            yield (b"," if index else b"{") + _dump(key) + b":"
            yield from _pieces(value)
        yield b"}"
    else:
        run = AT_ONCE * len(part) // part.size if isinstance(part, np.ndarray) else 0
        for start in range(0, len(part), run or 1):
            yield b"," if start else b"["
            yield from [_dump(part[start : start + run])[1:-1]] if run else _pieces(part[start])
        yield b"]"


def _dump(document: object) -> bytes:
    return orjson.dumps(document, _plain_array, orjson.OPT_SERIALIZE_NUMPY)


def _plain_array(array: np.ndarray) -> object:
    """orjson hands back the arrays that it cannot write: lone numbers, and strided views."""
    return np.ascontiguousarray(array) if array.ndim else array[()]


def as_safetensors(
    stem: str, arrays: Mapping[str, np.ndarray], metadata: Mapping[str, object] | None = None
) -> Response:
    return _download(safetensors_of(arrays, metadata), f"{stem}.safetensors")


def safetensors_of(
    arrays: Mapping[str, np.ndarray], metadata: Mapping[str, object] | None = None
) -> bytes:
    """Each entry of `metadata` is stored as JSON text."""
    texts = {key: _dump(value).decode() for key, value in (metadata or {}).items()}
    # safetensors writes an array's memory as it lies, whatever its strides.
    dense = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return safetensors.numpy.save(dense, texts or None)


def as_npz(stem: str, arrays: Mapping[str, Any]) -> Response:
    file = io.BytesIO()
    np.savez(file, **arrays)
    return _download(file.getvalue(), f"{stem}.npz")


def as_png(title: str, panels: Sequence[Panel], is_edited: bool) -> Response:
    """For the one thread of heavy work, since matplotlib is not safe on several."""
    from convscope.plots.panels import panels_figure  # matplotlib would slow the server's start.
    from convscope.plots.showing import png_of

    figure = panels_figure(title + " (edited)" * is_edited, panels)
    return Response(png_of(figure, PNG_DPI), media_type="image/png")


def quantise(values: Floats | Doubles) -> tuple[Bytes, dict[str, float]]:
    """Bytes and their scale: a value is (byte - zero_point) × scale, and zero stays exact."""
    low, high = float(values.min()), float(values.max())
    if not (math.isfinite(low) and math.isfinite(high)):
        return quantise(np.where(np.isfinite(values), values, 0))
    zero_point, levels = (128, 127) if low < 0 else (0, 255)
    scale = max(high, -low) / levels or 1.0
    quantised = np.asarray(np.divide(values, scale, dtype=np.float64))
    quantised += zero_point + 0.5
    return quantised.astype(np.uint8), {"scale": scale, "zero_point": zero_point}


def _download(body: bytes, name: str) -> Response:
    return Response(body, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, _BINARY)
