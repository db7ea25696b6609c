"""Random distortions that make one digit look like the work of another hand and pen."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from convscope.zoo.card import Recipe


def augment(images: Tensor, recipe: Recipe) -> Tensor:
    """Distort each of a batch of images (N×1×H×W) in its own way, using torch's random state."""
    return _restroke(_warp(images, recipe), recipe)


def _uniform(count: int, low: float, high: float) -> Tensor:
    return torch.empty(count).uniform_(low, high)


def _warp(images: Tensor, recipe: Recipe) -> Tensor:
    """An affine map and a smooth elastic field, applied in one resampling."""
    count, side = len(images), images.shape[-1]
    pixel = 2 / side  # grid_sample's coordinates run from -1 to 1.
    turn = _uniform(count, -1, 1) * math.radians(recipe.turn_degrees)
    shear = _uniform(count, -1, 1) * recipe.shear
    height = _uniform(count, *recipe.scale)
    width = height * _uniform(count, 0.85, 1.15)
    dx, dy = (_uniform(count, -1, 1) * recipe.shift_pixels * pixel for _ in range(2))
    cos, sin = turn.cos(), turn.sin()
    rows = [cos / width, (shear - sin) / width, dx, sin / height, cos / height, dy]
    theta = torch.stack(rows, dim=1).view(count, 2, 3)
    grid = functional.affine_grid(theta, list(images.shape), align_corners=False)
    # Bicubic enlargement of a 5×5 field of noise, as two small matrix products.
    spread = functional.interpolate(torch.eye(5)[None, None], (side, 5), mode="bicubic")[0, 0]
    knots = torch.randn(count, 2, 5, 5) * (recipe.elastic_pixels * pixel)
    grid += (spread @ knots @ spread.T).permute(0, 2, 3, 1)
    return functional.grid_sample(images, grid, align_corners=False)


def _restroke(images: Tensor, recipe: Recipe) -> Tensor:
    """Blend towards a thickened or thinned copy, and undo some of the warp's blur."""
    count = len(images)
    padded = functional.pad(images, (1, 1, 1, 1))
    neighbours = torch.stack(
        [
            padded[..., 1:-1, :-2],
            padded[..., 1:-1, 2:],
            padded[..., :-2, 1:-1],
            padded[..., 2:, 1:-1],
        ]
    )
    change = _uniform(count, *recipe.stroke_change).view(count, 1, 1, 1)
    thick, thin = neighbours.amax(0).maximum(images), neighbours.amin(0).minimum(images)
    blended = images.lerp(torch.where(change > 0, thick, thin), change.abs())
    sharpness = _uniform(count, 1.0, 1.6).view(count, 1, 1, 1)
    return (blended * sharpness - (sharpness - 1) * 0.35).clamp(0, 1)
