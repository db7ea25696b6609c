"""The page gives a network the same input as the server does."""

import numpy as np
import pytest
from torch import nn

from convscope import limits
from convscope.network.capture import Network
from convscope.pictures.strokes import PAD, Stroke, paint
from convscope.pictures.transform import Transform
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.inputs import NetworkInput
from convscope.zoo.model import Model
from convscope.zoo.samples import mnist_samples
from tests.engine.page import ask
from tests.support.handwriting import PATHS, strokes

SPECS = {
    "lenet": InputSpec((1, 32, 32)),
    "normalised": InputSpec((1, 28, 28), mean=(0.13,), std=(0.31,), finds_objects=True),
    "swapped": InputSpec((1, 20, 48), invert=True, transpose=True),
    "colour": InputSpec((3, 40, 56), "crop", (0.4, 0.5, 0.6), (0.2, 0.3, 0.25)),
}
INPUT = """async (input) => {
  const { tensors, prediction } = await page.activations(input, { layers: "input" });
  return { values: tensors.get("input").values, placement: prediction.placement };
}"""


def model_of(spec):
    module = nn.Sequential(nn.Flatten(), nn.Linear(np.prod(spec.shape), 10))
    return Model("custom", "A test", Network(module, spec.shape), spec, "0123456789")


def scribble(chance, side=PAD):
    """On the grid of the pad's tenths, where many a pixel lies exactly on a stroke's edge."""
    steps = chance.normal(0, side / chance.choice([8, 60]), (chance.choice([1, 2, 30]), 2))
    points = (chance.uniform(0, side, 2) + steps.cumsum(0)).round(chance.choice([0, 1]))
    width = float(chance.choice([0.3, 1, 4, 13, 20, 44, 70]) * side / PAD)
    return {"points": points.tolist(), "width": width, "erase": bool(chance.random() < 0.25)}


def drawings():
    chance = np.random.default_rng(0)
    written = [[{"erase": False} | one for one in strokes(label)] for label in PATHS]
    return [[], *written, *([scribble(chance) for _ in range(1 + i % 4)] for i in range(40))]


def assert_same_input(found, fitted):
    np.testing.assert_allclose(found["values"], fitted.tensor.ravel(), 0, 1e-3)
    assert found["placement"] == (fitted.placement and pytest.approx(fitted.placement, abs=1e-3))


def test_the_servers_ink_is_all_that_lies_within_a_strokes_radius():
    middles = np.dstack(np.meshgrid(*[np.arange(PAD) + 0.5] * 2))
    chance = np.random.default_rng(1)
    for _ in range(25):
        stroke = Stroke(**scribble(chance) | {"erase": False})
        points, nearest = np.array(stroke.points), np.inf
        for start, end in zip([points[0], *points], points, strict=False):
            along = (middles - start) @ (end - start) / (np.square(end - start).sum() or 1)
            gaps = middles - start - along.clip(0, 1)[..., None] * (end - start)
            nearest = np.minimum(nearest, np.hypot(*gaps.transpose(2, 0, 1)))
        np.testing.assert_array_equal(
            paint([stroke]) > 0, nearest < max(stroke.width, 1.42) / 2 + 1e-6
        )


@pytest.mark.parametrize("name", SPECS)
def test_drawings(name):
    spec, chance = SPECS[name], np.random.default_rng(2)
    held = spec.from_strokes([Stroke(points=[(30, 40), (200, 220)])], "ink").placement
    hows = [{}, {"fit": "ink"}, {"fit": "none"}, {"fit": "ink", "placement": list(held)}]
    cases = [{"strokes": drawing} | how for drawing in drawings() for how in hows]
    for case in cases[::5]:
        case["retouch"] = [scribble(chance, 32), scribble(chance, 32)]
    for case, found in zip(cases, ask(model_of(spec), INPUT, cases), strict=True):
        assert_same_input(found, NetworkInput(**case).prepared(spec, {}).still)


@pytest.mark.parametrize(
    ("name", "fit"), [*((name, "ink") for name in SPECS), ("lenet", "none"), ("swapped", "crop")]
)
def test_the_sample_digits(name, fit):
    spec, digits = SPECS[name], list(mnist_samples().values())
    numbers = list(
        range(0, 1000, 1 if (name, fit) in (("lenet", "ink"), ("normalised", "ink")) else 20)
    )
    fitting = f"(i) => inputs.fromDigit(network, digits[i].levels, '{fit}')"
    for number, found in zip(numbers, ask(model_of(spec), fitting, numbers, True), strict=True):
        assert_same_input(found, digits[number].fitted(spec, fit, None))


@pytest.mark.parametrize("name", SPECS)
def test_transforms(name):
    spec = SPECS[name]
    still = spec.from_strokes([Stroke(**one) for one in strokes("4")], "ink")
    moves = [
        {"dx": 3, "dy": -2},
        {"rotate": 90},
        {"dx": 0.5, "rotate": -33, "scale": 1.3},
        {"dx": 99},
    ]
    fitted = {"input": still.tensor.tolist(), "placement": list(still.placement)}
    moving = """({ input, placement, move }) =>
      inputs.transformed(network, { ...tensor(input), placement }, move)"""
    answers = ask(model_of(spec), moving, [fitted | {"move": move} for move in moves])
    for move, found in zip(moves, answers, strict=True):
        assert_same_input(found, spec.transformed(still, Transform(**move)))


def test_too_much_ink_is_refused_in_the_servers_words(model, lenet):
    case = {"strokes": [{"points": [[1, 1]] * (limits.POINTS + 1), "width": 2, "erase": False}]}
    assert ask(model, INPUT, [case]) == [lenet.post("predict", case).json()["detail"]]
