"""A layer's name and group, from the name of the node that made it."""

import re
from collections import Counter
from dataclasses import dataclass

from onnx import NodeProto

from convscope.zoo.files.values import Node, stem_of

_WEIGHT = re.compile(r"(.+)[._](weight|w(_0)?)")
# TensorFlow puts these before the names of the model and its layers.
_WRAPPER = re.compile(r"(Stateful)?PartitionedCall(_\d+)?")


@dataclass(frozen=True)
class Origin:
    """Where a node lies in the model that it was exported from."""

    scopes: tuple[str, ...]
    """The modules or layers that hold it, outermost first."""
    name: str
    """Its own, for when it has no scope to itself."""
    is_dotted: bool = False
    """Whether a layer's name is its whole path, as in PyTorch."""


def origin_of(node: NodeProto) -> Origin:
    *scopes, name = str(node.name).split("/")
    if node.name.startswith("/"):
        # In `/layer1/layer1.0/conv1/Conv`, a member of a list repeats the list's name.
        own = [
            a for a, b in zip(scopes, [*scopes[1:], ""], strict=True) if not b.startswith(f"{a}.")
        ]
        return Origin(tuple(filter(None, ".".join(own).split("."))), name, is_dotted=True)
    if not node.name:
        weight = _WEIGHT.fullmatch(str(node.input[1])) if len(node.input) > 1 else None
        output = str(node.output[0])
        name = weight[1] if weight else "" if output.isdigit() else output
    return Origin(tuple(one for one in scopes if not _WRAPPER.fullmatch(one)), name)


def give_names(origins: dict[Node, Origin]) -> None:
    """The first layer of a scope has the scope's name, as a convolution before its activation."""
    holders = {one.scopes[:end] for one in origins.values() for end in range(len(one.scopes))}
    seen: set[tuple[str, ...]] = set()
    counts: Counter[str] = Counter()
    for node, origin in origins.items():
        scopes, stem = origin.scopes, stem_of(node)
        path = ".".join(scopes if origin.is_dotted else scopes[-1:])
        is_leaf = bool(scopes) and scopes not in holders
        counts[stem] += 1
        if not is_leaf:
            own = origin.name or f"{stem}{counts[stem]}"
            node.name = f"{path}.{own}" if origin.is_dotted and path else own
        elif path.isdigit():  # In a sentence, a bare index would pass for a count.
            node.name = f"{stem}{path}"
        else:
            node.name = f"{path}_{stem}" if scopes in seen else path
        seen.add(scopes)
        group = scopes[: -1 if is_leaf else None][not origin.is_dotted :]
        node.group = tuple(re.sub(r"\W", "_", one) for one in group)
