import io
import socket

import numpy as np
import pytest
import torch
from PIL import Image

import convscope
from convscope import Client, paths
from convscope.web.app import create_app
from tests.support.hosting import running

CAT = paths.STATIC / "photos/cat.jpg"


@pytest.fixture(scope="module")
def url():
    with running(create_app()) as url:
        yield url


@pytest.fixture
def digits(url):
    with Client(url) as client:
        yield client


def test_every_form_of_a_digit_gives_the_same_arrays(digits, lenet, model, tmp_path):
    pixels = model.samples["mnist-1"].pixels
    expected = lenet.layers({"sample": "mnist-1"})
    path = tmp_path / "二 two.png"
    Image.fromarray(pixels).save(path)
    tensor = torch.tensor(expected["input"], requires_grad=True)
    for given in (
        *(path, str(path), path.read_bytes(), Image.fromarray(pixels), {"sample": "mnist-1"}),
        *(pixels, pixels / 255, pixels.tolist(), pixels.ravel(), pixels[None], pixels[..., None]),
        *({"pixels": pixels}, {"tensor": tensor}, io.BytesIO(path.read_bytes())),
        *(bytearray(path.read_bytes()), torch.tensor(pixels).bfloat16()),
        *(np.dstack([pixels] * 3), expected["input"], tensor, tensor[None]),
    ):
        layers = digits.activations(given)
        assert list(layers) == list(expected)
        assert layers["conv2"].dtype == np.float32
        np.testing.assert_allclose(layers["conv2"], expected["conv2"], atol=1e-5)
    answer = digits.predict(path)
    assert (answer.label, answer.index, answer.probabilities.argmax()) == ("2", 2, 2)


def test_every_form_of_a_photo_gives_the_same_input(url, photo_weights):
    photo = Image.open(CAT).convert("RGB")
    array, sideways, exif = np.asarray(photo), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    photo.transpose(Image.Transpose.ROTATE_90).save(sideways, "PNG", exif=exif)
    with Client(url, "resnet18") as client:
        expected = client.activations(CAT, "input")["input"]
        forms = (photo, photo.convert("CMYK"), Image.open(sideways), array, array / 255)
        for given in (*forms, array.transpose(2, 0, 1), expected):
            np.testing.assert_array_equal(client.activations(given, ["input"])["input"], expected)


def test_gradients(digits, lenet):
    found = digits.gradients({"sample": "mnist-0"}, 3, "conv1", channels=[1, 4])
    reply = lenet.post("gradients", {"sample": "mnist-0"}, label=3, layers="conv1").json()
    assert found["loss"] == reply["loss"]
    for part, array in found["layers"]["conv1"].items():
        np.testing.assert_array_equal(array, np.float32(reply["layers"][0][part])[[1, 4]])


def test_weights_workings_and_narrowing(digits, lenet):
    weight, bias = lenet.weights("conv2", step=0)
    np.testing.assert_array_equal(digits.weights("conv2", step=0)["weight"], weight)
    assert digits.weights("conv2", 3, step=0)["bias"] == bias[3]
    edited = digits.edited_weights("conv2", [{"layer": "conv2", "filter": 3, "off": True}], step=0)
    np.testing.assert_array_equal(
        edited["weight"], weight * (np.arange(16) != 3).reshape(-1, 1, 1, 1)
    )
    working = digits.working({"sample": "mnist-0"}, "conv2", (3, 4, 5))
    total = (working["inputs"] * working["weight"]).sum() + working["bias"]
    assert total == pytest.approx(working["value"], abs=1e-5)
    some = digits.activations({"sample": "mnist-0"}, ["conv1"], channels=range(2), max_size=7)
    assert {name: array.shape for name, array in some.items()} == {"conv1": (2, 7, 7)}
    assert digits.predict(np.zeros((28, 28))).probabilities is None
    assert digits.models()[0]["id"] == digits.describe()["id"] == "lenet"


@pytest.mark.parametrize(
    ("ask", "kind", "words"),
    [
        (lambda c: c.weights("a/b?"), convscope.NotFound, "a/b"),
        (lambda c: c.weights("conv1", 6), convscope.NotFound, "0 to 5"),
        (lambda c: c.predict(b"words"), convscope.NotAPicture, "PNG"),
        (lambda c: c.predict(np.ones((1, 28, 28))), convscope.InvalidInput, "exactly 1×32×32"),
        (lambda c: c.predict(np.ones((4, 1, 28, 28))), convscope.InvalidInput, "is no picture"),
        (lambda c: c.predict([[np.nan]]), convscope.InvalidInput, "NaN"),
        (lambda c: c.predict(None), convscope.InvalidInput, "must hold numbers"),
        (lambda c: c.predict([[1], [2, 3]]), convscope.InvalidInput, "rows of equal length"),
        (lambda c: c.predict({"pixels": object()}), convscope.InvalidInput, "this object"),
        (lambda c: c.predict({(1, 2): 3}), convscope.InvalidInput, "cannot be sent as JSON"),
        (lambda c: c.predict(io.StringIO("7")), convscope.InvalidInput, "'rb'"),
        (lambda c: c.weights(0), convscope.NotFound, "no layer '0'"),
        (lambda c: c.predict("gone.png"), FileNotFoundError, "gone.png"),
    ],
)
def test_a_refusal_is_raised_in_the_servers_words(digits, ask, kind, words):
    with pytest.raises(kind, match=words):
        ask(digits)


def test_a_server_that_is_slow_to_answer_is_busy():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = Client(f"127.0.0.1:{silent.getsockname()[1]}", timeout=0.2)
        with client, pytest.raises(convscope.Busy, match="slow to answer"):
            client.models()


def test_a_server_that_is_not_there_is_said_in_words():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        client = Client(f"127.0.0.1:{unused.getsockname()[1]}")
        with client, pytest.raises(convscope.ConvscopeError, match="is `convscope serve` running"):
            client.models()
