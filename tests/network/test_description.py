"""A description and its weights are enough to run a network, with NumPy and no more."""

import io

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient
from scipy import special
from torch import nn

from convscope.web.app import create_app
from convscope.zoo.library import Library
from tests.support import students
from tests.support.api import Served

FUNCTIONS = {"min": np.minimum, "max": np.maximum, "erf": special.erf} | {
    name: getattr(np, name) for name in ("tanh", "exp", "sqrt")
}


def windows(x, layer, fill, counted=(0, 0)):
    """C×Y×h×X×w. So many cells of padding are zeros, and any beyond them hold `fill`."""
    x = np.pad(x, [(0, 0), *((n, n) for n in counted)])
    x = np.pad(x, ((0, 0), (0, 1), (0, 1)), constant_values=fill)
    for axis, (name, pad) in enumerate(zip(("rows", "columns"), counted, strict=True)):
        taps, size = layer["taps"][name], x.shape[1 + 2 * axis] - 1
        longest = max(map(len, taps))
        places = np.array([[*np.add(row, pad), *[size] * (longest - len(row))] for row in taps])
        x = x.take(np.where((places < 0) | (places > size), size, places), 1 + 2 * axis)
    return x


def computed(layer, sources, weight=1.0, bias=0.0):
    x = sources[0]

    def by_channel(values):
        return np.reshape(values, (-1, *[1] * (len(layer["shape"]) - 1)))

    match layer["kind"]:
        case "conv":
            parts = (np.split(one, layer["groups"]) for one in (windows(x, layer, 0), weight))
            sums = [np.tensordot(w, p, ((1, 2, 3), (0, 2, 4))) for p, w in zip(*parts, strict=True)]
            return np.concatenate(sums) + by_channel(bias)
        case "linear":
            return weight @ x.ravel() + bias
        case "pool":
            counted = layer["window"]["padding"] if layer.get("count_padding") else (0, 0)
            reduce = np.nanmax if layer["mode"] == "max" else np.nanmean
            return reduce(windows(x, layer, np.nan, counted), axis=(2, 4))
        case "batchnorm":
            deviation = np.sqrt(by_channel(layer["variance"]) + layer["epsilon"])
            normal = (x - by_channel(layer["mean"])) / deviation
            return normal * by_channel(weight) + by_channel(bias)
        case "pad":
            left, right, top, bottom = layer["padding"]
            how = {
                "mode": {"replicate": "edge", "circular": "wrap"}.get(m := layer["padding_mode"], m)
            }
            how |= {"constant_values": layer["fill"]} if "fill" in layer else {}
            return np.pad(x, ((0, 0), (top, bottom), (left, right)), **how)
        case "concat":
            return np.concatenate(sources, layer["axis"])
        case "activation":
            return eval(layer["formula"], FUNCTIONS | {"x": x})
    return {
        "relu": lambda: np.maximum(x, 0),
        "flatten": x.ravel,
        "add": lambda: x + sources[1],
        "multiply": lambda: x * sources[1],
        "softmax": lambda: special.softmax(x.ravel()),
        "logsoftmax": lambda: special.log_softmax(x.ravel()),
    }[layer["kind"]]()


def arrays(reply):
    return dict(np.load(io.BytesIO(reply.raise_for_status().content)))


def assert_runs_from_replies(served):
    sample = served.get("/samples").json()["samples"][0]["id"]
    expected = arrays(served.post("activations", {"sample": sample}, format="npz"))
    first, *layers = served.get().json()["layers"]
    values = {first["name"]: expected[first["name"]].astype(float)}
    for layer in layers:
        name = layer["name"]
        path = f"/layers/{name}/weights"
        weights = arrays(served.get(path, format="npz")) if "weight_shape" in layer else {}
        values[name] = computed(layer, [values[one] for one in layer["sources"]], **weights)
        assert values[name].shape == tuple(layer["shape"]), name
        assert len(layer["axes"]) == len(layer["shape"]), name
        tolerance = 1e-4 * np.abs(expected[name]).max()
        np.testing.assert_allclose(values[name], expected[name], 0, tolerance, err_msg=name)


@pytest.mark.parametrize("name", ["lenet", "mlp", "resnet-mini", "resnet18"])
def test_a_built_in_model(client, request, name):
    if name == "resnet18":
        request.getfixturevalue("photo_weights")
    assert_runs_from_replies(Served(client, name))


@pytest.mark.parametrize("name", students.EXPLAINED)
def test_a_students_model(name):
    with TestClient(create_app(Library([students.as_model(*students.made(name))]))) as client:
        assert_runs_from_replies(Served(client, "custom"))


def test_an_activations_arguments_are_exact():
    module = nn.Sequential(nn.LeakyReLU(1 / 3), nn.Flatten())
    model = students.as_model(module, torch.rand(1, 1, 2, 2))
    assert model.network().layers["leaky_relu0"].arguments == {"negative_slope": 1 / 3}
