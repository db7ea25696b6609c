"""A node of an ONNX graph, with its inputs as they are known while the graph is read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from convscope.zoo.files.operations import Operand
from convscope.zoo.files.values import Unsupported, Value


@dataclass(frozen=True)
class OnnxNode:
    kind: str
    inputs: list[Operand | None]
    """Each depends on the picture, or is a constant, or is left out."""
    attributes: dict[str, Any]
    opset: int
    is_last: bool
    """Whether the model takes its picture with the channels last."""
    batch: int
    """The size that the file fixes for its batch, or else 1."""

    @property
    def x(self) -> Value:
        if not isinstance(first := self.inputs[0], Value):
            raise Unsupported("takes its weights or settings from the picture")
        return first

    @property
    def operands(self) -> list[Operand]:
        return [one for one in self.inputs if one is not None]

    def get(self, name: str, usual: Any = None) -> Any:
        return self.attributes.get(name, usual)

    def optional(self, place: int) -> np.ndarray | None:
        given = self.inputs[place] if place < len(self.inputs) else None
        if isinstance(given, Value):
            raise Unsupported("takes its weights or settings from the picture")
        return given if given is not None and given.size else None

    def constant(self, place: int) -> np.ndarray:
        if (given := self.optional(place)) is None:
            raise ValueError("An input is missing.")
        return given

    def setting(self, name: str, place: int, usual: Any = None) -> Any:
        """Later opsets have turned many attributes into inputs."""
        given = self.optional(place)
        return self.get(name, usual) if given is None else given.tolist()
