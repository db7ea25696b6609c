"""The parts of a graph that do not depend on the picture: its weights, and arithmetic on shapes."""

import math
from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

from convscope import limits
from convscope.errors import InvalidInput, TooLarge, quoted
from convscope.zoo.files.kinds import within_folder

FOLDED = {
    *("Identity", "Cast", "CastLike", "ConstantOfShape", "Range", "Expand", "Tile", "Where"),
    *("Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Concat", "Gather", "Slice"),
    *("Add", "Sub", "Mul", "Div", "Mod", "Pow", "Neg", "Abs", "Sqrt", "Reciprocal", "Min", "Max"),
    *("Floor", "Ceil", "Round", "Equal", "Less", "Greater", "Not", "And", "Or", "Split", "Pad"),
    *("Size", "GreaterOrEqual", "LessOrEqual", "DequantizeLinear", "Clip", "Sum"),
    *("ReduceProd", "ReduceSum", "ReduceMin", "ReduceMax", "ReduceMean"),
}


class Constants:
    """It counts all that it makes, and refuses before it would pass the limit."""

    def __init__(self, path: Path, opset: int) -> None:
        self._path, self._opset, self._bytes = path, opset, 0

    def stored(self, tensor: TensorProto) -> np.ndarray:
        self._reserve(list(tensor.dims))
        if tensor.data_location != TensorProto.EXTERNAL:
            return numpy_helper.to_array(tensor)
        about = {entry.key: entry.value for entry in tensor.external_data}
        if not (file := within_folder(self._path, about["location"])):
            raise InvalidInput(
                f"its weights are in {quoted(about['location'])}, which must be a file in the "
                "model's own folder, and no link out of it; copy that file there."
            )
        kind, count = helper.tensor_dtype_to_np_dtype(tensor.data_type), math.prod(tensor.dims)
        offset = int(about.get("offset", 0))
        if offset + count * kind.itemsize > file.stat().st_size:
            raise InvalidInput(f"its weights in {quoted(file.name)} are cut off; copy that again.")
        return np.fromfile(file, kind, count, offset=offset).reshape(tensor.dims)

    def folded(self, node: NodeProto, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        """By ONNX's own reference, once its rules for shapes have said how large the result is."""
        from onnx.reference import ReferenceEvaluator  # It takes a while, and few files need it.

        types = {
            name: helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in inputs.items()
        }
        small = {name: numpy_helper.from_array(a) for name, a in inputs.items() if a.size <= 64}
        # Until opset 16, these two have no rule for shapes of their own.
        schema = onnx.defs.get_schema(node.op_type.removesuffix("OrEqual"), self._opset)
        opsets = [helper.make_opsetid("", self._opset)]
        made = onnx.shape_inference.infer_node_outputs(schema, node, types, small, None, opsets)
        for name in node.output:
            sizes = made[name].tensor_type.shape.dim
            if not made[name].tensor_type.HasField("shape") or not all(
                size.HasField("dim_value") for size in sizes
            ):
                raise ValueError("The size of a constant is not known.")
            self._reserve([size.dim_value for size in sizes])
        # Given a node alone, it would take the newest opset.
        ends = [[*map(helper.make_empty_tensor_value_info, own)] for own in (inputs, node.output)]
        graph = helper.make_graph([node], "constant", ends[0], ends[1])
        results = ReferenceEvaluator(graph, opsets={"": self._opset}).run(None, inputs)
        return [np.asarray(one) for one in results]

    def _reserve(self, shape: list[int]) -> None:
        self._bytes += 4 * abs(math.prod(shape))
        if self._bytes > limits.MODEL_BYTES:
            raise TooLarge(f"it has more than {limits.MODEL_BYTES:,} bytes of weights, the limit.")
