from functools import cache

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from convscope import InvalidInput
from convscope.cli import app
from convscope.training import mnist, pendigits
from convscope.training.augment import augment
from convscope.training.distort import distorted
from convscope.training.flagged import flagged_ones
from convscope.zoo.card import Recipe, StrokeDistortion
from convscope.zoo.stored import StoredModel, built_in


@pytest.fixture
def command(small_mnist, tmp_path, monkeypatch):
    # Drawing all 800 of them would take longer than an epoch on so few digits.
    monkeypatch.setattr("convscope.training.run.flagged_ones", lambda n: flagged_ones(n // 20))

    def run(*arguments):
        words = [*map(str, arguments), "--mnist", str(small_mnist)]
        env = {"CONVSCOPE_DATA": str(tmp_path / "none")}
        return CliRunner().invoke(app, words, env=env, catch_exceptions=False)

    return run


def test_a_run_learns_and_evaluate_repeats_its_figures(command, small_pendigits, tmp_path):
    pens = ("--pendigits", small_pendigits)
    trained = command(
        "train", "lenet", "--out", tmp_path / "out", "--epochs", 25, "--also-step", 99, *pens
    )
    card = StoredModel("out", tmp_path / "out").card
    assert 99 in [snapshot.step for snapshot in card.snapshots]
    assert "Training" in trained.stderr
    assert card.snapshots[0].accuracy < 0.3 < 0.8 < card.snapshots[-1].accuracy
    assert (card.data[1].writers, card.results[1].writers) == ([1, 2, 3, 4], [5])
    evaluated = command("evaluate", "lenet", "--folder", tmp_path / "out", *pens)
    assert evaluated.stdout.splitlines() == trained.stdout.splitlines()[:2]
    assert f"({card.results[0].correct} of 100)" in evaluated.stdout


def test_refining_keeps_the_first_runs_snapshots_and_can_be_repeated(
    command, small_pendigits, model, tmp_path
):
    flags = ("--epochs", 1, "--pendigits", small_pendigits)
    command("refine", "lenet", "--out", tmp_path / "a", *flags)
    command("refine", "lenet", "--folder", tmp_path / "a", "--out", tmp_path / "b", *flags)
    a, b = (StoredModel(name, tmp_path / name) for name in "ab")
    assert a.card == b.card
    assert a.card.snapshots[:-1] == model.card.snapshots[:-1]
    assert (a.card.data[1].writers, a.card.results[1].writers) == ([1, 2, 3, 4, 5], [5])
    assert "without these writers" in a.card.results[1].run
    before, after = (one.weights("fc1").weight for one in (a.network(18480), a.network()))
    np.testing.assert_array_equal(before, model.network(18480).weights("fc1").weight)
    assert 0 < np.abs(after - before).max() < 0.05


def test_distorted_strokes_vary_but_stay_legible(model, small_pendigits):
    random = np.random.default_rng(0)
    digits = pendigits.read(small_pendigits) * 4
    varied = [distorted(one, StrokeDistortion(), random) for one in digits]
    inputs = [model.input_spec.from_strokes(one.strokes(12)) for one in varied]
    read = [model.read(one, model.network(18480)).prediction.index for one in inputs]
    assert np.mean(np.array(read) == [one.label for one in digits]) > 0.95
    assert len({one.tensor.tobytes() for one in inputs}) == len(digits)


def test_a_seed_fixes_the_weights(command, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        command("train", "lenet", "--out", tmp_path / name, "--epochs", 1, "--seed", seed)
    a, b, c = ((tmp_path / name / "weights.safetensors").read_bytes() for name in "abc")
    assert a == b != c


def test_validating_touches_no_test_data(command, small_mnist, small_pendigits, tmp_path):
    for file in small_mnist.glob("t10k*"):
        file.unlink()
    out = tmp_path / "out"
    command(
        "train", "lenet", "--out", out, "--epochs", 1, "--validate", "--pendigits", small_pendigits
    )
    card = StoredModel("out", out).card
    assert (card.data[0].digits, card.results[0].total) == (750, 150)
    assert (card.data[1].writers, card.results[1].writers) == ([1, 3, 4], [2])


def test_a_folder_in_use_is_not_overwritten(command, small_mnist):
    with pytest.raises(InvalidInput, match="not empty"):
        command("train", "lenet", "--out", small_mnist)


def test_augmented_digits_vary_but_stay_legible(model):
    samples = list(model.samples.values())
    images = torch.tensor(np.stack([np.pad(s.pixels, 2) for s in samples]))[:, None] / 255
    torch.manual_seed(0)
    varied = augment(images, Recipe())
    with torch.no_grad():
        answers = model.network().module(varied).argmax(1).numpy()
    assert np.mean(answers == [int(sample.label) for sample in samples]) > 0.95
    assert (varied - images).abs().sum(dim=(1, 2, 3)).min() > 5
    ink = (varied.sum(dim=(1, 2, 3)) / images.sum(dim=(1, 2, 3))).numpy()
    assert ink.min() < 0.6 < 1.6 < ink.max()


@pytest.mark.sweep
def test_the_api_reads_mnists_test_set_as_the_card_says(lenet, model, data):
    """Every digit takes the API's input path. The API must agree with the batch that reads them."""
    digits = mnist.read(data / "mnist", "t10k")
    read = read_in_batches(model, data)
    correct = int((read == digits.labels).sum())
    assert correct >= 9950
    assert correct == pytest.approx(model.card.results[0].correct, abs=1)
    for index in {*range(0, len(read), 100), *np.flatnonzero(read != digits.labels)}:
        assert lenet.predict({"pixels": digits.images[index].tolist()})["index"] == read[index]


@cache
def fitted_test_set(spec, data):
    images = mnist.read(data / "mnist", "t10k").images
    return torch.tensor(np.stack([spec.from_pixels(one).tensor for one in images]))


def read_in_batches(model, data):
    inputs = fitted_test_set(model.input_spec, data)
    with torch.no_grad():
        return torch.cat([model.network().module(x).argmax(1) for x in inputs.split(100)]).numpy()


@pytest.mark.parametrize("name", ["mlp", "resnet-mini"])
@pytest.mark.sweep
def test_the_other_digit_models_score_as_their_cards_say(data, name):
    model = built_in(name)
    labels = mnist.read(data / "mnist", "t10k").labels
    read = read_in_batches(model, data)
    assert (read == labels).sum() == pytest.approx(model.card.results[0].correct, abs=1)


@pytest.mark.sweep
def test_the_api_reads_unseen_writers_as_well_as_is_claimed(lenet, model, data):
    """The final weights have seen all thirty, so the test is of those that they started from."""
    digits = pendigits.read(data / "pendigits/pendigits-orig.tra")
    claimed = model.card.results[1]
    unseen = [digit for digit in digits if digit.writer in claimed.writers]
    assert (len(digits), len(pendigits.writers(unseen))) == (7494, 6)
    drawings = [{"strokes": [{"points": path} for path in digit.paths]} for digit in unseen]
    read = [lenet.predict(drawing, step=18480)["index"] for drawing in drawings]
    correct = int((np.array(read) == [digit.label for digit in unseen]).sum())
    assert correct / len(unseen) >= 0.985
    assert correct == pytest.approx(1482, abs=1)
    assert claimed.correct / claimed.total >= 0.99
