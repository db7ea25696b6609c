import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from convscope.maths.window import Window


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


windows = st.builds(Window, pairs(1, 4), pairs(1, 2), pairs(0, 2), pairs(1, 2))


def convolve(values, window):
    kernel = torch.ones(1, 1, *window.size)
    return functional.conv2d(values, kernel, None, window.stride, window.padding, window.dilation)


def seen_by(unit, compute):
    """The first and last input row and column that PyTorch's gradient reaches."""
    values = torch.ones(1, 1, 160, 160, requires_grad=True)
    compute(values)[0, 0, unit, unit].backward()
    reached = np.argwhere(values.grad[0, 0].numpy())
    return reached.min(axis=0).tolist(), reached.max(axis=0).tolist()


def promised_by(unit, field):
    first = unit * np.array(field.stride) - field.padding
    return first.tolist(), (first + field.span - 1).tolist()


@given(windows, windows, windows)
def test_a_chain_of_windows_sees_what_pytorch_reads(one, two, three):
    actual = seen_by(8, lambda x: convolve(convolve(convolve(x, one), two), three))
    assert promised_by(8, one.then(two).then(three)) == actual


def test_joined_branches_see_what_either_sees():
    wide, tall = Window((1, 5), padding=(0, 2)), Window((3, 1), padding=(2, 0), dilation=(2, 1))
    actual = seen_by(9, lambda x: convolve(x, wide) + convolve(x, tall))
    assert promised_by(9, wide.joined(tall)) == actual
