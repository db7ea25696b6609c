"""Following a Keras model's layers from its input to its outputs."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from convscope import limits
from convscope.errors import InvalidInput, TooLarge, quoted
from convscope.zoo.files.keras import activations, inline
from convscope.zoo.files.keras.config import Call, KerasLayer, Reference, flattened, references_in
from convscope.zoo.files.keras.layers import READERS, Dialect, Use
from convscope.zoo.files.pictures import picture_for
from convscope.zoo.files.values import Unsupported, Value, label, reading

Key: TypeAlias = tuple[str, int]
"""A layer's name, and which of its calls."""

_ADVICE = "build the model from Keras's standard layers, or export it to ONNX"
# The blocks of keras.applications, which Explore folds.
_BLOCK = re.compile(r"((?:conv\d+[_/])?block_?\d+[a-z]?|expanded_conv(?:_\d+)?)[_/]")


def require_known(model: KerasLayer) -> None:
    for layer in model.leaves():
        with reading(layer.name, _ADVICE):
            if layer.kind == "Lambda":
                raise Unsupported("is a Lambda, whose code convscope does not run")
            if not inline.operation_of(layer) and layer.kind not in READERS:
                raise Unsupported(f"is a {quoted(layer.kind)}, which convscope does not know")


def outputs_of(
    model: KerasLayer, dialect: Dialect, asked: Sequence[int] | None
) -> dict[str, Value]:
    """By the names of their layers. `asked` is any --input-shape."""
    picture = _input(model, asked)
    outputs = _Walk(dialect).through(model, [picture], ())
    names = [one.layer for one in references_in(model.settings.get("output_layers"))]
    names = names if len({*names}) == len(outputs) else [*map(str, range(len(outputs)))]
    return dict(zip(names, outputs, strict=True))


def _input(model: KerasLayer, asked: Sequence[int] | None) -> Value:
    if (count := len([*references_in(model.settings.get("input_layers"))])) > 1:
        raise InvalidInput(f"it takes {count} inputs, and convscope shows networks of one picture.")
    leaves = list(model.leaves())
    keys = ("batch_shape", "batch_input_shape", "build_input_shape")
    given = (one.settings.get(key) for one in (leaves[0], model) for key in keys)
    _batch, *shape = next(filter(None, given), [None] * 4)
    is_last = all(one.settings.get("data_format") != "channels_first" for one in leaves)
    resizing = next((one.settings for one in leaves[:4] if one.kind == "Resizing"), None)
    if resizing and not asked and shape[:2] == [None, None] and is_last:
        shape[:2] = resizing["height"], resizing["width"]
    return picture_for(shape, asked, is_last)


class _Walk:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect, self._calls = dialect, 0

    def through(
        self, model: KerasLayer, inputs: list[Value], group: tuple[str, ...]
    ) -> list[Value]:
        layers = model.layers or []
        if "output_layers" not in model.settings:
            for layer in layers:
                inputs = self._called(layer, Call([inputs], {}), group)
            return inputs
        by_name = {layer.name: layer for layer in layers}
        firsts = references_in(model.settings["input_layers"])
        made = {(one.layer, 0): [value] for one, value in zip(firsts, inputs, strict=True)}

        def key_of(one: Reference, is_output: bool = False) -> Key:
            """Mostly, a nested model counts the call that built it, which the file leaves out."""
            layer = by_name[one.layer]
            counts_first = not self._dialect.is_keras_3 or (
                is_output and layer.kind != "Sequential"
            )
            place = one.call - (counts_first and layer.layers is not None)
            return one.layer, place if len(layer.calls) > 1 else 0

        def filled(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: filled(part) for key, part in value.items()}
            if isinstance(value, list):
                return [*map(filled, value)]
            return made[key_of(value)][value.output] if isinstance(value, Reference) else value

        calls = {(one.name, i): call for one in layers for i, call in enumerate(one.calls)}
        for key in _in_order(calls, key_of):
            call = Call(filled(calls[key].args), filled(calls[key].kwargs))
            made[key] = self._called(by_name[key[0]], call, group)
        lasts = references_in(model.settings["output_layers"])
        return [made[key_of(one, is_output=True)][one.output] for one in lasts]

    def _called(self, layer: KerasLayer, call: Call, group: tuple[str, ...]) -> list[Value]:
        self._calls += 1
        if self._calls > limits.MODEL_LAYERS:
            raise TooLarge(f"it has more than {limits.MODEL_LAYERS:,} layers, which is the limit.")
        with reading(layer.name, _ADVICE):
            inputs = flattened(call.args[0] if call.args else call.kwargs["inputs"])
            if call.kwargs.get("training") and any(map(_follows_batch, [layer, *layer.leaves()])):
                raise Unsupported("is called with training=True, so it depends on its batch")
            if layer.layers is not None:
                return self.through(layer, inputs, (*group, layer.name))
            if block := _BLOCK.match(layer.name):
                group = (*group, block[1])
            if operation := inline.operation_of(layer):
                value = inline.computed(layer, operation, call.args, call.kwargs)
                return [label(value, layer.name, group)]
            value = label(READERS[layer.kind](Use(layer, inputs, self._dialect)), layer.name, group)
            fused = None if layer.kind == "Activation" else layer.settings.get("activation")
            value = activations.activated(value, fused, self._dialect.is_keras_3)
            return [label(value, f"{layer.name}_{activations.name_of(fused).lower()}", group)]


def _follows_batch(layer: KerasLayer) -> bool:
    """In training. A frozen batch norm does not."""
    return "BatchNormalization" in layer.kind and layer.settings.get("trainable", True)


def _in_order(calls: dict[Key, Call], key_of: Callable[[Reference], Key]) -> Iterator[Key]:
    """As listed, except that a shared layer's later call may need a layer that comes after it."""
    waiting = dict(calls)
    while waiting:
        count = len(waiting)
        for key, call in list(waiting.items()):
            if not any(key_of(one) in waiting for one in references_in([call.args, call.kwargs])):
                del waiting[key]
                yield key
        if len(waiting) == count:
            raise ValueError("The layers form a ring.")
