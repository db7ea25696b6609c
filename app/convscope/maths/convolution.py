"""The convolution of `loops`, made fast.

The windows are copied out a tile at a time, and one matrix product does the loops of each tile.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from convscope.arrays import Doubles
from convscope.errors import InvalidInput
from convscope.jobs import Job, finish
from convscope.maths.arguments import Size, as_array, as_cell, dimensions, without_overflow
from convscope.maths.sliding_window import Padding, SlidingWindow, slide
from convscope.maths.terms import Fields, weighted
from convscope.wording import _


def convolve(
    input: ArrayLike,
    kernel: ArrayLike,
    *,
    bias: ArrayLike = 0,
    stride: Size = 1,
    padding: Padding = 0,
    dilation: Size = 1,
    flip: bool = False,
    relu: bool = False,
    per_channel: bool = False,
) -> Doubles:
    """Slide `kernel` over `input`, as PyTorch's `conv2d` does, in float64.

    `input` is n, H×W or C×H×W. A kernel of the same rank gives an output of n or H×W, and F filters
    (F×C×h×w) give F×H×W. `padding` is a size, "valid", "same" or "full". `flip` turns the kernel by
    half a turn first, as mathematics does. `per_channel` applies one h×w kernel to each channel.
    """
    return Convolution(
        input,
        kernel,
        bias=bias,
        stride=stride,
        padding=padding,
        dilation=dilation,
        flip=flip,
        relu=relu,
        per_channel=per_channel,
    ).output()


class Convolution:
    """A checked convolution that has not been run yet. It takes the arguments of `convolve`."""

    def __init__(
        self,
        input: ArrayLike,
        kernel: ArrayLike,
        *,
        bias: ArrayLike = 0,
        stride: Size = 1,
        padding: Padding = 0,
        dilation: Size = 1,
        flip: bool = False,
        relu: bool = False,
        per_channel: bool = False,
    ) -> None:
        self.input, kernel = as_array("input", input), as_array("kernel", kernel)
        _require_match(self.input.shape, kernel.shape, per_channel)
        self._maps = np.array(self.input, ndmin=3, copy=None)
        filters = np.array(kernel, ndmin=4, copy=None)
        self._filters = filters[..., ::-1, ::-1] if flip else filters
        self._relu, self._per_channel = relu, per_channel
        channels, rows, columns = self._maps.shape
        count, height, width = len(filters), *filters.shape[2:]
        self.sweep = SlidingWindow.over(
            (rows, columns), (height, width), stride, padding, dilation, is_line=kernel.ndim == 1
        )
        biases = as_array("bias", bias)
        if biases.shape not in ((), (1,), (count,)):
            raise InvalidInput(
                _("bias must be one number, or one for each filter (%(count)s).", count=count)
            )
        self._bias = np.broadcast_to(biases, channels if per_channel else count)
        axes = self.input.ndim if per_channel else {1: 1, 4: 3}.get(kernel.ndim, 2)
        self.shape = (len(self._bias), *self.sweep.outputs)[-axes:]
        """The output's."""
        self.steps = math.prod(self.shape) * filters[0].size
        """The multiply-adds that it takes."""

    def output(self) -> Doubles:
        return finish(self.output_job())

    def output_job(self) -> Job[Doubles]:
        sums = yield from slide(self.sweep.windows(self._maps, 0), self._bias.shape, self._sums)
        return (np.maximum(sums, 0, out=sums) if self._relu else sums).reshape(self.shape)

    def partials(self) -> Doubles:
        """F×C×H×W: what each filter makes of each channel, before they are added up."""
        return finish(self.partials_job())

    def partials_job(self) -> Job[Doubles]:
        planes = len(self._filters), len(self._maps)
        return slide(self.sweep.windows(self._maps, 0), planes, self._partial_sums)

    def working(self, cell: Size) -> Fields:
        """What one output cell read, and each step from there to its value."""
        index, y, x = (0, 0, *as_cell(cell, self.shape))[-3:]
        channels = [index] if self._per_channel else list(range(len(self._maps)))
        patch = self.sweep.windows(self._maps, 0)[channels, :, :, y, x]
        with np.errstate(all="ignore"):
            terms = weighted(
                patch, self._filters[0 if self._per_channel else index], self._bias[index]
            )
            total = without_overflow(terms["channel_sums"].sum() + terms["bias"])
        ending = {"before_relu": total, "value": max(0.0, total)} if self._relu else {}
        return {"kind": "conv", "value": total} | terms | ending | self.sweep.origin(channels, y, x)

    def matrix(self) -> Doubles:
        """The same layer as dense weights: a row for each output, a column for each input."""
        inputs, cells = self._maps.size, math.prod(self.sweep.outputs)
        # Every tap that lies on padding writes to one extra column, which is then dropped.
        columns = self.sweep.windows(np.arange(inputs).reshape(self._maps.shape), inputs)
        matrix = np.zeros((len(self._bias), cells, inputs + 1))
        for index, rows in enumerate(matrix):
            own = columns[index] if self._per_channel else columns
            weights = self._filters[0 if self._per_channel else index]
            rows[np.arange(cells), own.reshape(-1, cells)] = weights.reshape(-1, 1)
        return matrix[..., :inputs].reshape(-1, inputs)

    def _sums(self, windows: Doubles) -> Doubles:
        """sums[f, y, x] = the sum over c, i, j of filters[f, c, i, j] × windows[c, i, j, y, x]."""
        if self._per_channel:
            sums = self._partial_sums(windows)[0]
        else:
            sums = np.tensordot(self._filters, windows, axes=3)
        biased: Doubles = sums + self._bias[:, None, None]
        return biased

    def _partial_sums(self, windows: Doubles) -> Doubles:
        filters = np.broadcast_to(self._filters, (len(self._filters), *windows.shape[:3]))
        partials: Doubles = np.einsum("fcij,cijyx->fcyx", filters, windows)
        return partials


def _require_match(input: tuple[int, ...], kernel: tuple[int, ...], per_channel: bool) -> None:
    if not 1 <= len(input) <= 3:
        raise InvalidInput(
            _(
                "input must be n, H×W or C×H×W with no batch axis, but it is %(shape)s.",
                shape=dimensions(input),
            )
        )
    if per_channel:
        if len(kernel) != 2 or len(input) < 2:
            raise InvalidInput(_("per_channel takes one h×w kernel, and an input of H×W or C×H×W."))
        return
    channels = input[0] if len(input) == 3 else 1
    if len(kernel) != len(input) and (len(kernel) != 4 or len(input) == 1):
        one = "h×w" if len(input) == 2 else f"{channels}×h×w"
        forms = _("%(one)s, or F×%(channels)s×h×w for F filters", one=one, channels=channels)
        raise InvalidInput(
            _(
                "The input is %(input)s, so the kernel must be %(forms)s, but it is %(kernel)s.",
                input=dimensions(input),
                forms=_("one row") if len(input) == 1 else forms,
                kernel=dimensions(kernel),
            )
        )
    if len(kernel) > 2 and kernel[-3] != channels:
        raise InvalidInput(
            _(
                "A filter needs one kernel for each of the input's channels (%(channels)s), "
                "but this one has %(count)s.",
                channels=channels,
                count=kernel[-3],
            )
        )
