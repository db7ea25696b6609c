"""Names for the array types that cross module boundaries."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Bytes: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]

# An array as JSON holds it.
Vector: TypeAlias = list[float]
Nested: TypeAlias = Vector | list[Vector] | list[list[Vector]] | list[list[list[Vector]]]
