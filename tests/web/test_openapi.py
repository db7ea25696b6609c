import json
import re
from urllib.parse import urlencode

import pytest

from benchmarks.harness import ROOT
from convscope.web.schemas.network import Activations, LayerWeights


@pytest.fixture(scope="module")
def description(client):
    return client.get("/openapi.json").json()


def operations(description):
    """Each operation, with its path filled in from its parameters' examples."""
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            given = {"path": {}, "query": {}}
            for parameter in operation.get("parameters", []):
                values = [example["value"] for example in parameter.get("examples", {}).values()]
                value = values[0] if values else parameter["schema"].get("example")
                if value is not None:
                    given[parameter["in"]][parameter["name"]] = value
            yield method, f"{path.format(**given['path'])}?{urlencode(given['query'])}", operation


def test_the_description_is_the_committed_one(description):
    committed = json.loads((ROOT / "docs/openapi.json").read_text("utf-8"))
    assert description == committed, "if no caller would break, run make openapi"


def test_every_example_runs_and_reads_as_it_says(client, description):
    ran = 0
    for method, path, operation in operations(description):
        if "requestBody" not in operation:
            client.request(method, path).raise_for_status()
            ran += 1
            continue
        for example in operation["requestBody"]["content"]["application/json"]["examples"].values():
            reply = client.post(path, json=example["value"]).raise_for_status().json()
            if "/input?" in path:
                reply = client.post(
                    path.replace("/input?", "/predict?"), json=reply["input"]
                ).json()
            if "/gradients" in path:
                assert (reply["loss"] < 0.1) == ("3" in example["summary"])
            elif not re.search("/layers/|/playground/|/accuracy", path):
                label = reply.get("prediction", reply)["label"]
                assert label == re.search(r"\d", example["summary"])[0]
            ran += 1
    assert ran == 63


def test_every_reply_is_typed_and_every_reference_resolves(client, description):
    for _, path, operation in operations(description):
        for response in operation["responses"].values():
            assert all(content["schema"] for content in response["content"].values()), path
    referred = set(re.findall(r'"#/components/schemas/(\w+)"', client.get("/openapi.json").text))
    assert referred == set(description["components"]["schemas"])
    assert "HTTPValidationError" not in referred


def test_replies_written_by_hand_match_their_schemas(lenet):
    for schema, response in (
        (Activations, lenet.post("activations", {"sample": "mnist-0"})),
        (Activations, lenet.post("activations", {"strokes": []})),
        (LayerWeights, lenet.get("/layers/conv2/weights")),
        (LayerWeights, lenet.get("/layers/fc1/filters/0")),
    ):
        assert (
            schema.model_validate_json(response.content, strict=True).model_dump(exclude_unset=True)
            == response.json()
        )
