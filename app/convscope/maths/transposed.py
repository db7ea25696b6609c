"""Transposed convolution: the backward pass of a convolution, used as a layer of its own."""

import math

import numpy as np
from numpy.typing import ArrayLike

from convscope.arrays import Doubles
from convscope.errors import InvalidInput
from convscope.jobs import Job, finish
from convscope.maths.arguments import Size, as_array, as_cell, as_pair, dimensions, without_overflow
from convscope.maths.backward import Gradients, as_upstream, input_gradient, kernel_gradient
from convscope.maths.convolution import (
    Convolution,
    Parameters,
    output_axes,
    require_groups,
    require_maps,
    summed,
)
from convscope.maths.sliding_window import AXES, Padding, SlidingWindow
from convscope.maths.terms import Fields
from convscope.maths.window import Cells, Pair, Region, Window, take
from convscope.wording import _


class TransposedConvolution:
    """Checked, but not yet run. `convolve` explains its arguments."""

    def __init__(
        self,
        input: ArrayLike,
        kernel: ArrayLike,
        *,
        bias: ArrayLike = 0,
        stride: Size = 1,
        padding: Padding = 0,
        dilation: Size = 1,
        output_padding: Size = 0,
        flip: bool = False,
        relu: bool = False,
        groups: int = 1,
    ) -> None:
        self.input, kernel = as_array("input", input), as_array("kernel", kernel)
        _require_match(self.input.shape, kernel.shape)
        self._maps = np.array(self.input, ndmin=3, copy=None)
        channels, rows, columns = self._maps.shape
        self._parameters = Parameters(kernel, bias, flip)
        height, width = self._parameters.filters.shape[2:]
        self._kernels = self._parameters.filters.reshape(channels, -1, height, width)
        """Input channels × the outputs of a group × h × w."""
        require_groups(groups, channels, self._kernels.shape[1] * groups)
        self._groups, self._relu = groups, relu
        self._bias = self._parameters.biases(self._kernels.shape[1] * groups)
        self.sweep = _forward_window(
            (rows, columns), (height, width), stride, padding, dilation, output_padding, kernel.ndim
        )
        """That of the convolution whose backward pass this is. It slides over the output."""
        self.shape = (len(self._bias), *self.sweep.extent)[-output_axes(kernel) :]
        """The output's."""
        self.steps = self._kernels.size * math.prod(self.sweep.outputs)
        """The multiply-adds that it takes."""

    def output(self) -> Doubles:
        return finish(self.output_job())

    def output_job(self) -> Job[Doubles]:
        filters = self._kernels.reshape(self._groups, -1, *self._kernels.shape[1:])
        sums = yield from input_gradient(self.sweep, filters, self._as_upstream())
        with np.errstate(all="ignore"):
            sums = without_overflow(sums + self._bias[:, None, None])
        return (np.maximum(sums, 0) if self._relu else sums).reshape(self.shape)

    def gradients(self, upstream: ArrayLike) -> Gradients:
        """From the gradient at the output, those of `input`, `kernel` and `bias`, as shaped."""
        return finish(self.gradients_job(upstream))

    def gradients_job(self, upstream: ArrayLike) -> Job[Gradients]:
        """Backwards, it is the plain convolution again."""
        above = as_upstream(upstream, self.shape)
        if self._relu:
            above = above * ((yield from self.output_job()) > 0)
        above = above.reshape(-1, *self.sweep.extent)
        _channels, rows, columns = self._maps.shape
        of_input = (yield from self._plain(above).output_job())[:, :rows, :columns]
        of_filters = yield from kernel_gradient(self.sweep, above, self._as_upstream())
        own = self._parameters.gradients(of_filters, above)
        return {"input": of_input.reshape(self.input.shape)} | own

    def working(self, cell: Size) -> Fields:
        """The inputs that reach one output cell, under the flipped kernel. A gap has index −1."""
        index, *place = (0, 0, *as_cell(cell, self.shape))[-3:]
        group, own = divmod(index, self._kernels.shape[1])
        channels = np.arange(len(self._maps)).reshape(self._groups, -1)[group].tolist()
        rows, columns = (
            self.sweep.window.reaching(axis, place[axis], self._maps.shape[1 + axis])
            for axis in AXES
        )
        patch = take(self._maps[channels], rows, columns, 0)
        weights = self._kernels[channels, own, ::-1, ::-1]
        down, across = ([at for at in along if at >= 0] for along in (rows, columns))
        return summed(patch, weights, self._bias[index], self._relu) | {
            "reads": [Cells("input", [channels, rows, columns])],
            "region": Region(down[0], across[0], down[-1], across[-1]) if down and across else None,
        }

    def matrix(self) -> Doubles:
        """The transpose of the plain convolution's matrix, which gives this layer its name."""
        channels, rows, columns = self._maps.shape
        plain = self._plain(np.zeros((len(self._bias), *self.sweep.extent))).matrix()
        own = plain.reshape(channels, *self.sweep.outputs, -1)[:, :rows, :columns]
        return own.reshape(self._maps.size, -1).T

    def _plain(self, maps: Doubles) -> Convolution:
        window = self.sweep.window
        how = {"stride": window.stride, "padding": window.padding, "dilation": window.dilation}
        return Convolution(maps, self._kernels, groups=self._groups, **how)  # type: ignore[arg-type]

    def _as_upstream(self) -> Doubles:
        """With dilation, `output_padding` can make room for a further window, which gets zeros."""
        added = np.subtract(self.sweep.outputs, self._maps.shape[1:])
        padded = np.pad(self._maps, [(0, 0), (0, added[0]), (0, added[1])])
        return padded.reshape(self._groups, -1, *self.sweep.outputs)


def _forward_window(
    extent: Pair, size: Pair, stride: Size, padding: Padding, dilation: Size, extra: Size, axes: int
) -> SlidingWindow:
    """The window whose outputs are `extent`."""
    if isinstance(padding, str) and padding != "valid":
        raise InvalidInput(_("A transposed convolution takes its padding as a number."))
    is_line = axes == 1
    border = as_pair("padding", 0 if isinstance(padding, str) else padding, 0, is_line)
    steps, gaps = as_pair("stride", stride, 1, is_line), as_pair("dilation", dilation, 1, is_line)
    window, more = Window(size, steps, border, gaps), as_pair("output_padding", extra, 0, is_line)
    if any(more[i] >= max(steps[i], gaps[i]) for i in AXES):
        raise InvalidInput(_("The output padding must be smaller than the stride or the dilation."))
    rows, columns = (
        (extent[i] - 1) * steps[i] - 2 * border[i] + window.span[i] + more[i] for i in AXES
    )
    if min(rows, columns) < 1:
        raise InvalidInput(_("The padding cuts off the whole output; use less."))
    return SlidingWindow((rows, columns), window, border)


def _require_match(input: tuple[int, ...], kernel: tuple[int, ...]) -> None:
    require_maps(input)
    channels = input[0] if len(input) == 3 else 1
    has_rank = len(kernel) == len(input) or (len(kernel) == 4 and len(input) > 1)
    if not has_rank or (len(kernel) > 2 and kernel[0] != channels):
        raise InvalidInput(
            f"The input is {dimensions(input)}, so a transposed kernel must have as many axes, or "
            f"be {channels}×F×h×w with the input's channels first; it is {dimensions(kernel)}."
        )
