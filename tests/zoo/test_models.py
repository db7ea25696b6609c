"""Every built-in model gives what plain PyTorch gives for its weights."""

import io
import json
import os
import shutil
from decimal import ROUND_UP, Context

import numpy as np
import pytest
import safetensors.numpy
import torch
from fastapi.testclient import TestClient
from PIL import Image
from safetensors.torch import load_file
from torch.nn import functional

from convscope import InvalidInput, paths, settings
from convscope.web.app import create_app
from convscope.zoo.library import from_settings
from convscope.zoo.stored import built_in
from tests.support import plain
from tests.support.api import Served, refusal
from tests.support.arithmetic import by_hand, some_units
from tests.support.sweeps import swept

CAT = paths.STATIC / "photos/cat.jpg"


@pytest.fixture(params=["mlp", "resnet-mini", "resnet18"])
def case(request, client):
    """A model's routes, a sample, and what PyTorch alone makes of an input."""
    name = request.param
    if name == "resnet18":
        weights = load_file(request.getfixturevalue("photo_weights"))
        return Served(client, name), {"sample": "cat"}, lambda x: plain.resnet18(weights, x)
    weights = load_file(paths.MODELS / name / "weights.safetensors")
    run = plain.mlp if name == "mlp" else plain.resnet_mini
    return Served(client, name), {"sample": "mnist-0"}, lambda x: run(weights, x)


@pytest.fixture
def resnet18(client, photo_weights):
    return Served(client, "resnet18")


def test_the_outputs_are_pytorchs(case):
    served, sample, run = case
    layers = served.layers(sample, layers="input,softmax")
    expected = run(torch.tensor(layers["input"])[None]).softmax(1)[0]
    np.testing.assert_allclose(layers["softmax"], expected, atol=1e-5)
    np.testing.assert_allclose(served.predict(sample)["probabilities"], expected, atol=1e-5)


@pytest.mark.parametrize("case", ["mlp", "resnet-mini", swept("resnet18")], indirect=True)
def test_every_layer_has_a_working_that_adds_up(case):
    served, sample, _ = case
    values = np.load(io.BytesIO(served.post("activations", sample, format="npz").content))
    for layer in served.get().json()["layers"][1:]:
        name = layer["name"]
        for unit in some_units(layer["shape"], 1)[1:]:
            reply = served.post(f"layers/{name}/working", sample, unit=",".join(map(str, unit)))
            working = {k: np.array(v, float) if k in ARRAYS else v for k, v in reply.json().items()}
            assert np.float32(working["value"]) == values[name][unit]
            assert by_hand(working, unit) == pytest.approx(working["value"], abs=1e-4), name


ARRAYS = ("inputs", "weight", "products", "exponentials")


def test_the_digit_models_are_trained_alike_and_reach_their_aims(model):
    mlp, mini = built_in("mlp").card, built_in("resnet-mini").card
    for card, least in ((mlp, 9850), (mini, 9950)):
        assert card.data == mlp.data
        assert card.data[0] == model.card.data[0]
        assert card.results[1].writers == model.card.results[1].writers
        assert card.recipe.model_dump(
            exclude={"snapshots", "also_steps"}
        ) == model.card.recipe.model_dump(exclude={"snapshots", "also_steps"})
        assert card.results[0].correct >= least
    assert mlp.parameters == 1025 * 300 + 301 * 100 + 101 * 10
    assert mini.parameters < 100_000


def test_resnet18_names_the_cat_and_the_coffee(resnet18):
    assert resnet18.predict(CAT.read_bytes())["label"] == "Egyptian cat"
    assert resnet18.predict({"sample": "coffee"})["label"] == "espresso"
    described = resnet18.get().json()
    assert (described["parameters"], described["classes"][281]) == (11_689_512, "tabby, tabby cat")


