"""Draw a digit and watch every layer of a convolutional network read it.

Importing this package does not import torch.
"""

from convscope.client import Client, Prediction
from convscope.errors import (
    Busy,
    ConvscopeError,
    InvalidInput,
    InvalidLayer,
    NotAPicture,
    NotFound,
    TooLarge,
)
from convscope.maths.convolution import Convolution
from convscope.maths.convolve import convolve
from convscope.maths.pooling import Pooling, pool
from convscope.maths.stack import Architecture, LayerCost, architecture
from convscope.maths.text.matrix import Parsed, parse
from convscope.maths.transposed import TransposedConvolution
from convscope.plotting import activations, plot_attribution, plot_filters, plot_maps, plot_mistakes
from convscope.viewer import Viewer, show
from convscope.watcher import Watcher, watch

__version__ = "0.3.0"

__all__ = [
    "Architecture",
    "Busy",
    "Client",
    "Convolution",
    "ConvscopeError",
    "InvalidInput",
    "InvalidLayer",
    "LayerCost",
    "NotAPicture",
    "NotFound",
    "Parsed",
    "Pooling",
    "Prediction",
    "TooLarge",
    "TransposedConvolution",
    "Viewer",
    "Watcher",
    "__version__",
    "activations",
    "architecture",
    "convolve",
    "parse",
    "plot_attribution",
    "plot_filters",
    "plot_maps",
    "plot_mistakes",
    "pool",
    "show",
    "watch",
]
