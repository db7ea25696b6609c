"""A Keras model's JSON as a tree of layers, whichever version wrote it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from convscope.errors import InvalidInput, quoted

_MODELS = ("Sequential", "Functional", "Model")
_PACKAGES = ("keras", "tf_keras", "tensorflow")


@dataclass(frozen=True)
class Reference:
    """One output of one call of a layer."""

    layer: str
    call: int
    output: int


@dataclass(frozen=True)
class Call:
    args: list[Any]
    kwargs: dict[str, Any]


@dataclass(eq=False)
class KerasLayer:
    kind: str
    """Its class."""
    name: str
    settings: dict[str, Any]
    calls: list[Call]
    """In a Functional model, what it is called with."""
    layers: list["KerasLayer"] | None
    """Those of a model."""
    weights: list[np.ndarray] = field(default_factory=list)

    def leaves(self) -> Iterator["KerasLayer"]:
        for layer in self.layers or ():
            yield from [layer] if layer.layers is None else layer.leaves()


def model_in(text: str | bytes) -> KerasLayer:
    model = layer_from(json.loads(text))
    if model.layers is None:
        raise InvalidInput(
            f"it is a subclass of Model, {quoted(model.kind)}, whose layers are joined by its "
            "code; build it as a Sequential or Functional model, and save that."
        )
    return model


def layer_from(given: dict[str, Any]) -> KerasLayer:
    kind, settings = str(given["class_name"]), given.get("config", {})
    # Until Keras 2.2.3, a Sequential model's config was the list of its layers.
    settings = {"layers": settings} if isinstance(settings, list) else dict(settings)
    module = str(given.get("module", "keras"))
    if module.partition(".")[0] not in _PACKAGES and module != "None":
        kind = f"{module}.{kind}"  # A user's class may have the name of one of Keras's.
    is_model = kind in _MODELS or {"layers", "output_layers"} <= settings.keys()
    layers = [*map(layer_from, settings.pop("layers"))] if is_model else None
    name = str(given.get("name", settings.get("name", kind.lower())))
    calls = [*map(_call_from, given.get("inbound_nodes", []))]
    return KerasLayer(kind, name, _plain(settings), calls, layers)


def references_in(value: Any) -> Iterator[Reference]:
    return (one for one in flattened(value) if isinstance(one, Reference))


def flattened(value: Any) -> list[Any]:
    """What lists and dictionaries hold at any depth. Keras takes a dictionary's keys sorted."""
    parts = [value[key] for key in sorted(value)] if isinstance(value, dict) else value
    return (
        [one for part in parts for one in flattened(part)] if isinstance(parts, list) else [value]
    )


def _call_from(node: Any) -> Call:
    if isinstance(node, dict) and "args" in node:
        return Call(_plain(node["args"]), _plain(node.get("kwargs", {})))
    # Keras 2 lists the tensors of the first argument, and has the others beside each of them.
    is_single = isinstance(node, list) and isinstance(node[0], str)
    entries = (
        [node]
        if is_single
        else [node[key] for key in sorted(node)]
        if isinstance(node, dict)
        else node
    )
    first = [one[2] if one[0] == "_CONSTANT_VALUE" else one[:3] for one in entries]
    kwargs = entries[0][3] if len(entries[0]) > 3 else {}
    return Call(_plain(first if len(first) == 1 else [first]), _plain(kwargs))


def _plain(value: Any) -> Any:
    """Without the wrappers in which Keras puts tensors, arrays and tuples."""
    match value:
        case [str(layer), int(call), int(output)]:
            return Reference(layer, call, output)
        case {"class_name": "__keras_tensor__", "config": {"keras_history": history}}:
            return Reference(*history)
        case {"class_name": "__tensor__" | "__numpy__" | "__tuple__", "config": {"value": items}}:
            return _plain(items)
        case {"class_name": "__tuple__", "items": items} | {"type": "ndarray", "value": items}:
            return _plain(items)
        case {"class_name": "__ellipsis__"}:
            return ...
        case {"class_name": "__slice__", "config": bounds}:
            return _plain(bounds)
        case {"start": start, "stop": stop, "step": step}:
            return slice(start, stop, step)
        case list():
            return [*map(_plain, value)]
        case dict():
            return {key: _plain(part) for key, part in value.items()}
    return value