@pytest.mark.parametrize("size", [(384, 255), (301, 640), (224, 224), (90, 70)])
def test_a_photo_is_prepared_as_its_config_says(resnet18, size):
    """Bicubic to 224 / 0.95 on the shorter side, the centre 224, then ImageNet's mean and std."""
    photo, file = Image.open(CAT).resize(size), io.BytesIO()
    photo.save(file, "PNG")
    width, height = (int(235 * side / min(size)) for side in size)
    left, top = round((width - 224) / 2), round((height - 224) / 2)
    resized = photo.resize((width, height), Image.Resampling.BICUBIC)
    expected = np.asarray(resized.crop((left, top, left + 224, top + 224)))
    tensor = resnet18.layers(file.getvalue(), layers="input")["input"].transpose(1, 2, 0)
    levels = (tensor * [0.229, 0.224, 0.225] + [0.485, 0.456, 0.406]) * 255
    assert np.abs(levels - expected).max() < 1.01
    assert np.abs(levels - expected).mean() < 0.01


@pytest.mark.parametrize("fit", ["crop", "none", "ink"])
def test_a_photos_copy_and_its_placement_each_give_the_same_input(resnet18, fit):
    expected = resnet18.layers(CAT.read_bytes(), layers="input", fit=fit)["input"]
    copy = resnet18.post("input", CAT.read_bytes(), fit=fit)
    assert fit == "ink" or len(copy.content) < 200_000
    held = {"sample": "cat", "fit": fit, "placement": copy.json()["placement"]}
    for given in (copy.json()["input"], held):
        np.testing.assert_array_equal(resnet18.layers(given, layers="input")["input"], expected)


def test_a_large_reply_is_streamed_as_the_same_json(resnet18, photo_weights):
    stored = safetensors.numpy.load_file(photo_weights)
    reply = resnet18.get("/layers/layer3.0.conv2/weights")
    assert "content-length" not in reply.headers
    np.testing.assert_array_equal(
        np.float32(reply.json()["weight"]), stored["layer3.0.conv2.weight"]
    )
    query = {"layers": "input,conv1,maxpool,fc"}
    packed = resnet18.post("activations", {"sample": "cat"}, format="safetensors", **query)
    exact, listed = (
        safetensors.numpy.load(packed.content),
        resnet18.layers({"sample": "cat"}, **query),
    )
    assert list(listed) == query["layers"].split(",")
    for name, values in listed.items():
        np.testing.assert_array_equal(values, exact[name], strict=True)


def test_each_layer_can_be_narrowed_in_its_own_way(resnet18):
    whole = resnet18.layers({"sample": "cat"}, layers="conv1,layer4.1.relu2,fc")
    query = {"layers": "conv1:8-15:56,layer4.1.relu2:500-511,fc", "dtype": "mixed"}
    content = resnet18.post("activations", {"sample": "cat"}, format="safetensors", **query).content
    parts = safetensors.numpy.load(content)
    np.testing.assert_array_equal(parts["fc"], whole["fc"], strict=True)
    np.testing.assert_array_equal(
        parts["layer4.1.relu2"], whole["layer4.1.relu2"][500:], strict=True
    )
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    halved = functional.avg_pool2d(torch.tensor(whole["conv1"][8:16]), 2).numpy()
    codings = json.loads(header["__metadata__"]["scales"])["conv1"]
    for stored, coding, expected in zip(parts["conv1"], codings, halved, strict=True):
        values = (stored.astype(float) - coding["zero_point"]) * coding["scale"]
        np.testing.assert_allclose(values, expected, atol=np.abs(expected).max() / 250)
    wrong = resnet18.post("activations", {"sample": "cat"}, layers="conv1:0-3:big")
    assert "conv1:0-7:32" in refusal(wrong, 422)
    assert "and 57 more" in refusal(resnet18.get("/layers/conv9/weights"), 404)


def test_a_filters_maps_can_be_narrowed_without_changing_their_sum(resnet18):
    route = "layers/layer1.0.conv1/filters/3/maps"
    whole = resnet18.post(route, {"sample": "cat"}).json()
    part = resnet18.post(route, {"sample": "cat"}, max_channels=2, max_size=28).json()
    assert part["weight"] == whole["weight"][:2]
    for name, expected in (("partials", whole["partials"][:2]), ("sum", [whole["sum"]])):
        halved = functional.avg_pool2d(torch.tensor(expected), 2).squeeze(0)
        np.testing.assert_allclose(part[name], halved, atol=1e-4)


