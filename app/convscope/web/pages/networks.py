"""The networks that the page runs itself: which they are, and the files that it runs them from."""

import base64
import hashlib
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from math import prod
from weakref import WeakKeyDictionary

import numpy as np

from convscope import limits
from convscope.errors import InvalidInput, listed
from convscope.network import attribution
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.web import formats
from convscope.web.description import describe
from convscope.zoo.library import Library
from convscope.zoo.model import Model
from convscope.zoo.samples import fashion, mnist_samples, mnist_training

# MobileNetV2 is just within these. A pass takes tens of milliseconds, and a download 16 MB at most.
MOST_MULTIPLY_ADDS = 400_000_000
MOST_PARAMETERS = 4_000_000
MOST_VALUES = 25_000_000
MOST_PLAIN_VALUES = 1_000_000
"""In layers whose rules have no kernel, where a value takes up to a thousand times as long."""

LARGE_BYTES = 3_000_000
"""The page shows the progress of a larger file, and keeps it."""
PHOTO_MODEL = "mobilenet"
"""The one that the page can run."""

KINDS = frozenset({
    "activation", "add", "batchnorm", "concat", "conv", "flatten", "groupnorm", "layernorm",
    "linear", "logsoftmax", "merge", "multiply", "pad", "pool", "prelu", "relu", "rescale",
    "reshape", "softmax", "upsample",
})  # fmt: skip
"""The operations that the page has rules for, in static/engine/ops."""
_WITH_KERNELS = frozenset({
    "add", "batchnorm", "conv", "flatten", "hardtanh", "input", "linear", "pool", "relu", "relu6",
})  # fmt: skip
"""Kinds and activation functions."""


@dataclass(frozen=True)
class DataFile:
    """The browser checks it against its hash, so a damaged or stale copy is never used."""

    stem: str
    content: bytes
    """In the safetensors format."""
    width: int = 4
    """The bytes in each of its numbers."""

    @cached_property
    def packed(self) -> bytes:
        """As it is sent and exported, in zlib's format.

        Like HDF5's shuffle filter, it puts the first bytes of all floats together, then the second,
        and so on. Only then do the exponents compress. The header's text and the numbers get blocks
        of their own, and so codes of their own.
        """
        planes = np.frombuffer(self.content, np.uint8).reshape(-1, self.width).T
        header = (8 + int.from_bytes(self.content[:8], "little")) // self.width
        parts = [part.tobytes() for plane in planes for part in np.split(plane, [header])]
        packer = zlib.compressobj(strategy=zlib.Z_FILTERED)
        blocks = [packer.compress(part) + packer.flush(zlib.Z_BLOCK) for part in parts]
        return b"".join(blocks) + packer.flush()

    @cached_property
    def _hash(self) -> bytes:
        return hashlib.sha256(self.packed).digest()

    @property
    def path(self) -> str:
        return f"data/{self.stem}.{self._hash.hex()[:10]}.zlib"

    @property
    def reference(self) -> dict[str, object]:
        integrity = f"sha256-{base64.b64encode(self._hash).decode()}"
        size = {"bytes": len(self.packed)} if len(self.packed) > LARGE_BYTES else {}
        return {"path": self.path, "integrity": integrity, "width": self.width, **size}


def obstacle(model: Model) -> str | None:
    """Why the page cannot run this model, if it cannot."""
    network = model.network()
    if not model.classes:
        return "its output is a picture, and the page runs only classifiers"
    unknown = [
        f"{layer.function or layer.kind} (layer {layer.name})"
        for layer in network.layers.values()
        if layer.sources and not _has_rule(layer)
    ]
    if unknown:
        return f"the page has no rule for {listed(unknown, 3)}"
    if network.logits is None:
        return "its probabilities come from no one softmax or sigmoid"
    if network.calls is None:
        return "its path through its layers may depend on the input"
    for count, most, what in (
        (network.multiply_adds, MOST_MULTIPLY_ADDS, "multiply-adds"),
        (network.parameters, MOST_PARAMETERS, "parameters"),
        (network.size, MOST_VALUES, "values in its layers"),
        (_plain_values(network), MOST_PLAIN_VALUES, "values in its slower kinds of layer"),
    ):
        if count > most:
            return f"it has {count:,} {what}, and the page takes {most:,} at most"
    return None


