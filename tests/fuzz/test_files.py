"""A damaged data file gives sound values or a sentence that names it."""

import gzip
import io
import json
import math
import shutil

import numpy as np
import pytest
import safetensors.torch
import torch
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from convscope import InvalidInput, paths
from convscope.training import mnist, pendigits
from convscope.web.app import create_app
from convscope.zoo.classes import read_classes
from convscope.zoo.custom import checkpoint
from convscope.zoo.library import Library
from convscope.zoo.stored import StoredModel
from tests.fuzz.spoiling import altered, spliced
from tests.support.api import Served, refusal

# Each example writes over the last one's file.
reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
many = settings(reusing, max_examples=5 * settings.default.max_examples)
NOISE = st.binary(max_size=4)


def outcome(read, path):
    """What was read, or None after a proper refusal."""
    try:
        return read()
    except InvalidInput as error:
        sentence = str(error)
    assert path.name in sentence
    assert sentence.endswith(".")
    return None


@many
@given(st.data())
def test_pen_strokes(small_pendigits, tmp_path, data):
    words = st.sampled_from([b".PEN_DOWN\n", b".PEN_UP\n", b"\n", b"-", b"9" * 5000, b"nan", b'"'])
    path = tmp_path / "spoilt.tra"
    path.write_bytes(data.draw(spliced(small_pendigits.read_bytes()[:1500], NOISE | words)))
    for digit in outcome(lambda: pendigits.read(path), path) or []:
        assert digit.label in range(10)
        assert np.isfinite([point for stroke in digit.strokes() for point in stroke.points]).all()


@reusing
@given(st.data(), st.booleans())
def test_mnist(small_mnist, tmp_path, data, is_packed):
    sound = mnist.read(small_mnist, "t10k")
    folder = shutil.copytree(small_mnist, tmp_path / "spoilt", dirs_exist_ok=True)
    path = folder / "t10k-labels-idx1-ubyte.gz"
    content = path.read_bytes() if is_packed else gzip.decompress(path.read_bytes())
    content = data.draw(spliced(content, NOISE))
    path.write_bytes(content if is_packed else gzip.compress(content))
    digits = outcome(lambda: mnist.read(folder, "t10k"), path)
    assert digits is None or np.array_equal(digits.labels, sound.labels)


PIECES = [*"[]{}()'\",;:.\t\n\r \\\x000129a猫", "\\ud83d", "\\N", "1e999", "9" * 5000, "(" * 300]


@many
@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
    | spliced('{"0": "cat", "1": "dog"}', st.sampled_from(PIECES))
    | spliced("['cat', 'dog']", st.sampled_from(PIECES))
)
def test_class_names(tmp_path, text):
    path = tmp_path / "names.txt"
    path.write_text(text, "utf-8")
    names = outcome(lambda: read_classes(path), path) or []
    assert all(name.encode().decode() == name for name in names)


@many
@given(st.data(), st.booleans())
def test_checkpoints(tmp_path, data, is_pickle):
    module, file = torch.nn.Linear(3, 2), io.BytesIO()
    state = {"weight": torch.ones(2, 3), "bias": torch.ones(2)}
    torch.save(state, file)
    content = file.getvalue() if is_pickle else safetensors.torch.save(state)
    path = tmp_path / "net.pt"
    path.write_bytes(data.draw(spliced(content, NOISE)))
    outcome(lambda: checkpoint.load_into(module, path), path)
    assert module.weight.shape == (2, 3)


CARD = json.loads((paths.MODELS / "lenet/card.json").read_text("utf-8"))


@reusing
@given(altered(CARD) | altered(CARD["snapshots"]).map(lambda rows: CARD | {"snapshots": rows}))
def test_cards(tmp_path, card):
    folder = shutil.copytree(paths.MODELS / "lenet", tmp_path / "mine", dirs_exist_ok=True)
    (folder / "card.json").write_text(json.dumps(card))
    if model := outcome(lambda: StoredModel("lenet", folder), folder / "card.json"):
        assert model.steps == sorted(set(model.steps))
        assert all(math.isfinite(one.loss + one.accuracy) for one in model.card.snapshots)


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_weights_that_are_no_numbers_get_a_sentence(tmp_path, bad):
    folder = shutil.copytree(paths.MODELS / "lenet", tmp_path / "mine")
    path = folder / "weights.safetensors"
    state = safetensors.torch.load_file(path)
    state["conv2.weight"][3, 0, 1, 1] = bad
    safetensors.torch.save_file(state, path)
    with TestClient(create_app(Library([StoredModel("lenet", folder)]))) as client:
        served = Served(client, "lenet")
        assert all(math.isfinite(layer["typical_peak"]) for layer in served.get().json()["layers"])
        for route in ("predict", "activations", "attribution"):
            assert "NaN or infinite" in refusal(served.post(route, {"sample": "mnist-0"}), 422)
        for route, query in (("working", {"unit": "3,4,4"}), ("histogram", {})):
            reply = served.post(f"layers/conv2/{route}", {"sample": "mnist-0"}, **query)
            assert "conv2 overflows or is undefined" in refusal(reply, 422)
