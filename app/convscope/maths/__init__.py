"""Convolution, pooling and layer sizes, in NumPy alone.

Start with `loops`, which has convolution as a course writes it. `convolution` gives the same
numbers quickly.
"""
