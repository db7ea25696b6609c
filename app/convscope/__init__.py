"""Draw a digit and watch every layer of a convolutional network read it.

Importing this package does not import torch.
"""

from convscope.errors import (
    ConvscopeError,
    InvalidInput,
    InvalidLayer,
    NotAPicture,
    NotFound,
    TooLarge,
)
from convscope.maths.convolution import Convolution, convolve
from convscope.maths.pooling import Pooling, pool
from convscope.maths.stack import architecture
from convscope.maths.text.matrix import parse

__version__ = "0.1.0"

__all__ = [
    "Convolution",
    "ConvscopeError",
    "InvalidInput",
    "InvalidLayer",
    "NotAPicture",
    "NotFound",
    "Pooling",
    "TooLarge",
    "__version__",
    "architecture",
    "convolve",
    "parse",
    "pool",
]
