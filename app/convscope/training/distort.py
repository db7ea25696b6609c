"""Random changes to a pen digit's path, which make it look like the work of another hand."""

import math
from dataclasses import replace

import numpy as np

from convscope.arrays import Doubles
from convscope.pictures.strokes import PAD
from convscope.training.pendigits import PenDigit
from convscope.zoo.card import StrokeDistortion

POINTS = 32
"""A stroke is redrawn through this many points, evenly spaced along it."""


def distorted(digit: PenDigit, most: StrokeDistortion, random: np.random.Generator) -> PenDigit:
    """Trimmed, wobbled, stretched and slanted, then resized and put in the middle of the pad."""
    paths = [np.array(path) for path in digit.paths if path]
    drift = most.wobble * _extent(paths)
    aspect, slant = random.uniform(-1, 1, 2) * (most.aspect, most.slant)
    shear = np.array([[math.exp(aspect), 0], [slant, 1]])
    paths = [(_trimmed(p, most.trim, random) + _wobble(drift, random)) @ shear for p in paths]
    everything = np.concatenate(paths)
    middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
    scale = random.uniform(*most.size) * PAD / _extent(paths)
    placed = [(path - middle) * scale + PAD / 2 for path in paths]
    return replace(digit, paths=[[(x, y) for x, y in path.tolist()] for path in placed])


def _extent(paths: list[Doubles]) -> float:
    return max(1.0, float(np.ptp(np.concatenate(paths), axis=0).max()))


def _trimmed(path: Doubles, trim: float, random: np.random.Generator) -> Doubles:
    travelled = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    start, end = random.uniform(0, trim, 2)
    stops = np.linspace(start, 1 - end, POINTS) * travelled[-1]
    return np.column_stack([np.interp(stops, travelled, axis) for axis in path.T])


def _wobble(drift: float, random: np.random.Generator) -> Doubles:
    """An offset for each point: three slow waves along the stroke, each fainter than the last."""
    waves = np.arange(1, 4)
    phases = np.outer(np.linspace(0, np.pi, POINTS), waves) + random.uniform(0, 2 * np.pi, 3)
    return np.sin(phases) @ (random.normal(0, drift, (3, 2)) / np.sqrt(waves)[:, None])