def _plain_values(network: Network) -> int:
    layers = network.layers.values()
    return sum(prod(one.shape) for one in layers if not {one.kind, one.function} & _WITH_KERNELS)


def _has_rule(layer: Layer) -> bool:
    needs_list = layer.kind in ("linear", "softmax", "logsoftmax")
    is_known = layer.kind in KINDS
    return is_known and not layer.tokens and not (needs_list and len(layer.shape) > 1)


_files: WeakKeyDictionary[Model, WeakKeyDictionary[Network, DataFile]] = WeakKeyDictionary()


def network_file(model: Model, step: int | None = None) -> DataFile:
    """All that the page needs in one file, so that a description never meets other weights."""
    network, files = model.network(step), _files.setdefault(model, WeakKeyDictionary())
    if network not in files:
        version = "trained" if network is model.network() else step
        files[network] = DataFile(f"{model.id}/{version}", _packed(model, network))
    return files[network]


def awaits_packing(model: Model) -> bool:
    return model.network() not in _files.get(model, {}) and not obstacle(model)


def references(model: Model, with_steps: bool = False) -> dict[str, Mapping[str, object]]:
    """For a page's config, by step. The key of the trained network is empty."""
    if obstacle(model):
        return {}
    steps = {"": None} | {str(step): step for step in model.steps if with_steps}
    return {key: network_file(model, step).reference for key, step in steps.items()}


def photo_model(library: Library) -> dict[str, Mapping[str, object]]:
    """As `references`, for a page that may never need it. It is empty unless that is pulled."""
    model = library.if_loaded(PHOTO_MODEL)
    if model and not awaits_packing(model):
        return references(model)
    is_pulled = any(one.id == PHOTO_MODEL and one.available for one in library.entries())
    return {"": {"lookup": f"data/{PHOTO_MODEL}/reference"}} if is_pulled else {}


def _packed(model: Model, network: Network) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    keys: dict[int, str] = {}  # Layers that share a tensor must share its edits too.
    uses: dict[str, dict[str, str]] = {}
    for name, layer in network.layers.items():
        for part, tensor in (("weight", layer.weight), ("bias", layer.bias)):
            if tensor is not None:
                key = keys.setdefault(id(tensor), f"{name}.{part}")
                arrays[key] = tensor.float().numpy(force=True)
                uses.setdefault(name, {})[part] = key
    extras = {
        "uses": uses,
        "fields": {name: asdict(one.field) for name, one in network.layers.items() if one.field},
        "heavy": model.is_heavy,
        "limits": {"strokes": limits.STROKES, "points": limits.POINTS},
    }
    if (spec := model.input_spec).is_colour:
        extras["photo"] = {"share": spec.crop_share, "cubic": spec.resampling.name != "BILINEAR"}
    with suppress(InvalidInput):  # It has no convolution.
        extras["gradcam"] = attribution.last_activation(network).name
    description = describe(model, network).model_dump(mode="json", exclude_none=True)
    return formats.safetensors_of(arrays, {"network": description | extras})


@cache
def digits_file() -> DataFile:
    """The sample digits, in the order of their ids."""
    digits = mnist_samples().values()
    pixels = np.stack([digit.pixels for digit in digits])
    about = {"digits": [[digit.id, digit.label] for digit in digits]}
    return DataFile("digits", formats.safetensors_of({"pixels": pixels}, about), 1)


@cache
def training_file() -> DataFile:
    """The digits that the Train page learns from."""
    pixels, labels = mnist_training()
    return DataFile("training", formats.safetensors_of({"pixels": pixels, "labels": labels}), 1)


@cache
def fashion_files() -> dict[str, DataFile]:
    """Fashion-MNIST for the Train page, in the forms of the two files of digits."""
    pixels, labels = fashion("training")
    training = formats.safetensors_of({"pixels": pixels, "labels": labels})
    pixels, labels = fashion("sample")
    about = {"digits": [[f"fashion-{i}", str(label)] for i, label in enumerate(labels)]}
    return {
        "training": DataFile("fashion-training", training, 1),
        "heldOut": DataFile("fashion-sample", formats.safetensors_of({"pixels": pixels}, about), 1),
    }