def test_few_photos_still_give_nine_patches_apart(resnet18):
    patches = resnet18.get("/layers/layer2.0.relu2/patches/5", max_size=20).json()["patches"]
    assert len({(one["sample"], *one["unit"]) for one in patches}) == 9
    for patch in patches:
        values = resnet18.layers({"sample": patch["sample"]}, layers="layer2.0.relu2:5")
        assert values["layer2.0.relu2"][0][*patch["unit"][1:]] == np.float32(patch["value"])
        assert max(np.shape(patch["pixels"])[1:]) <= 20


def test_the_first_filters_are_drawn_in_colour(resnet18, photo_weights):
    weight = safetensors.numpy.load_file(photo_weights)["conv1.weight"]
    figure = Image.open(io.BytesIO(resnet18.get("/layers/conv1/weights", format="png").content))
    drawn = {colour for _, colour in figure.getcolors(1 << 24)}
    # As on the page, the scale holds 98% of the weights, and its end is rounded up to two figures.
    most = torch.tensor(weight).abs().quantile(0.98, interpolation="lower").item()
    limit = float(Context(prec=2, rounding=ROUND_UP).create_decimal(most))
    expected = np.rint(((weight / limit).clip(-1, 1) + 1) * 127.5).transpose(0, 2, 3, 1)
    assert set(map(tuple, expected.reshape(-1, 3).astype(int).tolist())) <= drawn


def test_a_figure_of_a_huge_layer_stays_small(resnet18):
    for reply in (
        resnet18.get("/layers/layer4.1.conv2/weights", format="png"),
        resnet18.post("activations", {"sample": "cat"}, format="png"),
    ):
        width, height = Image.open(io.BytesIO(reply.content)).size
        assert width * height < 30_000_000


def test_a_histogram_counts_the_whole_layer(resnet18):
    values = resnet18.layers({"sample": "cat"}, layers="relu1")["relu1"]
    found = resnet18.post("layers/relu1/histogram", {"sample": "cat"}).json()
    expected = torch.tensor(values[values != 0]).double().histc(24, 0, found["high"])
    assert (found["low"], found["counts"]) == (0, expected.tolist())
    assert (found["zeros"], found["positive"]) == ((values == 0).sum(), (values > 0).sum())


def test_a_folder_of_models_is_served_beside_the_built_in_ones(tmp_path):
    for name, source in (("lenet", "mlp"), ("第 2 run #1", "resnet-mini"), ("lenet-2", "lenet")):
        shutil.copytree(paths.MODELS / source, tmp_path / name)
    (tmp_path / "still training").mkdir()
    with TestClient(create_app(from_settings(settings.load(models=tmp_path)))) as client:
        listed = client.get("/api/v1/models").json()["models"]
        assert [one["id"] for one in listed[:4]] == ["lenet-2", "lenet-2-2", "2-run-1", "lenet"]
        assert listed[2]["title"] == "第 2 run #1: Small residual network"
        mine, shipped = (
            Served(client, one).predict({"sample": "mnist-8"}) for one in ("lenet-2", "mlp")
        )
        assert mine["probabilities"] == pytest.approx(shipped["probabilities"], abs=1e-6)
    assert from_settings(settings.load(models=tmp_path / "lenet-2")).first.id == "lenet-2"
    photo_named = shutil.copytree(paths.MODELS / "mlp", tmp_path / "vgg16")
    ids = [one.id for one in from_settings(settings.load(models=photo_named)).entries()]
    assert [one for one in ids if "vgg16" in one] == ["vgg16-2", "vgg16"]
    with pytest.raises(InvalidInput, match="holds no model folder"):
        from_settings(settings.load(models=tmp_path / "still training"))


def test_a_folder_whose_name_is_not_utf_8_is_served(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    shutil.copytree(paths.MODELS / "lenet", folder)
    (folder / "snapshots/step-1.safetensors").unlink()
    with TestClient(create_app(from_settings(settings.load(models=tmp_path)))) as client:
        assert client.get("/api/v1/models").json()["models"][0]["title"].startswith("caf\ufffd: ")
        assert "caf\ufffd" in client.get("/").text
        assert "Cannot read" in refusal(client.get("/api/v1/models/caf?step=1"), 422)
