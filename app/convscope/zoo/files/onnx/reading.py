"""An ONNX model from its file, node by node."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto, helper, inliner

from convscope import limits
from convscope.errors import InvalidInput, TooLarge, quoted
from convscope.pictures.ranges import Range
from convscope.zoo.data.listing import printable
from convscope.zoo.files import values
from convscope.zoo.files.module import FileModule, ModelFile, leading_to, spec_for
from convscope.zoo.files.onnx import names
from convscope.zoo.files.onnx.constants import FOLDED, Constants
from convscope.zoo.files.onnx.fusing import fused
from convscope.zoo.files.onnx.nodes import OnnxNode
from convscope.zoo.files.onnx.readers import FLOATS, READERS
from convscope.zoo.files.operations import Operand
from convscope.zoo.files.pictures import picture_for
from convscope.zoo.files.values import Node, Unsupported, Value, reading
from convscope.zoo.published import Published

FIRST_OPSET = 7
MOST_NODES = 10 * limits.MODEL_LAYERS
_ADVICE = "export a plain classifier or image network, in floating point"
_STANDARD = ("", "ai.onnx")
_RANGES: dict[str, Range] = {
    "nominalrange_0_255": "0..255",
    "normalized_0_1": "0..1",
    "normalized_1_1": "-1..1",
}


def read(path: Path, shape: Sequence[int] | None) -> ModelFile:
    model = onnx.load_model_from_string(path.read_bytes())
    about = {one.key.lower(): one.value.lower() for one in model.metadata_props}
    walk = _Walk(path, inliner.inline_local_functions(model) if model.functions else model, shape)
    del model  # Its weights are now arrays, and a copy of those is about to be made.
    names.give_names(walk.origins())
    module = FileModule(walk.outputs)
    stated = _RANGES.get(about.get("image.nominalpixelrange", ""))
    spec = spec_for(module, walk.is_last, "0..255" if walk.takes_bytes else stated)
    if about.get("image.bitmappixelformat") == "bgr8" and spec.is_colour:
        spec = replace(spec, bgr=True, source="file")
    return ModelFile(module, printable(path.name), Published(spec))


class _Walk:
    """It keeps nothing of the file's own objects, each of which holds all of the file in memory."""

    def __init__(self, path: Path, model: ModelProto, shape: Sequence[int] | None) -> None:
        graph = model.graph
        self._opset = next(one.version for one in model.opset_import if one.domain in _STANDARD)
        if self._opset < FIRST_OPSET:
            raise InvalidInput(
                f"it has opset {self._opset}, and convscope reads {FIRST_OPSET} and later; "
                "convert it with onnx.version_converter."
            )
        self._constants = Constants(path, self._opset)
        self._known: dict[str, Operand] = {}
        self._origins: dict[Node, names.Origin] = {}
        self._readers: Counter[str] = Counter()
        self._is_shared: set[Node] = set()
        """The layers that more than one node reads."""
        self._nodes = 0
        self._take_picture(graph, shape)
        # A class's index or name may stand beside the scores.
        scores = [one.name for one in graph.output if one.type.tensor_type.elem_type in FLOATS]
        made = self._follow(graph, scores or [one.name for one in graph.output])
        self.outputs = {name: one for name, one in made.items() if isinstance(one, Value)}
        if not self.outputs:
            raise InvalidInput("its output does not depend on its input.")

    def origins(self) -> dict[Node, names.Origin]:
        nodes = leading_to([one.node for one in self.outputs.values()])
        return {node: self._origins[node] for node in nodes if node in self._origins}

    def _take_picture(self, graph: GraphProto, asked: Sequence[int] | None) -> None:
        weights = {one.name for one in graph.initializer}  # Early files list them as inputs too.
        inputs = [one for one in graph.input if one.name not in weights]
        if len(inputs) != 1:
            raise InvalidInput(
                f"it takes {len(inputs)} inputs, and convscope shows networks of one picture."
            )
        tensor = inputs[0].type.tensor_type
        if tensor.elem_type not in (*FLOATS, TensorProto.UINT8):
            raise InvalidInput("it takes whole numbers or text, which are no picture.")
        sizes = [one.dim_value if one.dim_value > 0 else None for one in tensor.shape.dim]
        sizes = sizes if tensor.HasField("shape") else [None] * 4
        has_batch = len(sizes) > 1 and not (len(sizes) == 3 and 3 in sizes[::2])
        picture = picture_for(sizes[has_batch:], asked, None)
        self._batch = (has_batch and sizes[0]) or 1
        self.takes_bytes = tensor.elem_type == TensorProto.UINT8
        self.is_last = picture.layout == values.CHANNELS_LAST
        self._known[inputs[0].name] = (
            picture if has_batch else values.reshaped(picture, picture.shape[1:])
        )

    def _follow(self, graph: GraphProto, outputs: list[str]) -> dict[str, Operand]:
        self._nodes += len(graph.node)
        if self._nodes > MOST_NODES:
            raise TooLarge(f"it has more than {MOST_NODES:,} nodes, which is the limit.")
        self._known |= {one.name: self._constants.stored(one) for one in graph.initializer}
        nodes = _needed(graph, outputs)
        self._readers.update([*outputs, *(name for node in nodes for name in _read_by(node))])
        for node in nodes:
            with reading(node.name or node.output[0], _ADVICE):
                made = self._made_by(node)
                if any(self._readers[name] for name in node.output[len(made) :] if name):
                    raise Unsupported("has a second output that is used, such as a pool's indices")
            for name, one in zip(node.output, made, strict=False):
                self._known[name] = one
                if isinstance(one, Value):
                    self._note(one.node, names.origin_of(node))
                    if self._readers[name] > 1:
                        self._is_shared.add(one.node)
        return {name: self._known[name] for name in outputs}

    def _note(self, node: Node, origin: names.Origin) -> None:
        if node.name is None and node not in self._origins:
            self._origins[node] = origin
            for source in node.sources:
                self._note(source, names.Origin((), ""))

    def _made_by(self, node: NodeProto) -> Sequence[Operand]:
        kind = node.op_type if node.domain in _STANDARD else f"{node.domain}.{node.op_type}"
        given = {name: self._known[name] for name in node.input if name}
        constants = {name: one for name, one in given.items() if isinstance(one, np.ndarray)}
        attributes = {one.name: self._attribute(one) for one in node.attribute}
        if kind == "Constant":
            ((name, value),) = attributes.items()
            return [np.asarray(value, np.float32 if "float" in name else None)]
        if kind == "Shape":
            sizes = np.array(given[node.input[0]].shape, np.int64)
            return [sizes[attributes.get("start") : attributes.get("end")]]
        if kind == "If" and node.input[0] in constants:
            branch = attributes["then_branch" if constants[node.input[0]] else "else_branch"]
            return [*self._follow(branch, [one.name for one in branch.output]).values()]
        if kind == "CastLike" and isinstance(given[node.input[1]], Value):
            return [given[node.input[0]]]
        if kind in FOLDED and len(constants) == len(given):
            return self._constants.folded(node, constants)
        if kind not in READERS:
            raise Unsupported(f"is the operation {quoted(kind)}, which convscope does not know")
        inputs = [given.get(name) for name in node.input]
        attributes["outputs"] = len(node.output)
        own = OnnxNode(kind, inputs, attributes, self._opset, self.is_last, self._batch)
        if value := fused(own, lambda one: one.node not in self._is_shared):
            for one in inputs:  # A layer that takes in its bias keeps its name.
                if isinstance(one, Value) and one.node.number == value.node.number:
                    self._origins[value.node] = self._origins[one.node]
            return [value]
        made = READERS[kind](own)
        return made if isinstance(made, list) else [made]

    def _attribute(self, attribute: AttributeProto) -> Any:
        value = helper.get_attribute_value(attribute)
        if isinstance(value, TensorProto):
            return self._constants.stored(value)
        return value.decode(errors="replace") if isinstance(value, bytes) else value


def _read_by(node: NodeProto) -> list[str]:
    """Its inputs, and what the graphs within it take from outside."""
    inner = (name for one in node.attribute for part in one.g.node for name in _read_by(part))
    return [*node.input, *inner]


def _needed(graph: GraphProto, outputs: list[str]) -> list[NodeProto]:
    wanted, nodes = set(outputs), []
    for node in reversed(graph.node):
        if wanted.intersection(node.output):
            wanted.update(filter(None, _read_by(node)))
            nodes.append(node)
    return nodes[::-1]
