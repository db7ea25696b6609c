"""Arrays as replies, in each of the formats that the API offers."""

import io
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import orjson
import safetensors.numpy
from fastapi import Response

from convscope.arrays import Bytes, Doubles, Floats
from convscope.pictures.figure import Panel, figure

Format: TypeAlias = Literal["json", "png", "safetensors", "npz"]

_BINARY = "application/octet-stream"


def _also(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """For OpenAPI: what a route that takes `format` can answer beside JSON."""
    file = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": dict.fromkeys(media_types, file)}}


ARRAY_CONTENT = _also(_BINARY)
OTHER_CONTENT = _also("image/png", _BINARY)


def as_json(document: object) -> Response:
    """Straight from NumPy: nested lists through FastAPI's encoder take many times as long."""
    return Response(_dump(document), 200, None, "application/json")


def _dump(document: object) -> bytes:
    return orjson.dumps(document, _plain_array, orjson.OPT_SERIALIZE_NUMPY)


def _plain_array(array: np.ndarray) -> object:
    """orjson hands back the arrays that it cannot write: lone numbers, and strided views."""
    return np.ascontiguousarray(array) if array.ndim else array[()]


def as_safetensors(
    stem: str, arrays: Mapping[str, np.ndarray], metadata: Mapping[str, object] | None = None
) -> Response:
    """Each entry of `metadata` is stored as JSON text."""
    texts = {key: _dump(value).decode() for key, value in (metadata or {}).items()}
    # safetensors writes an array's memory as it lies, whatever its strides.
    dense = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return _download(safetensors.numpy.save(dense, texts or None), f"{stem}.safetensors")


def as_npz(stem: str, arrays: Mapping[str, Any]) -> Response:
    file = io.BytesIO()
    np.savez(file, **arrays)
    return _download(file.getvalue(), f"{stem}.npz")


def as_png(title: str, panels: Sequence[Panel]) -> Response:
    return Response(figure(title, panels), media_type="image/png")


def quantise(values: Floats | Doubles) -> tuple[Bytes, dict[str, float]]:
    """Bytes and their scale: a value is (byte - zero_point) × scale, and zero stays exact."""
    zero_point, levels = (128, 127) if values.min() < 0 else (0, 255)
    scale = float(np.abs(values).max()) / levels or 1.0
    quantised = np.rint(values.astype(np.float64) / scale) + zero_point
    return quantised.astype(np.uint8), {"scale": scale, "zero_point": zero_point}


def _download(content: bytes, name: str) -> Response:
    return Response(
        content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, _BINARY
    )
