"""Made-up 1s with a flag and no foot, as much of Europe writes them.

MNIST's 1s are bare and most of Pendigits' stand on a foot; from those alone, a network learns to
call this shape a 7.
"""

import math

import torch

from convscope.training.pendigits import PenDigit

STEM = 190


def flagged_ones(count: int) -> list[PenDigit]:
    """Each a single stroke up the flag and down the stem, from torch's random state."""
    ones = []
    for a, b, c in torch.rand(count, 3).tolist():
        lean = math.radians(-4 + 16 * a)
        droop = math.radians(30 + 28 * b)  # Below the horizontal, where a 7's bar is not.
        flag = STEM * (0.18 + 0.34 * c)
        x, y = 170.0, 45.0
        start = (x - flag * math.cos(droop), y + flag * math.sin(droop))
        foot = (x - STEM * math.sin(lean), y + STEM * math.cos(lean))
        ones.append(PenDigit(label=1, line=0, paths=[[start, (x, y), foot]]))
    return ones
