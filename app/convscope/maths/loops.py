"""Convolution as plain loops. It is far too slow to serve, but the fast one must agree with it."""

import numpy as np

from convscope.arrays import Doubles


def convolve(
    maps: Doubles,
    filters: Doubles,
    biases: Doubles,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
) -> Doubles:
    """`maps` is C×H×W, `filters` is F×C×h×w, and `biases` has one number for each filter."""
    channels, rows, columns = maps.shape
    count, _, height, width = filters.shape
    output_rows = (rows + 2 * padding - dilation * (height - 1) - 1) // stride + 1
    output_columns = (columns + 2 * padding - dilation * (width - 1) - 1) // stride + 1
    output = np.zeros((count, output_rows, output_columns))
    for f in range(count):
        for y in range(output_rows):
            for x in range(output_columns):
                total = biases[f]
                for c in range(channels):
                    for i in range(height):
                        for j in range(width):
                            row = y * stride + i * dilation - padding
                            column = x * stride + j * dilation - padding
                            if 0 <= row < rows and 0 <= column < columns:  # Padding adds 0.
                                total += filters[f, c, i, j] * maps[c, row, column]
                output[f, y, x] = total
    return output
