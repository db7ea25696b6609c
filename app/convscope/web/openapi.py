"""The parts of the OpenAPI description that FastAPI cannot infer from the routes."""

import base64
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel

from convscope.pictures.png import png
from convscope.web.formats import content
from convscope.web.problems import MEDIA_TYPE
from convscope.web.schemas.experiments import Trial
from convscope.web.schemas.network import Problem
from convscope.web.schemas.playground import (
    ArchitectureRequest,
    ConvolveRequest,
    ParseRequest,
    PoolRequest,
)
from convscope.web.serving.progress import LINES
from convscope.zoo.inputs import NetworkInput
from convscope.zoo.samples import mnist_samples

_REFERENCE = "#/components/schemas/{model}"
_FILE = {"type": "string", "format": "binary"}
_SEVEN = [{"points": [[70, 60], [210, 60], [120, 230]]}]
_ONE = [[255 * (column == 4 and 0 < row < 8) for column in range(9)] for row in range(9)]
_TWO = base64.b64encode(png(mnist_samples()["mnist-1"].pixels)).decode()

_EXAMPLES = {
    "strokes": {"summary": "A 7, drawn in one stroke", "value": {"strokes": _SEVEN}},
    "sample": {"summary": "A sample 0", "value": {"sample": "mnist-3"}},
    "image": {"summary": "A 2, as a PNG", "value": {"image": f"data:image/png;base64,{_TWO}"}},
    "pixels": {"summary": "A 1, as rows of grey values", "value": {"pixels": _ONE}},
}

TAKES_INPUT = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {
                "schema": {"$ref": _REFERENCE.format(model="NetworkInput")},
                "examples": _EXAMPLES,
            },
            "multipart/form-data": {
                "schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
            },
            "application/octet-stream": {"schema": _FILE},
        },
    }
}


WITH_PROGRESS = content(LINES)


def takes(schema: type[BaseModel], **example: object) -> dict[str, Any]:
    """A JSON body, of one of the schemas that `DescribedApi` adds."""
    body = {
        "schema": {"$ref": _REFERENCE.format(model=schema.__name__)},
        "examples": {"small": {"summary": "A small example", "value": example}},
    }
    return {"requestBody": {"required": True, "content": {"application/json": body}}}


_PROBLEM = {MEDIA_TYPE: {"schema": {"$ref": _REFERENCE.format(model="Problem")}}}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "404: no such model, layer or filter. 413: past a size limit. "
        "415: not a picture. 422: other bad input.",
        "content": _PROBLEM,
    },
    503: {"description": "Busy; try again after `Retry-After` seconds.", "content": _PROBLEM},
}


class DescribedApi(FastAPI):
    """Adds the schemas that routes refer to but read or write by hand."""

    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        schemas = description["components"]["schemas"]
        playground = (ConvolveRequest, PoolRequest, ParseRequest, ArchitectureRequest)
        for model in (NetworkInput, Problem, Trial, *playground):
            schema = model.model_json_schema(ref_template=_REFERENCE)
            schemas |= schema.pop("$defs", {}) | {model.__name__: schema}
        return description
