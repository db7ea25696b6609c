import io
import json
import struct

import numpy as np
import pytest
import safetensors.numpy
from PIL import Image
from scipy import signal, special

from tests.support.api import refusal
from tests.support.handwriting import PATHS, photo, saved, strokes
from tests.support.plots import tiles_in_png

FOUR = {"strokes": strokes("4")}


def recompute(lenet, picture, **query):
    """LeNet in float64, from the served weights, with neither torch nor convscope."""

    def conv(name, maps):
        weight, bias = lenet.weights(name, **query)
        sums = np.concatenate([signal.correlate(maps, w, "valid", "direct") for w in weight])
        return sums + bias[:, None, None]

    def pool(maps):
        return maps.reshape(len(maps), -1, 2, maps.shape[2] // 2, 2).max(axis=(2, 4))

    def dense(name, vector):
        weight, bias = lenet.weights(name, **query)
        return weight @ vector + bias

    v = {"input": picture.astype(np.float64)}
    for n, source in ((1, "input"), (2, "pool1")):
        v[f"conv{n}"] = conv(f"conv{n}", v[source])
        v[f"relu{n}"] = v[f"conv{n}"].clip(0)
        v[f"pool{n}"] = pool(v[f"relu{n}"])
    v["flatten"] = v["pool2"].ravel()
    for n, source in ((1, "flatten"), (2, "relu3")):
        v[f"fc{n}"] = dense(f"fc{n}", v[source])
        v[f"relu{n + 2}"] = v[f"fc{n}"].clip(0)
    v["fc3"] = dense("fc3", v["relu4"])
    v["softmax"] = special.softmax(v["fc3"])
    return v


def metadata(content):
    (length,) = struct.unpack_from("<Q", content)
    return {
        k: json.loads(v) for k, v in json.loads(content[8 : 8 + length])["__metadata__"].items()
    }


@pytest.mark.parametrize("query", [{}, {"step": 0}], ids=["trained", "untrained"])
@pytest.mark.parametrize(
    "given",
    [
        FOUR,
        {"strokes": []},
        {"sample": "mnist-8"},
        {"tensor": np.random.default_rng(0).normal(size=(1, 32, 32)).tolist()},
        saved(photo(PATHS["5"], size=(300, 400)), "JPEG"),
    ],
    ids=["strokes", "blank", "sample", "tensor", "photo"],
)
def test_every_layer_follows_from_the_served_weights(lenet, given, query):
    served = lenet.layers(given, **query)
    expected = recompute(lenet, served["input"], **query)
    assert list(served) == list(expected)
    for name, values in expected.items():
        assert served[name].shape == values.shape
        np.testing.assert_allclose(served[name], values, rtol=1e-4, atol=1e-4, err_msg=name)


def test_the_prediction_is_the_last_layer(lenet):
    reply = lenet.post("activations", FOUR).json()
    assert reply["prediction"] == lenet.predict(FOUR)
    assert (reply["prediction"]["label"], reply["prediction"]["index"]) == ("4", 4)
    last = np.float32(reply["layers"][-1]["values"])
    np.testing.assert_array_equal(np.float32(reply["prediction"]["probabilities"]), last)
    assert all(list(np.shape(layer["values"])) == layer["shape"] for layer in reply["layers"])


def test_json_npz_and_safetensors_hold_the_same_bits(lenet):
    expected = lenet.layers(FOUR)
    packed = lenet.post("activations", FOUR, format="safetensors").content
    zipped = lenet.post("activations", FOUR, format="npz").content
    for arrays in (safetensors.numpy.load(packed), dict(np.load(io.BytesIO(zipped)))):
        assert arrays.keys() == expected.keys()
        for name, values in expected.items():
            np.testing.assert_array_equal(arrays[name], values, strict=True)
    assert metadata(packed) == {"prediction": lenet.predict(FOUR)}


@pytest.mark.parametrize("given", [FOUR, {"strokes": []}], ids=["ink", "blank"])
def test_bytes_are_within_half_a_step_of_the_values(lenet, given):
    packed = lenet.post("activations", given, format="safetensors", dtype="uint8").content
    arrays, scales = safetensors.numpy.load(packed), metadata(packed)["scales"]
    for name, values in lenet.layers(given).items():
        assert arrays[name].dtype == np.uint8
        restored = (arrays[name].astype(float) - scales[name]["zero_point"]) * scales[name]["scale"]
        np.testing.assert_allclose(restored, values, atol=np.abs(values).max() / 253)
        assert not restored[values == 0].any()


def test_a_png_shows_the_values_the_right_way_up(lenet):
    tensor = np.zeros((1, 32, 32))
    tensor[0, 2:6, 8:28] = 1
    response = lenet.post("activations", {"tensor": tensor.tolist()}, format="png", layers="input")
    assert response.headers["content-type"] == "image/png"
    (tile,) = tiles_in_png(Image.open(io.BytesIO(response.content)))
    middles = ((np.arange(32) + 0.5) * len(tile) / 32).astype(int)
    np.testing.assert_array_equal(tile[np.ix_(middles, middles)][..., 0], 255 * tensor[0])


@pytest.mark.parametrize("query", [{}, {"channels": "0"}, {"max_size": 1}])
def test_a_png_of_all_layers_opens(lenet, query):
    image = Image.open(io.BytesIO(lenet.post("activations", FOUR, format="png", **query).content))
    assert image.height > 14 * 40


@pytest.mark.parametrize("layers", ["fc3,conv1", " conv1, fc3,", ["conv1", "fc3", "conv1"]])
def test_layers_come_in_execution_order(lenet, layers):
    assert list(lenet.layers(FOUR, layers=layers)) == ["conv1", "fc3"]


def test_channels_cut_the_first_axis(lenet):
    whole, part = lenet.layers(FOUR), lenet.layers(FOUR, channels="4-7,2")
    assert "input" not in part
    np.testing.assert_array_equal(part["conv1"], whole["conv1"][[2, 4, 5]])
    np.testing.assert_array_equal(part["conv2"], whole["conv2"][[2, 4, 5, 6, 7]])
    np.testing.assert_array_equal(part["fc1"], whole["fc1"][[2, 4, 5, 6, 7]])


def test_thumbnails_are_averages(lenet):
    whole, small = lenet.layers(FOUR), lenet.layers(FOUR, max_size=14)
    means = whole["conv1"].reshape(6, 14, 2, 14, 2).mean(axis=(2, 4))
    np.testing.assert_allclose(small["conv1"], means, atol=1e-6)
    for name in ("conv2", "flatten"):
        np.testing.assert_array_equal(small[name], whole[name])


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ({"layers": "conv9"}, 404, "conv1, relu1"),
        ({"layer": "conv1"}, 422, "'layer'"),
        ({"channels": "5-2"}, 422, "0-15"),
        ({"channels": "-1"}, 422, "0-15"),
        ({"channels": "900"}, 422, "399"),
        ({"channels": "6", "layers": "conv1"}, 422, "0 to 5"),
        ({"max_size": 0}, 422, "max_size"),
        ({"format": "csv"}, 422, "safetensors"),
        ({"dtype": "uint8"}, 422, "format=safetensors"),
        ({"step": 999_999}, 422, "0, 1, "),
    ],
)
def test_a_bad_query_says_what_is_valid(lenet, query, status, words):
    assert words in refusal(lenet.post("activations", FOUR, **query), status)
