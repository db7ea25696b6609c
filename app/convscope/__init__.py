"""Draw a digit and watch every layer of a convolutional network read it.

Importing this package does not import torch.
"""

from convscope.client import Client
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
from convscope.viewer import Viewer, show

__version__ = "0.1.0"

__all__ = [
    "Client",
    "Convolution",
    "ConvscopeError",
    "InvalidInput",
    "InvalidLayer",
    "NotAPicture",
    "NotFound",
    "Pooling",
    "TooLarge",
    "Viewer",
    "__version__",
    "architecture",
    "convolve",
    "parse",
    "pool",
    "show",
]
