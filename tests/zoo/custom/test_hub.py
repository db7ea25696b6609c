"""Classifiers by their name on the Hub. A cache that the test fills stands in for the Hub."""

import io
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import constants
from PIL import Image

import convscope
from convscope import InvalidInput, paths, settings
from convscope.zoo.library import from_settings

CAT = paths.STATIC / "photos/cat.jpg"
LABELS = {"id2label": dict(enumerate(["猫", "dog", "eel"])), "num_labels": 3}
NORMAL = {"image_mean": [0.4, 0.5, 0.6], "image_std": [0.2, 0.3, 0.25]}
VIT = {"image_size": 32, "patch_size": 8, "hidden_size": 12, "num_attention_heads": 2}
KINDS = {
    "vit": (
        VIT | {"num_hidden_layers": 2, "intermediate_size": 20},
        {"image_processor_type": "ViTImageProcessor", "size": 32},
    ),
    "resnet": (
        {"embedding_size": 8, "hidden_sizes": [8, 16], "depths": [1, 2]},
        {"image_processor_type": "ConvNextImageProcessor", "size": 48, "crop_pct": 0.75},
    ),
    "dinov2": (
        VIT | {"num_hidden_layers": 1},
        {
            "image_processor_type": "BitImageProcessor",
            "size": {"shortest_edge": 40},
            "crop_size": 32,
        },
    ),
}


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The folder of the model `our/net`."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    folder = tmp_path / "models--our--net/snapshots" / ("0" * 40)
    folder.mkdir(parents=True)
    (folder.parents[1] / "refs").mkdir()
    (folder.parents[1] / "refs/main").write_text(folder.name)
    return folder


def publish(folder, kind):
    config, processor = KINDS[kind]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, initializer_range=0.3, **config, **LABELS)
    build = transformers.AutoModelForImageClassification.from_config
    build(config).save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text(json.dumps(processor | NORMAL))
    return transformers.AutoModelForImageClassification.from_pretrained(folder).eval()


def pixels_of(folder):
    with Image.open(CAT) as photo:
        processor = transformers.AutoImageProcessor.from_pretrained(folder)
        return processor(photo, return_tensors="pt")["pixel_values"]


def served(name="our/net", **flags):
    return from_settings(settings.load(model=f"hf:{name}", **flags)).first


@pytest.mark.parametrize("kind", KINDS)
def test_it_has_its_own_preprocessing_and_labels(repository, kind):
    module, model, pixels = publish(repository, kind), served(), pixels_of(repository)
    fitted = model.input_spec.from_file(CAT.read_bytes())
    np.testing.assert_allclose(fitted.tensor, pixels[0], atol=1e-5)
    expected = module(torch.tensor(fitted.tensor)[None]).logits[0].softmax(0).detach()
    np.testing.assert_allclose(model.read(fitted).prediction.probabilities, expected, atol=1e-5)
    assert (model.id, model.title, model.classes) == ("custom", "our/net", ("猫", "dog", "eel"))
    assert "other" not in {layer.kind for layer in model.network().layers.values()}
    assert served(mean="0").input_spec.mean == (0,)


def test_show_reads_the_same_from_the_model(repository):
    module = publish(repository, "vit")
    expected = module(pixels_of(repository)).logits[0].softmax(0).detach()
    with convscope.show(module, block=False) as viewer, convscope.Client(viewer.url) as client:
        prediction = client.predict(CAT)
    np.testing.assert_allclose(prediction.probabilities, expected, atol=1e-3)
    assert prediction.label == LABELS["id2label"][expected.argmax().item()]


@pytest.mark.parametrize(
    "processor",
    [
        {"image_processor_type": "EfficientNetImageProcessor", "size": 32, "include_top": True},
        {"image_processor_type": "EfficientNetImageProcessor", "size": 32, "rescale_offset": True},
        {"image_processor_type": "LevitImageProcessor", "size": 32, "crop_size": 32},
        {"image_processor_type": "DeiTImageProcessor", "size": 40, "crop_size": 32},
        {"image_processor_type": "ViTImageProcessor", "size": 32, "rescale_factor": 1 / 127.5},
        {"image_processor_type": "ViTImageProcessor", "size": 32, "do_rescale": False},
    ],
)
def test_a_photo_is_prepared_by_the_librarys_own_processor(repository, processor):
    publish(repository, "vit")
    (repository / "preprocessor_config.json").write_text(json.dumps(processor | NORMAL))
    fitted = served().input_spec.from_file(CAT.read_bytes())
    np.testing.assert_allclose(fitted.tensor, pixels_of(repository)[0], rtol=1e-4, atol=1e-4)


def test_the_placement_is_where_the_processor_puts_the_photo(repository):
    publish(repository, "resnet")
    Image.linear_gradient("L").resize((600, 300)).save(file := io.BytesIO(), "PNG")
    placement = served().input_spec.from_file(file.getvalue()).placement
    # Its 300 rows become 48 / 0.75, and the middle 48 rows and columns are kept.
    assert list(placement) == pytest.approx([64 / 300, 0, 0, 64 / 300, -40, -8], rel=0.02)


def test_a_config_for_several_labels_gives_each_a_sigmoid(repository):
    module = publish(repository, "vit")
    module.config.problem_type = "multi_label_classification"
    module.config.save_pretrained(repository)
    model, expected = served(), module(pixels_of(repository)).logits[0].sigmoid().detach()
    found = model.read(model.input_spec.from_file(CAT.read_bytes())).prediction.probabilities
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"model_type": "mine", "auto_map": {"AutoConfig": "own.Config"}}, "never runs"),
        ({"model_type": "bert", "architectures": ["BertModel"]}, "is no image classifier"),
        ({"pretrained_cfg": {}}, "run `pip install timm`"),
    ],
)
def test_what_cannot_be_shown_is_named(repository, monkeypatch, config, words):
    monkeypatch.setitem(sys.modules, "timm", None)
    (repository / "config.json").write_text(json.dumps(config))
    (repository / "own.py").write_text("raise SystemExit('its own code ran')")
    with pytest.raises(InvalidInput, match=words):
        served()


def test_a_known_model_does_not_run_the_code_that_comes_with_it(repository):
    publish(repository, "vit")
    config = json.loads((repository / "config.json").read_text())
    config["auto_map"] = {"AutoModelForImageClassification": "own.Net", "AutoConfig": "own.Config"}
    (repository / "config.json").write_text(json.dumps(config))
    (repository / "own.py").write_text("raise SystemExit('its own code ran')")
    assert type(served().network().module) is transformers.ViTForImageClassification


def test_a_missing_extra_and_no_network_each_have_their_mend(repository, monkeypatch):
    publish(repository, "vit")
    with pytest.raises(InvalidInput, match="connect to the network"):
        served("our/other")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InvalidInput, match="run `pip install transformers`"):
        served()


class Empty(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(404)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()


@pytest.mark.sweep
def test_an_unknown_name_gets_one_sentence(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Empty) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        command = [sys.executable, "-m", "convscope", "serve", "--model", "hf:no/such"]
        run = subprocess.run(command, env=os.environ | own, capture_output=True, text=True)
        hub.shutdown()
    (line,) = run.stderr.splitlines()
    assert line.startswith("convscope: The Hub has no model 'no/such' for you; write it as in hf:")
