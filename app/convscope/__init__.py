"""Draw a digit and watch every layer of a convolutional network read it.

Importing this package does not import torch.
"""

from convscope.errors import ConvscopeError, InvalidInput, NotAPicture, NotFound, TooLarge

__version__ = "0.1.0"

__all__ = ["ConvscopeError", "InvalidInput", "NotAPicture", "NotFound", "TooLarge", "__version__"]
