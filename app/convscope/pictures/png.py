"""Pixels as a file."""

import io

import numpy as np
from PIL import Image


def png(levels: np.ndarray) -> bytes:
    """A plain PNG of H×W or H×W×3 bytes."""
    file = io.BytesIO()
    Image.fromarray(levels).save(file, "PNG", compress_level=1)
    return file.getvalue()
