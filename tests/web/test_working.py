import io

import numpy as np
import pytest
import safetensors.numpy
import torch
from PIL import Image

from convscope.web.schemas.layers import Working
from convscope.web.schemas.network import FilterMaps, PatchList
from tests.support.api import refusal
from tests.support.handwriting import drawn, saved

SEVEN = {"sample": "mnist-0"}


@pytest.fixture(scope="module")
def values(lenet):
    return lenet.layers(SEVEN)


def working(lenet, layer, unit, given=SEVEN, **query):
    return lenet.post(f"layers/{layer}/working", given, unit=unit, **query)


def test_a_convolutions_working_is_its_patch_times_its_kernel(lenet, values):
    reply = working(lenet, "conv2", "3,4,5").json()
    weight, bias = lenet.weights("conv2")
    assert (reply["kind"], np.float32(reply["value"])) == ("conv", values["conv2"][3, 4, 5])
    np.testing.assert_array_equal(np.float32(reply["inputs"]), values["pool1"][:, 4:9, 5:10])
    np.testing.assert_array_equal(np.float32(reply["weight"]), weight[3])
    assert np.float32(reply["bias"]) == bias[3]
    assert reply["region"] == {"top": 8, "left": 10, "bottom": 21, "right": 23}


def test_every_layers_working_matches_its_schema(lenet, values):
    for name, array in values.items():
        response = working(lenet, name, ",".join(str(size // 2) for size in array.shape))
        parsed = Working.model_validate_json(response.content, strict=True)
        assert parsed.model_dump(mode="json", exclude_unset=True) == response.json()
        assert np.float32(parsed.value) == array[tuple(size // 2 for size in array.shape)]


def test_the_working_follows_an_upload_and_a_snapshot(lenet):
    file = saved(drawn("3"))
    expected = lenet.layers(file, step=0)["fc3"][3]
    reply = working(lenet, "fc3", "3", file, step=0).json()
    assert np.float32(reply["value"]) == expected
    assert np.dot(reply["inputs"], reply["weight"]) + reply["bias"] == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize(
    "unit", ["(1, 2, 3)", "[1,2,3]", " 1, 2, 3 ", "\uff11\uff0c\uff12\uff0c\uff13"]
)
def test_a_unit_may_be_written_as_people_write_it(lenet, unit):
    assert working(lenet, "conv1", unit).json() == working(lenet, "conv1", "1,2,3").json()


@pytest.mark.parametrize(
    "unit", ["6,0,0", "0,28,0", "0,0,-1", "0,0", "0,0,0,0", "", "a,b,c", "0,1.5,0", "9" * 999]
)
def test_a_bad_unit_is_told_what_is_valid(lenet, unit):
    detail = refusal(working(lenet, "conv1", unit), 422)
    assert "channel 0 to 5, row 0 to 27, column 0 to 27" in detail


def test_other_errors_name_what_is_valid(lenet):
    assert "index 0 to 119" in refusal(working(lenet, "fc1", "120"), 422)
    assert "unit=0,0,0" in refusal(lenet.post("layers/conv1/working", SEVEN), 422)
    assert "?unit=" in refusal(working(lenet, "fc1", "0", SEVEN | {"unit": 0}), 422)
    assert "conv1, relu1" in refusal(working(lenet, "conv9", "0"), 404)
    assert "0 to 15" in refusal(lenet.post("layers/conv2/filters/16/maps", SEVEN), 404)
    assert "conv1, conv2, fc1" in refusal(lenet.post("layers/pool1/filters/0/maps", SEVEN), 404)
    assert "0 to 5" in refusal(lenet.get("/layers/relu1/patches/6"), 404)
    assert "0 to 9" in refusal(lenet.get("/layers/fc3/patches/-1"), 404)


@pytest.mark.parametrize(
    ("layer", "shape"), [("conv2", (6, 5, 5)), ("fc1", (16, 5, 5)), ("fc2", (120,))]
)
def test_a_filters_maps_add_up_in_every_format(lenet, values, layer, shape):
    def ask(**query):
        return lenet.post(f"layers/{layer}/filters/7/maps", SEVEN, **query).content

    plain = FilterMaps.model_validate_json(ask(), strict=True).model_dump()
    for arrays in (
        np.load(io.BytesIO(ask(format="npz"))),
        safetensors.numpy.load(ask(format="safetensors")),
    ):
        assert set(arrays) == set(plain) - {"first_channel"}
        for name in arrays:
            np.testing.assert_array_equal(arrays[name], np.float32(plain[name]))
    np.testing.assert_array_equal(arrays["weight"], lenet.weights(layer)[0][7].reshape(shape))
    np.testing.assert_array_equal(arrays["result"], values[layer][7])
    total = arrays["partials"].sum(axis=0 if layer == "conv2" else None)
    np.testing.assert_allclose(total + arrays["bias"], values[layer][7], atol=1e-5)
    assert Image.open(io.BytesIO(ask(format="png"))).height > 400


def test_the_patches_are_those_that_pytorch_ranks_highest(lenet, model):
    ids = list(model.samples)
    inputs = np.stack([model.fit_sample(sample).tensor for sample in model.samples.values()])
    with torch.no_grad():
        maps = model.network().module[:4](torch.tensor(inputs))[:, 11]
    peaks, order = maps.flatten(1).max(1).values.topk(9)
    patches = PatchList.model_validate_json(lenet.get("/layers/conv2/patches/11").content).patches
    assert [patch.sample for patch in patches] == [ids[i] for i in order]
    for patch, peak, index in zip(patches, peaks, order, strict=True):
        channel, y, x = patch.unit
        assert channel == 11
        assert patch.value == pytest.approx(peak.item(), abs=1e-5)
        assert maps[index, y, x] == peak
        seen = inputs[index, :, 2 * y : 2 * y + 14, 2 * x : 2 * x + 14]
        np.testing.assert_array_equal(np.float32(patch.pixels), seen)


def test_a_class_is_excited_most_by_its_own_digits(lenet):
    patches = lenet.get("/layers/fc3/patches/4").json()["patches"]
    assert [patch["label"] for patch in patches] == ["4"] * 9


def test_the_description_holds_taps_and_the_cost_of_a_dense_layer(lenet):
    layers = {layer["name"]: layer for layer in lenet.get().json()["layers"]}
    assert layers["pool2"]["taps"]["rows"] == [[0, 1], [2, 3], [4, 5], [6, 7], [8, 9]]
    assert layers["conv1"]["taps"]["columns"][27] == [27, 28, 29, 30, 31]
    dense = torch.nn.Linear(32 * 32, 6 * 28 * 28, device="meta")
    assert layers["conv1"]["dense_parameters"] == sum(p.numel() for p in dense.parameters())
    assert layers["fc2"]["dense_parameters"] == layers["fc2"]["parameters"]
