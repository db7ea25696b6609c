"""A layer's name and group, from the name of the node that made it."""

import re
from collections import Counter
from dataclasses import dataclass

from onnx import NodeProto

from convscope.zoo.files.values import Node, stem_of

_WEIGHT = re.compile(r"(.+)[._](weight|w(_0)?)")
# TensorFlow's own scopes, around those of the model and within those of its layers.
_WRAPPER = re.compile(
    r"((Stateful)?PartitionedCall|batchnorm|(weighted_)?moments|Tensordot|resize|cond)(_\d+)?"
)


@dataclass(frozen=True)
class Origin:
    """Where a node lies in the model that it was exported from."""

    scopes: tuple[str, ...]
    """The modules or layers that hold it, outermost first."""
    name: str
    """Its own, for when it has no scope to itself."""
    is_dotted: bool = False
    """Whether a layer's name is its whole path, as in PyTorch."""
    module: tuple[str, ...] = ()
    """The path of the module that made it, if its name does not say."""


def origin_of(node: NodeProto) -> Origin:
    *scopes, name = str(node.name).split("/")
    if node.name.startswith("/"):
        # In `/layer1/layer1.0/conv1/Conv`, a member of a list repeats the list's name.
        own = [
            a for a, b in zip(scopes, [*scopes[1:], ""], strict=True) if not b.startswith(f"{a}.")
        ]
        return Origin(tuple(filter(None, ".".join(own).split("."))), name, is_dotted=True)
    weight = _WEIGHT.fullmatch(str(node.input[1])) if len(node.input) > 1 else None
    if not node.name:
        output = str(node.output[0])
        name = weight[1] if weight else "" if output.isdigit() else output
    # PyTorch's newer exporter lists the paths of the modules, and then the operation.
    about = {one.key: one.value for one in node.metadata_props}
    paths = re.findall("'([^']+)'", about.get("pkg.torch.onnx.name_scopes", ""))[:-1]
    module = paths[-1] if paths else weight[1] if weight and name.startswith("node_") else ""
    layers = tuple(one for one in scopes if not _WRAPPER.fullmatch(one))
    return Origin(layers, name, module=tuple(filter(None, module.split("."))))


def give_names(origins: dict[Node, Origin]) -> None:
    """The first layer of a scope has the scope's name, as a convolution before its activation."""
    paths = {one.scopes or one.module for one in origins.values()}
    holders = {path[:end] for path in paths for end in range(len(path))}
    seen: set[tuple[str, ...]] = set()
    counts: Counter[str] = Counter()
    for node, origin in origins.items():
        scopes, stem = origin.scopes, stem_of(node)
        path = ".".join(scopes if origin.is_dotted else scopes[-1:])
        is_leaf = bool(scopes) and (scopes not in holders or (scopes[1:] and not origin.is_dotted))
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
        node.group = group or origin.module[: None if origin.module in holders else -1]
