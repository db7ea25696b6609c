import io
from collections import Counter

import numpy as np
import pytest
import safetensors.numpy
from PIL import Image

from convscope import paths
from convscope.zoo import imagenet
from convscope.zoo.architectures import ARCHITECTURES
from tests.support.api import refusal
from tests.support.sweeps import swept

STORED = paths.MODELS / "lenet"


def test_the_built_in_models_are_listed(client):
    models = client.get("/api/v1/models").json()["models"]
    assert [one["id"] for one in models] == [*ARCHITECTURES, *imagenet.MODELS]
    assert [one["id"] for one in models[:4]] == ["lenet", "mlp", "resnet-mini", "resnet18"]
    assert models[0] == {"id": "lenet", "title": "LeNet-5 (ReLU, max pooling)", "available": True}


def test_lenet_is_described(lenet):
    described = lenet.get().json()
    layers = described["layers"]
    assert (described["parameters"], described["classes"]) == (61_706, list("0123456789"))
    assert [
        (one["name"], one["kind"], one["shape"], one["parameters"], one.get("receptive_field"))
        for one in layers
    ] == [
        ("input", "input", [1, 32, 32], 0, [1, 1]),
        ("conv1", "conv", [6, 28, 28], 156, [5, 5]),
        ("relu1", "relu", [6, 28, 28], 0, [5, 5]),
        ("pool1", "pool", [6, 14, 14], 0, [6, 6]),
        ("conv2", "conv", [16, 10, 10], 2416, [14, 14]),
        ("relu2", "relu", [16, 10, 10], 0, [14, 14]),
        ("pool2", "pool", [16, 5, 5], 0, [16, 16]),
        ("flatten", "flatten", [400], 0, None),
        ("fc1", "linear", [120], 48_120, None),
        ("relu3", "relu", [120], 0, None),
        ("fc2", "linear", [84], 10_164, None),
        ("relu4", "relu", [84], 0, None),
        ("fc3", "linear", [10], 850, None),
        ("softmax", "softmax", [10], 0, None),
    ]
    assert [one["sources"] for one in layers] == [[], *([one["name"]] for one in layers[:-1])]
    assert [one["signed"] for one in layers] == [one["parameters"] > 0 for one in layers]
    window = {"size": [2, 2], "stride": [2, 2], "padding": [0, 0], "dilation": [1, 1]}
    assert (layers[3]["window"], layers[3]["mode"]) == (window, "max")


@pytest.mark.parametrize("step", [10, swept(1)])
def test_there_are_a_hundred_samples_of_each_digit(lenet, step):
    samples = lenet.get("/samples").json()["samples"]
    assert Counter(sample["label"] for sample in samples) == dict.fromkeys("0123456789", 100)
    read = [
        lenet.predict({"sample": sample["id"]})["label"] == sample["label"]
        for sample in samples[::step]
    ]
    assert np.mean(read) >= 0.99


@pytest.mark.parametrize(
    ("query", "file"), [({}, "weights.safetensors"), ({"step": 0}, "snapshots/step-0.safetensors")]
)
@pytest.mark.parametrize("layer", ["conv1", "conv2", "fc1", "fc3"])
@pytest.mark.parametrize(("route", "part"), [("weights", ...), ("filters/5", 5)])
def test_weights_are_those_on_disk_in_every_format(lenet, route, part, layer, query, file):
    stored = safetensors.numpy.load_file(STORED / file)
    path = f"/layers/{layer}/{route}"
    as_json = lenet.get(path, **query).json()
    packed = safetensors.numpy.load(lenet.get(path, format="safetensors", **query).content)
    zipped = dict(np.load(io.BytesIO(lenet.get(path, format="npz", **query).content)))
    assert as_json["shape"] == list(stored[f"{layer}.weight"][part].shape)
    for reply in (as_json, packed, zipped):
        for name in ("weight", "bias"):
            expected = stored[f"{layer}.{name}"][part]
            np.testing.assert_array_equal(np.float32(reply[name]), expected, strict=True)
    assert Image.open(io.BytesIO(lenet.get(path, format="png", **query).content)).format == "PNG"


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/api/v1/models/vgg", 404, "lenet"),
        ("/api/v1/models/lenet/samples/seven", 404, "'seven'"),
        ("/api/v1/models/lenet/layers/conv3/weights", 404, "conv1, relu1"),
        ("/api/v1/models/lenet/layers/pool1/weights", 404, "conv1, conv2, fc1, fc2, fc3"),
        ("/api/v1/models/lenet/layers/conv1/filters/6", 404, "0 to 5"),
        ("/api/v1/models/lenet/layers/conv1/filters/-1", 404, "0 to 5"),
        ("/api/v1/models/lenet/layers/conv1/filters/x", 422, "integer"),
        ("/api/v1/models/lenet/layers/conv1/weights?step=2.5", 422, "step"),
        ("/api/v1/models/lenet/predict", 405, "GET"),
        ("/api/v2/models", 404, "/docs"),
        ("/static/missing.js", 404, "missing.js"),
    ],
)
def test_a_wrong_address_says_what_is_valid(client, path, status, words):
    assert words in refusal(client.get(path), status)
