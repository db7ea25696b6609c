"""What a model from a library or a file says of itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from convscope.zoo.input_spec import InputSpec


@dataclass(frozen=True)
class Published:
    spec: InputSpec | None = None
    classes: list[str] | None = None
    is_multi_label: bool = False
    is_of_design: bool = False
    """Whether `spec` may be that of the architecture's published weights, and not of these."""

    def spec_for(self, shape: Sequence[int]) -> InputSpec | None:
        """With another shape, a model of timm's was trained in some way of its own."""
        is_other = self.spec and tuple(shape[-3:]) != self.spec.shape
        return None if is_other and self.is_of_design else self.spec
