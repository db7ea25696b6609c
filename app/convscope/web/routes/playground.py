"""Convolution, pooling, matrix text and layer sizes, with no network involved."""

import math
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Request, Response

import convscope
from convscope import limits
from convscope.errors import InvalidInput, TooLarge
from convscope.maths.convolution import Convolution
from convscope.maths.pooling import Pooling
from convscope.maths.stack import Architecture
from convscope.web import formats, playground
from convscope.web.body import Body, Document, read_document
from convscope.web.languages import catalogue_for
from convscope.web.openapi import takes
from convscope.web.parameters import NO_QUERY, pool_of
from convscope.web.playground import (
    ArchitectureRequest,
    ArrayQuery,
    ConvolveRequest,
    Geometry,
    ParseRequest,
    PoolRequest,
)
from convscope.wording import _, translated

router = APIRouter(prefix="/playground", tags=["Playground"])

# Up to these, a request takes a few milliseconds at most.
LIGHT_STEPS = 1_000_000
LIGHT_VALUES = 20_000
LIGHT_TEXT = 2_000

_GRID = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
_STACK = [{"kind": "conv", "filters": 6, "kernel": 5}, {"kind": "pool", "size": 2}]


@router.post(
    "/convolve",
    response_model=playground.Slid,
    responses=formats.ARRAY_CONTENT,
    openapi_extra=takes(ConvolveRequest, input=_GRID, kernel=[[1, 2], [3, 4]], cell=[0, 1]),
)
async def convolve(request: Request, query: Annotated[ArrayQuery, Query()]) -> Response:
    """Slide a kernel over numbers, a picture or a drawing."""
    return await _answer(request, await _read(request, ConvolveRequest), query)


@router.post(
    "/pool",
    response_model=playground.Slid,
    responses=formats.ARRAY_CONTENT,
    openapi_extra=takes(PoolRequest, input=_GRID, mode="max", size=2, stride=1, cell=[0, 1]),
)
async def pool(request: Request, query: Annotated[ArrayQuery, Query()]) -> Response:
    """Take the largest value, or the average, of each window."""
    return await _answer(request, await _read(request, PoolRequest), query)


@router.post(
    "/parse",
    response_model=playground.ParsedMatrix,
    dependencies=[NO_QUERY],
    openapi_extra=takes(ParseRequest, text="[-1 0 1; -2 0 2; -1 0 1]"),
)
async def parse(request: Request) -> Response:
    """Read a matrix from a spreadsheet, CSV, Python, NumPy, PyTorch, MATLAB, LaTeX or Markdown."""
    body = await _read(request, ParseRequest)
    gettext = catalogue_for(request).gettext

    def reply() -> Response:
        parsed = convscope.parse(body.content.text)
        notes = [translated(note, gettext) for note in parsed.notes]
        return formats.as_json(replace(parsed, notes=notes))

    heavy = body.is_large or len(body.content.text) > LIGHT_TEXT
    return await pool_of(request).run(reply, heavy=heavy)


@router.post(
    "/architecture",
    dependencies=[NO_QUERY],
    openapi_extra=takes(ArchitectureRequest, input=[3, 32, 32], layers=_STACK),
)
async def architecture(request: Request) -> Architecture:
    """Each layer's shape and cost. If one is not valid, the error's `layer` is its index."""
    body = await _read(request, ArchitectureRequest)

    def reply() -> Architecture:
        given = body.content
        if len(given.layers) > limits.LAYERS:
            raise TooLarge(_("A stack may have %(most)s layers at most.", most=limits.LAYERS))
        return convscope.architecture(given.input, given.layers)  # type: ignore[arg-type]

    return await pool_of(request).run(reply, heavy=body.is_large)


async def _read(request: Request, schema: type[Document]) -> Body[Document]:
    return await read_document(request, schema, limits.PLAYGROUND_BYTES, limits.ARRAY_VALUES)


async def _answer(
    request: Request, body: Body[ConvolveRequest | PoolRequest], query: ArrayQuery
) -> Response:
    if query.dtype == "uint8" and query.format != "safetensors":
        raise InvalidInput("dtype=uint8 needs format=safetensors, which carries the scales.")
    run = pool_of(request).run
    if body.is_large or body.content.input is None:
        return await run(lambda: _reply(body.content, body.content.prepared(), query))
    given, operation = body.content, body.content.prepared()
    values = math.prod(operation.shape)
    if isinstance(given, ConvolveRequest) and (given.as_matrix or given.with_partials):
        values *= operation.input.size if given.as_matrix else math.prod(operation.input.shape[:-2])
    is_slow = max(values, math.prod(operation.sweep.padded)) > LIGHT_VALUES
    return await run(
        lambda: _reply(given, operation, query), heavy=is_slow or operation.steps > LIGHT_STEPS
    )


def _reply(
    given: ConvolveRequest | PoolRequest, operation: Convolution | Pooling, query: ArrayQuery
) -> Response:
    about: dict[str, Any] = {"geometry": Geometry.of(operation.sweep).model_dump()}
    if given.cell is not None:
        about["working"] = operation.working(given.cell)
    arrays: dict[str, np.ndarray] = {"output": operation.output()} if given.with_output else {}
    if isinstance(given, ConvolveRequest) and isinstance(operation, Convolution):
        if given.as_matrix:
            arrays["matrix"] = operation.matrix()
        if given.with_partials:
            arrays["partials"] = operation.partials()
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
