"""Giving each layer its weights, from either of the two ways in which Keras lays out HDF5."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import h5py
import numpy as np

from convscope import limits
from convscope.errors import InvalidInput, TooLarge, quoted
from convscope.zoo.files.keras.config import KerasLayer
from convscope.zoo.files.keras.layers import weight_counts

Stored: TypeAlias = dict[KerasLayer, list[h5py.Dataset]]

# Some releases name the list of layers otherwise, and on Windows some use its separator.
_LAYERS = re.compile(r"(_functional/)?(_layer_checkpoint_dependencies|_operations|_layers)/")


def fill(model: KerasLayer, file: h5py.File) -> None:
    objects: dict[str, Any] = {"": file}
    file.visititems(objects.__setitem__)  # It follows no link, within the file or out of it.
    root = "model_weights" if "model_weights" in objects else ""
    if _listed(objects[root], "layer_names"):
        stored = _by_name(model, objects, root)
    else:
        own = {_LAYERS.sub("layers/", str(key).replace("\\", "/")): objects[key] for key in objects}
        stored = dict(_by_class(model, own, ""))
    datasets = [one for some in stored.values() for one in some]
    if any(one.external or one.is_virtual or one.dtype.kind not in "fiu" for one in datasets):
        raise InvalidInput("it holds weights that lie in another file, or are no plain numbers.")
    if (size := 4 * sum(one.size for one in datasets)) > limits.MODEL_BYTES:
        raise TooLarge(
            f"it has {size:,} bytes of weights, and the limit is {limits.MODEL_BYTES:,}."
        )
    earlier: dict[tuple[str, str], KerasLayer] = {}
    for layer in filter(count_of, model.leaves()):
        layer.weights = [np.asarray(one.astype("f4")[()]) for one in stored.get(layer, ())]
        # A layer that two nested models share is stored with the first.
        layer.weights = layer.weights or earlier.setdefault((layer.kind, layer.name), layer).weights
        earlier.setdefault((layer.kind, layer.name), layer)
        require_all(layer)


def require_all(layer: KerasLayer) -> None:
    if len(layer.weights) != count_of(layer):
        raise _misfit(f"{len(layer.weights)} arrays for {quoted(layer.name)}", count_of(layer))


def _misfit(found: str, wanted: int) -> InvalidInput:
    return InvalidInput(
        f"the weights are another model's, or incomplete or quantised: there are {found}, "
        f"and the model needs {wanted}."
    )


def count_of(layer: KerasLayer) -> int:
    return sum(weight_counts(layer)) + sum(map(count_of, layer.layers or ()))


def _by_class(
    model: KerasLayer, objects: dict[str, Any], path: str
) -> Iterator[tuple[KerasLayer, list[h5py.Dataset]]]:
    """As in `.keras` and `.weights.h5`, where `dense_1` is the second Dense, whatever its name."""
    kinds: dict[str, list[KerasLayer]] = {}
    for layer in model.layers or ():
        kind = "Functional" if layer.kind == "Model" else layer.kind.rpartition(".")[2]
        stem = re.sub("(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", kind).lower()
        kinds.setdefault(stem, []).append(layer)
    for stem, layers in kinds.items():
        if not any(map(count_of, layers)):
            continue
        names = [f"{path}layers/{stem}{f'_{i}' * (i > 0)}" for i in range(2 * len(layers) + 1)]
        found = [name for name in names if f"{name}/vars" in objects]
        if len(found) > len(layers):
            raise _misfit(f"{len(found)} layers of the kind {quoted(stem)}", len(layers))
        # Keras 2.12 and 2.13 count a layer with weights twice, and so skip numbers.
        for layer, own in zip(layers, found if len(found) == len(layers) else names, strict=False):
            yield from _by_class(layer, objects, f"{own}/")
            keys = (f"{own}/vars/{place}" for place in range(count_of(layer) + 1))
            yield layer, [objects[key] for key in keys if key in objects]


def _by_name(model: KerasLayer, objects: dict[str, Any], root: str) -> Stored:
    """As in `.h5`. Names that Keras made up differ from run to run, and then the order counts."""
    groups = {}
    for name in _listed(objects[root], "layer_names"):
        path = f"{root}/{name}".strip("/")
        keys = [key for key in _listed(objects[path], "weight_names") if "/StateVar:" not in key]
        if keys:
            groups[name] = [(key, objects[f"{path}/{key}"]) for key in keys]
    layers = [layer for layer in model.layers or () if count_of(layer)]
    if len(groups) != len(layers):
        raise _misfit(f"{len(groups)} layers with weights", len(layers))
    names = [layer.name for layer in layers]
    stored: Stored = {}
    for layer, name in zip(layers, names if {*names} == {*groups} else groups, strict=True):
        is_leaf = layer.layers is None
        stored |= (
            {layer: [one for _, one in groups[name]]} if is_leaf else _nested(layer, groups[name])
        )
    return stored


def _nested(model: KerasLayer, datasets: list[tuple[str, h5py.Dataset]]) -> Stored:
    """A nested model's weights are in one list, with those that training changes first."""
    leaves = list(filter(count_of, model.leaves()))
    scopes: dict[str, list[h5py.Dataset]] = {}
    for key, dataset in datasets:
        scopes.setdefault(key.rpartition("/")[0], []).append(dataset)
    ends = {
        scope.split("/", at)[-1]: scope for scope in scopes for at in range(scope.count("/") + 1)
    }
    found = [ends.get(layer.name, "") for layer in leaves]
    if sorted(found) == sorted(scopes):
        return {layer: scopes[scope] for layer, scope in zip(leaves, found, strict=True)}
    learned = {one: weight_counts(one)[0] * one.settings.get("trainable", True) for one in leaves}
    owners = [layer for layer in leaves for _ in range(learned[layer])]
    owners += [layer for layer in leaves for _ in range(count_of(layer) - learned[layer])]
    if len(owners) != len(datasets):
        raise _misfit(f"{len(datasets)} arrays for {quoted(model.name)}", len(owners))
    stored: Stored = {layer: [] for layer in leaves}
    for layer, (_key, dataset) in zip(owners, datasets, strict=True):
        stored[layer].append(dataset)
    return stored


def _listed(group: h5py.Group, name: str) -> list[str]:
    """A long list is split over numbered attributes."""
    keys = [name] if name in group.attrs else [f"{name}{i}" for i in range(len(group.attrs))]
    return [text_of(one) for key in keys for one in group.attrs.get(key, ())]


def text_of(attribute: Any) -> str:
    return attribute.decode() if isinstance(attribute, bytes) else str(attribute)
