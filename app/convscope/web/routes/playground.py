"""Convolution, pooling, matrix text and layer sizes, with no network involved."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel

import convscope
from convscope import limits
from convscope.errors import InvalidInput, TooLarge
from convscope.maths.convolution import Convolution
from convscope.maths.pooling import Pooling
from convscope.maths.stack import Architecture
from convscope.web import formats, playground
from convscope.web.body import LIGHT_BYTES, read_document
from convscope.web.languages import catalogue_for
from convscope.web.openapi import takes
from convscope.web.parameters import pool_of
from convscope.web.playground import (
    ArchitectureRequest,
    ArrayQuery,
    ConvolveRequest,
    Geometry,
    ParseRequest,
    PoolRequest,
    Strict,
)
from convscope.wording import _, translated

router = APIRouter(prefix="/playground", tags=["Playground"])

# Up to these, a request takes a few milliseconds at most.
LIGHT_STEPS = 1_000_000
LIGHT_VALUES = 20_000
LIGHT_TEXT = 2_000

Body = TypeVar("Body", bound=BaseModel)

_GRID = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
_STACK = [{"kind": "conv", "filters": 6, "kernel": 5}, {"kind": "pool", "size": 2}]


async def _no_query(query: Annotated[Strict, Query()]) -> None:
    """Refuses any query parameter."""


@router.post(
    "/convolve",
    response_model=playground.Slid,
    responses=formats.ARRAY_CONTENT,
    openapi_extra=takes(ConvolveRequest, input=_GRID, kernel=[[1, 2], [3, 4]], cell=[0, 1]),
)
async def convolve(request: Request, query: Annotated[ArrayQuery, Query()]) -> Response:
    """Slide a kernel over numbers, a picture or a drawing."""
    given = await _read(request, ConvolveRequest)

    def extras(convolution: Convolution) -> dict[str, Any]:
        return ({"matrix": convolution.matrix()} if given.as_matrix else {}) | (
            {"partials": convolution.partials()} if given.with_partials else {}
        )

    return await _answer(request, given, query, extras)


@router.post(
    "/pool",
    response_model=playground.Slid,
    responses=formats.ARRAY_CONTENT,
    openapi_extra=takes(PoolRequest, input=_GRID, mode="max", size=2, stride=1, cell=[0, 1]),
)
async def pool(request: Request, query: Annotated[ArrayQuery, Query()]) -> Response:
    """Take the largest value, or the average, of each window."""
    return await _answer(request, await _read(request, PoolRequest), query, lambda _pooling: {})


@router.post(
    "/parse",
    response_model=playground.ParsedMatrix,
    dependencies=[Depends(_no_query)],
    openapi_extra=takes(ParseRequest, text="[-1 0 1; -2 0 2; -1 0 1]"),
)
async def parse(request: Request) -> Response:
    """Read a matrix from a spreadsheet, CSV, Python, NumPy, PyTorch, MATLAB, LaTeX or Markdown."""
    text = (await _read(request, ParseRequest)).text
    gettext = catalogue_for(request).gettext

    def reply() -> Response:
        parsed = convscope.parse(text)
        notes = [translated(note, gettext) for note in parsed.notes]
        return formats.as_json(replace(parsed, notes=notes))

    return await pool_of(request).run(reply, heavy=LIGHT_TEXT < len(text) <= limits.TEXT)


@router.post(
    "/architecture",
    dependencies=[Depends(_no_query)],
    openapi_extra=takes(ArchitectureRequest, input=[3, 32, 32], layers=_STACK),
)
async def architecture(request: Request) -> Architecture:
    """Each layer's shape and cost. If one is not valid, the error's `layer` is its index."""
    given = await _read(request, ArchitectureRequest)
    if len(given.layers) > limits.LAYERS:
        raise TooLarge(_("A stack may have %(most)s layers at most.", most=limits.LAYERS))
    return convscope.architecture(given.input, given.layers)  # type: ignore[arg-type]


async def _read(request: Request, schema: type[Body]) -> Body:
    return await read_document(
        request, pool_of(request), schema, limits.PLAYGROUND_BYTES, limits.ARRAY_VALUES
    )


async def _answer(
    request: Request,
    given: ConvolveRequest | PoolRequest,
    query: ArrayQuery,
    extras: Callable[[Any], dict[str, Any]],
) -> Response:
    if query.dtype == "uint8" and query.format != "safetensors":
        raise InvalidInput("dtype=uint8 needs format=safetensors, which carries the scales.")
    is_large = (
        given.input is None or int(request.headers.get("content-length", 2**40)) > LIGHT_BYTES
    )
    operation: Convolution | Pooling = await pool_of(request).run(given.prepared, heavy=is_large)

    def reply() -> Response:
        about: dict[str, Any] = {"geometry": Geometry.of(operation.sweep).model_dump()}
        if given.cell is not None:
            about["working"] = operation.working(given.cell)
        arrays = ({"output": operation.output()} if given.with_output else {}) | extras(operation)
        if given.with_input:
            arrays["input"] = operation.input
        if query.format == "json":
            return formats.as_json(arrays | about)
        if query.format == "npz":
            return formats.as_npz("playground", arrays)
        if query.dtype == "uint8":
            about["scales"] = {}
            for name, values in arrays.items():
                arrays[name], about["scales"][name] = formats.quantise(values)
        return formats.as_safetensors("playground", arrays, about)

    values = math.prod(operation.shape)
    if getattr(given, "as_matrix", False):
        values *= operation.input.size
    is_slow = max(values, math.prod(operation.sweep.padded)) > LIGHT_VALUES
    return await pool_of(request).run(reply, heavy=is_slow or operation.steps > LIGHT_STEPS)
