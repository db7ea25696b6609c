"""Fashion-MNIST in the page: its samples, learning from them, and how a picture is fitted."""

import base64
import gzip
from pathlib import Path

import numpy as np
import pytest
import torch

from convscope.web.pages.networks import fashion_files
from convscope.zoo import samples
from tests.engine.page import assert_near
from tests.engine.test_training import module_of, run_in_page

DEBIAN = Path("/usr/share/datasets/fashion-mnist")
FASHION = """
const { heldOutClothes } = await import("./engine/training/examples.ts");
const { fashionSamples } = await import("./engine/fashion.ts");
const fitting = await import("./engine/pictures/input.ts");
examples.training = trainingDigits(bytes(given.fashion.training));
examples.heldOut = heldOutClothes(bytes(given.fashion.heldOut));
const run = begin({ data: "fashion", ...given.settings });
"""


def with_fashion(body, **given):
    files = {key: base64.b64encode(file.content).decode() for key, file in fashion_files().items()}
    return run_in_page(FASHION + body, fashion=files, **given)


def padded(images):
    return np.pad(images / np.float32(255), ((0, 0), (2, 2), (2, 2)))


def test_the_samples_are_balanced_and_none_is_trained_on():
    (training, labels), (held_out, truths) = samples.fashion("training"), samples.fashion("sample")
    assert (labels.tolist(), truths.tolist()) == ([*range(10)] * 500, [*range(10)] * 100)
    assert not {one.tobytes() for one in training} & {one.tobytes() for one in held_out}


@pytest.mark.skipif(not DEBIAN.exists(), reason="It needs Debian's dataset-fashion-mnist.")
@pytest.mark.parametrize(("part", "source"), [("training", "train"), ("sample", "t10k")])
def test_the_samples_are_those_of_the_published_files(part, source):
    with np.load(Path(samples.__file__).with_name(f"fashion-{part}.npz")) as stored:
        for key, name, header in (("images", "images-idx3", 16), ("labels", "labels-idx1", 8)):
            content = gzip.decompress((DEBIAN / f"{source}-{name}-ubyte.gz").read_bytes())
            whole = np.frombuffer(content[header:], np.uint8).reshape(-1, *stored[key].shape[1:])
            np.testing.assert_array_equal(stored[key], whole[stored["indices"]])


@pytest.mark.parametrize("network", ["tiny", "frozen"])
def test_a_run_learns_and_its_download_has_the_same_accuracy(network):
    body = """
    go(run);
    return {
      accuracy: run.curve.at(-1).heldOut.accuracy, code: await code(run),
      weights: await weights(run), classes: JSON.parse(await filesOf(run)["classes.json"]().text()),
      samples: fashionSamples(), ids: examples.heldOut.map(({ id }) => id),
    };"""
    found = with_fashion(body, settings={"network": network, "length": 5000})
    images, labels = samples.fashion("sample")
    answers = module_of(found["code"], found["weights"])(torch.tensor(padded(images))[:, None])
    accuracy = (answers.argmax(1).numpy() == labels).mean()
    assert found["accuracy"] == pytest.approx(accuracy, abs=0.002)
    assert accuracy > 0.6
    assert (found["classes"][1], found["classes"][9]) == ("Trouser", "Ankle boot")
    assert found["samples"] == [
        {"id": one, "label": found["classes"][label]}
        for one, label in zip(found["ids"], labels, strict=True)
    ]


def test_a_sample_is_only_padded_and_a_photo_of_it_is_fitted_to_the_same():
    body = """
    const spec = networkIn(run);
    const picture = (rows) => ({
      shape: [1, rows.length, rows[0].length], values: Float32Array.from(rows.flat()),
      size: [rows[0].length, rows.length], toSource: [1, 0, 0, 1, 0, 0],
    });
    const stroke = { points: [[20, 40], [20, 120]], width: 20, erase: false };
    return [
      fitting.fromDigit(spec, Float32Array.from(given.levels.flat())),
      fitting.fromPicture(spec, picture(given.photo)),
      fitting.fromStrokes(spec, [stroke]),
      fitting.fromPicture(spec, picture([[1, 1], [1, 1]])),
    ].map(({ values, placement }) => placement && [...values]);"""
    trousers = samples.fashion("sample")[0][1]
    # Dark on white, four times as large, and off the middle.
    photo = 1 - np.pad(np.kron(trousers / 255, np.ones((4, 4))), ((9, 40), (70, 3)))
    sample, fitted, drawn, blank = with_fashion(
        body, levels=trousers.tolist(), photo=photo.tolist()
    )
    expected = padded(trousers[None]).ravel()
    assert_near(sample, expected)
    assert np.corrcoef(fitted, expected)[0, 1] > 0.95
    rows, columns = np.nonzero(np.reshape(drawn, (32, 32)) > 0.3)
    assert (rows.min(), rows.max(), columns.min() + columns.max()) == (2, 29, 31)
    assert blank is None
