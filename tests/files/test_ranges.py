"""The range of a model's pixels: from a flag, the file, the labels, or the request."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

from convscope import Client, settings, show
from convscope.errors import InvalidInput
from convscope.zoo.samples import mnist_training
from tests.data.rows import built, described, filled, score, served, shown
from tests.files.checks import opened
from tests.files.onnx_models import Graph
from tests.js.node import in_node

pytestmark = [pytest.mark.usefixtures("workdir"), pytest.mark.filterwarnings("ignore:::keras")]
COLOUR = np.float32([200, 100, 30])
# As keras.applications.imagenet_utils and torchvision give them.
EXPECTED = {
    "0..1": COLOUR / 255,
    "0..255": COLOUR,
    "-1..1": COLOUR / 127.5 - 1,
    "imagenet": (COLOUR / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225],
    "caffe": COLOUR[::-1] - [103.939, 116.779, 123.68],
}


def received(api, **query):
    picture = np.full((12, 12, 3), COLOUR, np.uint8)
    picture[0] = 0
    Image.fromarray(picture).save("colour.png")
    content = Path("colour.png").read_bytes()
    reply = api.post("activations", params={"layers": "input", **query}, content=content).json()
    return np.array(reply["layers"][0]["values"])[:, 6, 6]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_flag_or_a_request_names_the_range(name, capsys):
    flags = built()[1]
    with served(flags, pixels=name) as api:
        np.testing.assert_allclose(received(api), EXPECTED[name], atol=1e-4)
        assert [*map(described(api).get, ("range", "range_source"))] == [name, "given"]
    assert "pixels" not in capsys.readouterr().err
    with served(flags) as api:
        np.testing.assert_allclose(received(api, range=name), EXPECTED[name], atol=1e-4)
        np.testing.assert_allclose(received(api), EXPECTED["0..1"], atol=1e-6)
        assert described(api)["range_source"] == "assumed"
        own = api.get(str(api.base_url).rstrip("/"), params={"range": name}).json()
        assert own["layers"][0]["signed"] == (name not in ("0..1", "0..255"))
    assert "assumed to be 0..1" in capsys.readouterr().err


def test_the_page_puts_blue_first_as_the_server_does():
    spec = opened(built()[1]["model"], input_shape="3,12,12", pixels="caffe").input_spec
    program = """const inputs = await import("./engine/pictures/input.ts");
    const picture = { shape: [3, 12, 12], values: Float32Array.from(given.values), size: [12, 12],
      toSource: [1, 0, 0, 1, 0, 0] };
    const plain = inputs.fromPicture(given.spec, picture, "none");
    const fitted = inputs.retouched(given.spec, plain, []);
    console.log(JSON.stringify([...fitted.values]));"""
    own = {"layers": [{"shape": spec.shape}], "mean": spec.mean, "std": spec.std, "bgr": True}
    found = in_node(program, {"spec": own, "values": np.repeat(COLOUR / 255, 144).tolist()})
    np.testing.assert_allclose(found, np.repeat(EXPECTED["caffe"], 144), atol=1e-3)


@pytest.mark.parametrize("text", ["0-255", "[0, 255]", "０..２５５", "0 to 255", "0…255"])  # noqa: RUF001
def test_a_range_as_people_type_it(text):
    assert settings.load(model="m.h5", pixels=text).pixels == "0..255"


def test_a_wrong_range_is_refused():
    with pytest.raises(InvalidInput, match=r"pixels.*'0\.\.1', '0\.\.255'"):
        settings.load(model="m.h5", pixels="0..2")
    with pytest.raises(InvalidInput, match="either that or them"):
        served(built()[1], pixels="0..1", mean="0.5")
    with served(built(channels=1)[1]) as api:
        for name in ("caffe", "bytes"):
            assert (
                api.post("predict", params={"range": name}, json={"strokes": []}).status_code == 422
            )


def test_the_labels_choose_a_range_that_is_clearly_better(capsys):
    """On 0..1, this network answers 0 to everything."""
    flags = built(end="(z + 3) / 255 + torch.tensor([1.0, 0, 0])")[1]
    filled("val", "abc")
    with served(flags, dataset="val") as api:
        assert score(api) == [18, 18]
        assert [*map(described(api).get, ("range", "range_source"))] == ["0..255", "data"]
        other = api.get("survey", params={"range": "0..1"}).json()
        assert (other["correct"], other["notes"]) == (6, [])
        assert "--pixels 0..255" in str(other)
        assert score(api) == [18, 18]
    assert "taken as 0..255. That way the model reads 100%" in capsys.readouterr().err
    with served(flags, dataset="val", pixels="0..1") as api:
        assert score(api) == [6, 18]


def test_a_range_that_is_no_better_is_not_taken():
    filled("val", "abc")
    with served(built()[1], dataset="val") as api:
        assert [*map(described(api).get, ("range", "range_source"))] == ["0..1", "assumed"]


def test_the_sample_digits_settle_the_range_of_a_model_that_reads_them():
    """Each class is the nearest mean digit, which only the range of those means finds."""
    pixels, labels = mnist_training()
    means = np.stack([pixels[labels == digit].mean(0).ravel() for digit in range(10)])
    g = Graph([1, 784])
    g.add("Gemm", "picture", means.T / 1e5, -(means**2).sum(1) / 2e5)
    spec = opened(g.saved("model.onnx")).input_spec
    assert (spec.range, spec.source) == ("0..255", "digits")
    with shown(nn.Sequential(nn.Linear(784, 10)), torch.rand(1, 784)) as client:
        assert client.describe()["range_source"] == "assumed"


def test_a_client_asks_in_a_range():
    viewer = show(built()[0], torch.rand(1, 3, 12, 12), block=False)
    with viewer, Client(viewer.url, range="-1..1") as client:
        assert client.describe()["range"] == "-1..1"


def teachable_machine(keras):
    layers = keras.layers
    base = keras.Sequential([keras.Input((8, 8, 3)), layers.Conv2D(2, 3), layers.Flatten()])
    head = keras.Sequential([layers.Dense(2, activation="softmax", name="dense_Dense2")])
    keras.Sequential([keras.Input((8, 8, 3)), base, head]).save("keras_model.h5")
    Path("labels.txt").write_text("0 Class 1\n1 纸 杯\n", "utf-8")


def test_teachable_machines_export_brings_its_range_crop_and_labels(keras):
    teachable_machine(keras)
    with zipfile.ZipFile("converted_keras.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("keras_model.h5", "labels.txt"):
            archive.write(name)
    for path in ("keras_model.h5", "converted_keras.zip"):
        model = opened(path)
        assert model.classes == ("Class 1", "纸 杯")
        assert (model.input_spec.range, model.input_spec.fit) == ("-1..1", "crop")
    Path("elsewhere").mkdir()
    Path("elsewhere/labels.txt").symlink_to(Path("labels.txt").absolute())
    assert opened(shutil.copy("keras_model.h5", "elsewhere")).classes == ("0", "1")


@pytest.mark.parametrize(
    ("shape", "fit"), [((9, 9, 3), "none"), ((48, 48, 1), "none"), ((28, 28), "ink")]
)
def test_a_keras_model_gets_its_photos_stretched(keras, shape, fit):
    keras.Sequential([keras.Input(shape), keras.layers.Flatten(), keras.layers.Dense(2)]).save(
        "m.h5"
    )
    assert opened("m.h5").input_spec.fit == fit


@pytest.mark.parametrize("count", [2, 20])
@pytest.mark.parametrize(
    ("scale", "shift", "expected"),
    [(1, 0, ["0..1", "assumed"]), (255, 0, ["0..255", "data"]), (2, -1, ["-1..1", "data"])],
)
def test_example_inputs_show_their_range_unless_they_may_be_noise(count, scale, shift, expected):
    with shown(built()[0], torch.rand(count, 3, 12, 12) * scale + shift) as client:
        assert [*map(client.describe().get, ("range", "range_source"))] == expected
