"""Activations: one formula, applied to each value alone."""

from typing import ClassVar, Self

from convscope.arrays import Floats
from convscope.maths.terms import Fields
from convscope.network.graph import Described, Unit, Weights
from convscope.network.ops.base import Call, Operation

# By torch's name: the formula, and the function's further parameters with their defaults.
FORMULAS: dict[str, tuple[str, dict[str, float]]] = {
    "tanh": ("tanh(x)", {}),
    "sigmoid": ("1 / (1 + exp(-x))", {}),
    "silu": ("x / (1 + exp(-x))", {}),
    "gelu": ("x * (1 + erf(x / sqrt(2))) / 2", {}),
    "leaky_relu": ("max(0, x) + {negative_slope:g} * min(0, x)", {"negative_slope": 0.01}),
    "elu": ("max(0, x) + {alpha:g} * (exp(min(0, x)) - 1)", {"alpha": 1}),
    "relu6": ("min(max(x, 0), 6)", {}),
    "hardtanh": ("min(max(x, {min_val:g}), {max_val:g})", {"min_val": -1, "max_val": 1}),
    "hardswish": ("x * min(max(x + 3, 0), 6) / 6", {}),
    "hardsigmoid": ("min(max(x + 3, 0), 6) / 6", {}),
    "hard_sigmoid": ("min(max({alpha:g} * x + {beta:g}, 0), 1)", {"alpha": 0.2, "beta": 0.5}),
    "clipped_relu": (
        "min(x, {max_value:g}) if x > {threshold:g} else {negative_slope:g} * (x - {threshold:g})",
        {"negative_slope": 0, "max_value": 0, "threshold": 0},
    ),
    "selu": ("1.050701 * max(0, x) + 1.758099 * (exp(min(0, x)) - 1)", {}),
    "celu": ("max(0, x) + {alpha:g} * (exp(min(0, x) / {alpha:g}) - 1)", {"alpha": 1}),
    "softplus": ("log(1 + exp({beta:g} * x)) / {beta:g}", {"beta": 1, "threshold": 20}),
    "softsign": ("x / (1 + abs(x))", {}),
    "mish": ("x * tanh(log(1 + exp(x)))", {}),
    "step": ("1 if x > {threshold:g} else 0", {"threshold": 0}),
    "pow": ("x ** {exponent:g}", {"exponent": 1}),
    **{name: (f"{name}(x)", {}) for name in ("exp", "log", "sqrt", "abs", "erf")},
}
_GELU_BY_TANH = "x * (1 + tanh(0.7978846 * (x + 0.044715 * x ** 3))) / 2"
_NEVER_NEGATIVE = {
    *("relu6", "sigmoid", "hardsigmoid", "hard_sigmoid", "softplus", "exp", "sqrt", "abs", "step"),
}


class Relu(Operation):
    kind: str = "relu"

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        return cls.of(call, cellwise=True, signed=False) if call.function == "relu" else None


class ActivationTerms(Described):
    formula: str
    """The value, in terms of its input x."""


class Activation(Operation):
    kind: str = "activation"
    formula: str
    """Its value in terms of its input x, in Python's notation."""
    arguments: dict[str, float]
    """The numbers in `formula` that the model chose, exactly, by PyTorch's names."""

    Terms: ClassVar = ActivationTerms

    @classmethod
    def recognise(cls, call: Call) -> Self | None:
        if call.function not in FORMULAS or not call.reads_one or not call.keeps_shape:
            return None
        formula, defaults = FORMULAS[call.function]
        given = call.arguments(" ".join(["input", *defaults]))
        arguments = {name: given.get(name, usual) for name, usual in defaults.items()}
        if not all(isinstance(one, int | float) for one in arguments.values()):
            return None
        if call.function == "softplus" and arguments.pop("threshold") < 20:  # Above, it gives x.
            return None
        if call.kwargs.get("approximate") == "tanh":
            formula, arguments = _GELU_BY_TANH, {"approximate": 1}
        return cls.of(
            call,
            function=call.function,
            formula=formula.format_map(arguments),
            arguments=arguments,
            cellwise=True,
            signed=call.function not in _NEVER_NEGATIVE and arguments.get("min_val", -1) < 0,
        )

    @property
    def reads_logits(self) -> bool:
        return self.function == "sigmoid"

    def working(self, unit: Unit, inputs: Floats, weights: Weights | None) -> Fields:
        return {"formula": self.formula}
