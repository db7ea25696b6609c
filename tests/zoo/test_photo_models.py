"""The photo models other than ResNet-18. Their weights are 820 MB, so only CI downloads them."""

import gc
import json
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from convscope import limits, paths
from convscope.network.working import unit_working
from convscope.zoo import imagenet
from convscope.zoo.library import with_built_ins
from tests.support import students
from tests.support.arithmetic import by_hand, some_units
from tests.support.sweeps import swept_but

LINES = (Path(__file__).parents[1] / "cases/imagenet-models.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


@pytest.mark.parametrize("model_id", swept_but(CASES, "resnet50", "mobilenet", "vit-tiny"))
def test_it_answers_as_timm_does_and_every_layer_adds_up(pulled, model_id):
    case = CASES[model_id]
    model = pulled(model_id).load()
    network = model.network()
    wave = np.sin(np.arange(np.prod(case["shape"])) * case["frequency"])
    values = network.capture(wave.astype(np.float32).reshape(case["shape"]))
    assert np.argsort(-values["softmax"])[:5].tolist() == case["indices"]
    np.testing.assert_allclose(values["softmax"][case["indices"]], case["probabilities"], atol=1e-4)
    for layer in list(network.layers.values())[1:]:
        assert layer.kind != "other"
        unit = some_units(layer.shape, 1)[2]
        inputs = layer.inputs(unit, values)
        weights = network.weights(layer.name) if layer.weight_shape else None
        # The whole working would also follow the receptive field back, which takes longer.
        working = layer.working(unit, inputs, weights) | layer.background(
            unit, values, network.layers
        )
        working = {"kind": layer.kind, "inputs": inputs} | working
        total = by_hand(working, unit, getattr(layer, "operator", None))
        assert total == pytest.approx(values[layer.name][unit], rel=1e-3, abs=1e-3), layer.name
    assert unit_working(network, values, layer, unit)["region"].top == 0
    assert "cat" in model.read(model.fit_sample(model.samples["cat"]), names=()).prediction.label


def test_vgg_resizes_bilinearly_as_its_config_says(pulled):
    model = pulled("vgg16").load()
    with Image.open(paths.STATIC / "photos/cat.jpg") as photo:
        width = 256 * photo.width // photo.height
        left = round((width - 224) / 2)
        cut = photo.resize((width, 256), Image.Resampling.BILINEAR).crop(
            (left, 16, left + 224, 240)
        )
    plain = model.input_spec.plain(model.fit_sample(model.samples["cat"]).tensor)
    np.testing.assert_allclose(255 * plain.transpose(1, 2, 0), np.asarray(cut), atol=1.01)


@pytest.mark.sweep
def test_models_that_are_used_in_turn_all_stay_loaded(pulled):
    library = with_built_ins()
    found = {name: library.find(pulled(name).id) for name in imagenet.MODELS}
    library.unload_idle()
    assert {name: library.if_loaded(name) for name in found} == found


def test_models_load_on_first_use_and_are_let_go(monkeypatch):
    loads = []

    def load(entry):
        loads.append(entry.id)
        return students.as_model(*students.made("residual"))

    monkeypatch.setattr(imagenet.PhotoModel, "load", load)
    library = with_built_ins()
    assert (library.if_loaded("vgg16"), loads) == (None, [])
    first = weakref.ref(library.find("vgg16").network())
    for model_id in ("resnet50", "vgg16", "vit-tiny", "vgg16", "resnet50"):
        library.find(model_id)
    assert loads == ["vgg16", "resnet50", "vit-tiny"]
    library.unload_idle()
    assert library.if_loaded("vgg16").network() is first()
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0)
    library.unload_idle()
    gc.collect()
    assert (first(), library.if_loaded("resnet50"), library.if_loaded("lenet").id) == (
        None,
        None,
        "lenet",
    )
