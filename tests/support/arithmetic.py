"""Adding up a unit's working, as a student would with a calculator."""

import math

import numpy as np

_FUNCTIONS = {name: getattr(math, name) for name in ("tanh", "exp", "erf", "sqrt", "log")}
_RULES = {
    "sum": np.sum,
    "average": np.mean,
    "product": np.prod,
    "maximum": max,
    "minimum": min,
    "difference": lambda xs: xs[0] - xs[1],
    "quotient": lambda xs: xs[0] / xs[1],
}


def some_units(shape, count):
    """A layer's two far corners, where padding is, and random units."""
    random = np.random.default_rng(0).integers(shape, size=(count, len(shape)))
    return [(0,) * len(shape), tuple(n - 1 for n in shape), *map(tuple, random.tolist())]


def by_hand(working, unit, operator=None, epsilon=1e-5):
    inputs = np.float32(working["inputs"]).astype(float)
    match working:
        case {"weight": weight, "bias": bias, "products": products}:
            assert weight.shape == inputs.shape
            np.testing.assert_allclose(products, inputs * np.float32(weight))
            return np.sum(working.get("channel_sums", products)) + bias
        case {"kind": "upsample", "weight": weight, "products": products}:
            np.testing.assert_allclose(products, inputs * weight)
            return np.sum(products)
        case {"kind": "matmul", "products": products}:
            np.testing.assert_allclose(products, inputs[0] * inputs[1])
            return np.sum(products)
        case {"query": query, "key": key, "scale": scale, "shift": shift, "exponentials": others}:
            score = np.dot(query, key) * scale + shift
            np.testing.assert_allclose(score, inputs[unit[-1]], atol=1e-5)
            return np.exp(score - inputs.max()) / others.sum()
        case {"own": own, "mean": mean, "deviation": deviation, "scale": scale, "shift": shift}:
            np.testing.assert_allclose(mean, inputs.mean(), atol=2e-3)
            assert -1e-6 < deviation**2 - inputs.var() <= epsilon + 1e-6
            return (inputs[own] - mean) / deviation * scale + shift
        case {"kind": "arithmetic", "constant": constant}:
            return eval(f"x {operator} constant", {"x": inputs.item(), "constant": constant})
        case {"kind": "merge"}:
            return _RULES[operator](inputs)
        case {"kind": "rescale", "scale": scale, "shift": shift}:
            return inputs.item() * scale + shift
        case {"kind": "prelu", "slope": slope}:
            return max(0, *inputs) + slope * min(0, *inputs)
        case {"kind": "responsenorm", "own": own, "deviation": deviation}:
            return inputs[own] / deviation
        case {"kind": "classtoken", "constant": constant}:
            return constant
        case {"winner": [row, column]}:
            assert inputs[row, column] == np.nanmax(inputs)
            return inputs[row, column]
        case {"divisor": divisor}:
            return np.nansum(inputs) / divisor
        case {"kind": "relu"}:
            return max(0, *inputs)
        case {"kind": "multiply"}:
            one, other = inputs
            return one * other
        case {"formula": formula}:
            return eval(formula, _FUNCTIONS | {"x": inputs.item()})
        case {"kind": "softmax", "exponentials": exponentials}:
            return exponentials[unit[0]] / exponentials.sum()
        case {"kind": "logsoftmax", "exponentials": exponentials}:
            return np.log(exponentials[unit[0]] / exponentials.sum())
        case {"mean": mean, "deviation": deviation, "scale": scale, "shift": shift}:
            return (inputs.item() - mean) / deviation * scale + shift
    assert len(inputs) == (2 if working["kind"] == "add" else 1)
    return inputs.sum()
