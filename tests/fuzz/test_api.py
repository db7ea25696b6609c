"""Requests that schemathesis makes of the OpenAPI description: no 500, no NaN and no hang."""

import io
import json
from collections import Counter

import numpy as np
import pytest
import requests
import safetensors.numpy
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from benchmarks.harness import ROOT
from tests.support.sweeps import swept

DESCRIPTION = json.loads((ROOT / "docs/openapi.json").read_text("utf-8"))
OPERATIONS = [(path, verb) for path, verbs in DESCRIPTION["paths"].items() for verb in verbs]
# In JSON a NaN is written as null, which the schema of a number does not allow.
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
HANG_SECONDS = 120
PATIENT = settings(
    max_examples=settings.default.max_examples // 4, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(scope="module")
def ask(server):
    """Sends a case, checks its reply, and gives the status."""
    with requests.Session() as session:
        session.trust_env = False

        def send(case):
            reply = case.call(server.url, session, timeout=HANG_SECONDS)
            case.validate_response(reply, checks=CHECKS)
            if reply.headers["content-type"] == ["application/octet-stream"]:
                assert all(np.isfinite(array).all() for array in arrays_in(reply.content))
            return reply.status_code

        yield send


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(DESCRIPTION)


def arrays_in(content):
    is_npz = content.startswith(b"PK\x03\x04")
    return (np.load(io.BytesIO(content)) if is_npz else safetensors.numpy.load(content)).values()


def cases(operation, **fixed):
    return st.one_of(operation.as_strategy(mode, **fixed) for mode in GenerationMode)


def example_of(path, verb):
    """The description's own sound request: the path's parameters, the query and the bodies."""
    described, parts = DESCRIPTION["paths"][path][verb], {"path": {}, "query": {}}
    for parameter in described.get("parameters", []):
        values = [example["value"] for example in parameter.get("examples", {}).values()]
        if (value := values[0] if values else parameter["schema"].get("example")) is not None:
            parts[parameter["in"]][parameter["name"]] = value
    content = described.get("requestBody", {}).get("content", {})
    bodies = content.get("application/json", {}).get("examples", {})
    return parts["path"], parts["query"], [body["value"] for body in bodies.values()]


@pytest.mark.parametrize(("path", "verb"), OPERATIONS)
def test_requests_made_from_nothing(ask, schema, path, verb):
    operation, statuses = schema[path][verb], Counter()
    in_path, *_ = example_of(path, verb)

    @PATIENT
    @given(cases(operation) | cases(operation, path_parameters=in_path))
    def run(case):
        statuses[ask(case)] += 1

    run()
    assert statuses
    assert max(statuses) < 500


USUAL = ("/activations", "/layers/{layer}/working", "/playground/convolve", "/playground/parse")


@pytest.mark.parametrize(
    ("path", "verb"), [one if one[0].endswith(USUAL) else swept(*one) for one in OPERATIONS]
)
def test_sound_requests_with_a_few_parts_swapped(ask, schema, model, path, verb):
    """Those made from nothing seldom get past the first check."""
    operation, statuses = schema[path][verb], Counter()
    in_path, query, bodies = example_of(path, verb)
    layers = list(model.network().layers)

    def mixed(data, sound, made):
        fields = sorted(made.items()) if isinstance(made, dict) else []
        swaps = st.lists(st.sampled_from(fields), max_size=2) if fields else st.just([])
        return sound | dict(data.draw(swaps))

    @PATIENT
    @given(operation.as_strategy(media_type="application/json" if bodies else None), st.data())
    def run(made, data):
        for _ in range(4):
            other = made.path_parameters | {"layer": data.draw(st.sampled_from(layers))}
            other = {name: other[name] for name in in_path if name in ("layer", "index")}
            parts = {
                "path_parameters": mixed(data, in_path, other),
                "query": mixed(data, query, made.query),
            }
            if bodies:
                parts["body"] = mixed(data, data.draw(st.sampled_from(bodies)), made.body)
                parts["media_type"] = "application/json"
            statuses[ask(operation.Case(**parts))] += 1

    run()
    assert statuses[200] > statuses.total() / 5
