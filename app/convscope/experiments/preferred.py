"""The input that activates a filter most, found by gradient ascent from noise.

The method is that of Olah, Mordvintsev and Schubert (2017). Plain ascent on pixels finds only fine
noise. So the picture is held as a spectrum that favours coarse shapes, and is shaken at every step.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adam import adam

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.maths.window import Region
from convscope.network.capture import Network, Values, running
from convscope.network.graph import Layer
from convscope.network.ops.activation import Activation, Relu
from convscope.network.replay import replay
from convscope.wording import _
from convscope.zoo.input_spec import InputSpec

STEPS, RATE = 96, 0.05
SIDE = 112
"""A layer of maps gets a picture of this side at most, in the middle of a grey input."""
# Its columns are brightness and two contrasts of colour, scaled by how much photos vary in each.
_COLOURS = torch.tensor([[0.56, 0.19, 0.04], [0.58, 0.0, -0.11], [0.58, -0.19, 0.07]])


@dataclass(frozen=True)
class Preferred:
    values: Floats
    """A whole input, from 0 to 1."""
    region: Region
    """The part that was worked on."""
    progress: float

    @property
    def picture(self) -> Floats:
        top, left, bottom, right = vars(self.region).values()
        return self.values[:, top : bottom + 1, left : right + 1]


class Adam:
    """torch's class would import its compiler on first use, which stalls a server for a second."""

    def __init__(self, values: Tensor) -> None:
        self._values, self._steps = values.detach(), torch.tensor(0.0)
        self._mean, self._square = torch.zeros(2, *values.shape)

    def climb(self, slope: Tensor) -> None:
        adam(
            params=[self._values],
            grads=[slope],
            exp_avgs=[self._mean],
            exp_avg_sqs=[self._square],
            max_exp_avg_sqs=[],
            state_steps=[self._steps],
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=RATE,
            weight_decay=0,
            eps=1e-8,
            maximize=True,
        )


def ascent(
    network: Network, spec: InputSpec, layer: Layer, channel: int, seed: int
) -> Iterator[Preferred]:
    """The picture after each step."""
    # An activation that is off has no gradient to climb.
    while isinstance(layer, Relu | Activation):
        layer = network.layers[layer.sources[0]]
    size = _size_for(network, layer)
    random = torch.Generator().manual_seed(seed)
    shape = (spec.shape[0], size[0], size[1] // 2 + 1, 2)
    spectrum = (0.01 * torch.randn(shape, generator=random)).requires_grad_()
    optimiser = Adam(spectrum)
    mean, std = (torch.tensor(one).view(-1, 1, 1) for one in (spec.mean, spec.std))
    steps = min(STEPS, limits.WORK // _cost_until(network, layer, size) or 1)
    for step in range(1, steps + 1):
        with running(network), torch.enable_grad():
            picture = _picture(spectrum, size)
            batch = _jittered(((picture.flip(0) if spec.bgr else picture) - mean) / std, random)
            response = _response(network, batch, layer, channel)
            if not response.requires_grad:
                raise InvalidInput(_("The model cuts its gradients, as with detach()."))
            (slope,) = torch.autograd.grad(response, spectrum)
        optimiser.climb(slope)
        yield _framed(_picture(spectrum.detach(), size).numpy(), spec, step / steps)


def _size_for(network: Network, layer: Layer) -> tuple[int, int]:
    """Smaller than the input, if the network takes that as far as `layer`."""
    channels, rows, columns = network.input.shape
    small = (min(rows, SIDE), min(columns, SIDE))
    if layer.has_maps:
        try:
            with running(network), torch.inference_mode():
                _cells(network, torch.zeros(1, channels, *small), layer, 0)
            return small
        except InvalidInput:
            pass
    return rows, columns


def _cost_until(network: Network, layer: Layer, size: tuple[int, int]) -> int:
    """Of one step, forwards and backwards."""
    earlier = [one for one in network.layers.values() if one.depth <= layer.depth]
    share = np.prod(size) / np.prod(network.input.shape[1:])
    return 1 + int(2 * share * sum(one.multiply_adds or 0 for one in earlier))


def _picture(spectrum: Tensor, size: tuple[int, int]) -> Tensor:
    down, across = torch.fft.fftfreq(size[0])[:, None], torch.fft.rfftfreq(size[1])
    frequency = torch.hypot(down, across).clamp(min=1 / max(size))
    planes = torch.fft.irfft2(torch.view_as_complex(spectrum) / frequency, size, norm="ortho") / 4
    mixed: Tensor = torch.einsum("ij,jyx->iyx", _COLOURS, planes) if len(planes) == 3 else planes
    return mixed.sigmoid()


def _jittered(picture: Tensor, random: torch.Generator) -> Tensor:
    """As a batch, resized by up to a tenth and shifted by up to a twentieth."""
    zoom, x, y = (0.2 * torch.rand(3, generator=random) - 0.1).tolist()
    move = torch.tensor([[[1 + zoom, 0, x], [0, 1 + zoom, y]]])
    grid = functional.affine_grid(move, [1, *picture.shape], align_corners=False)
    return functional.grid_sample(picture[None], grid, "bilinear", "reflection", False)


def _response(network: Network, batch: Tensor, layer: Layer, channel: int) -> Tensor:
    """The mean of one map, or the value of one dense unit."""
    cells = _cells(network, batch, layer, channel).flatten()
    # Until the first ReLU, the lows of an edge filter's map would cancel its highs.
    earlier = (one for one in network.layers.values() if one.depth <= layer.depth)
    is_linear = not any(isinstance(one, Relu | Activation) for one in earlier)
    return (cells.topk(math.ceil(len(cells) / 2)).values if is_linear else cells).mean()


def _cells(network: Network, batch: Tensor, layer: Layer, channel: int) -> Tensor:
    if not layer.sources:
        return batch[0, channel]
    steps = [step for step in network.steps if step.layer.name == layer.name]
    steps = steps or network.steps[-1:]  # For the added softmax, the score that it reads.
    is_whole = batch.shape[1:] == network.input.shape
    kept = replay(
        network.module, batch, network.traced_calls, steps, lambda _step, made: made, is_whole
    )
    if not kept:
        raise Values.absence(layer.name)
    (made,) = kept.values()
    if not is_whole:
        return made[0, channel]
    places = layer.on_grid(np.arange(made.numel()).reshape(layer.shape))[channel]
    return made.flatten()[torch.as_tensor(places)]


def _framed(picture: Floats, spec: InputSpec, progress: float) -> Preferred:
    top, left = (
        (whole - own) // 2 for whole, own in zip(spec.size, picture.shape[1:], strict=True)
    )
    region = Region(top, left, top + picture.shape[1] - 1, left + picture.shape[2] - 1)
    framed = Preferred(np.full(spec.shape, 0.5, np.float32), region, progress)
    framed.picture[...] = picture
    return framed
