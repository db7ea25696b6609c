"""Running a copy of the watched model. The model itself is never run, so it stays as it is."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from convscope.arrays import Floats
from convscope.errors import InvalidInput, failure
from convscope.maths.arguments import dimensions
from convscope.network.intercepting import Args, Function, Intercepting, Kwargs
from convscope.watching.hooks import layers_in, scores_in
from convscope.watching.losses import rows_of
from convscope.watching.record import FirstLayer
from convscope.watching.sample import random_numbers_kept

FILTERS = 16
SIDE = 64
_BATCH_VALUES = 2**18
_RECTIFIERS = ("relu", "relu_", "relu6")


@contextmanager
def evaluating(copy: nn.Module) -> Iterator[None]:
    device = next(copy.parameters()).device
    with ExitStack() as stack:
        stack.enter_context(random_numbers_kept(device=device))
        stack.enter_context(torch.no_grad())
        if torch.amp.is_autocast_available(device.type):
            stack.enter_context(torch.autocast(device.type, enabled=False))
        yield


def _moved(inputs: Tensor, copy: nn.Module) -> Tensor:
    """Always a copy, as a model may change its input in place."""
    weight = next(copy.parameters())
    dtype = weight.dtype if inputs.is_floating_point() else inputs.dtype
    return inputs.to(weight.device, dtype, copy=True)


def as_taken(copy: nn.Module, inputs: Tensor) -> Tensor:
    """A training loop may scale bytes, flatten pictures, or add or move their channel axis."""
    floats = inputs.float() / 255 if inputs.dtype == torch.uint8 else inputs.float()
    forms = [floats] if inputs.is_floating_point() else [inputs, floats]
    forms += [floats.reshape(len(floats), -1), floats[:, None], floats.movedim(-1, 1 % floats.ndim)]
    errors = []
    for form in forms:
        try:
            # A convolution would take three grey pictures for one of three channels.
            if len(output := output_of(copy, form[[0] * 2])) == 2:
                return form
            raise ValueError(f"two inputs give an output of {dimensions(output.shape)}")
        except Exception as error:  # It is a user's own code.
            errors.append(error)
    raise InvalidInput(
        f"{type(copy).__name__} cannot take the data's inputs, of {dimensions(inputs.shape[1:])}; "
        f"give them as the model gets them in training ({failure(errors[0])[:-1]})."
    ) from errors[0]


def output_of(copy: nn.Module, inputs: Tensor) -> Tensor:
    with evaluating(copy):
        return scores_in(copy(_moved(inputs, copy))).float().cpu()


@dataclass
class Validation:
    """One pass over the sample. Spreads are of its first batch, and dead shares of all."""

    scores: Tensor | None = None
    """Examples × classes, if the output is that."""
    spreads: dict[str, float] = field(default_factory=dict)
    """In the order in which the layers run."""
    dead: dict[str, float] = field(default_factory=dict)
    first_layer: FirstLayer | None = None
    first_input: tuple[float, float] | None = None
    """The mean and the standard deviation of what the first layer gets, unless from a norm."""
    inputs: tuple[float, float] | None = None
    """The same of the model's inputs, as its forward pass leaves them. So are training's seen."""
    ends_in_sigmoid: bool = False


class Validator:
    def __init__(self, copy: nn.Module, picture: Floats | None) -> None:
        self._copy = copy
        self._picture = picture
        self._found = Validation()
        self._is_normalised = False
        self._waiting: list[tuple[str, int, int]] = []
        """The layers since the last rectifier, each with its units' axis and their number."""
        self._has_sum = False
        self._sigmoid: Tensor | None = None
        self._peaks: dict[str, Tensor] = {}

    def run(self, inputs: Tensor) -> Validation:
        size = min(128, max(8, _BATCH_VALUES // inputs[0].numel()))
        rows, seen = [], []
        with ExitStack() as stack, evaluating(self._copy):
            for name, (module, weight) in layers_in(self._copy).items():
                stack.enter_context(module.register_forward_hook(partial(self._see, name, weight)))
            for batch in inputs.tensor_split(-(-len(inputs) // size)):
                self._waiting.clear()
                given = _moved(batch, self._copy)
                with Intercepting(self._call):
                    returned = self._copy(given)
                output = scores_in(returned)
                rows.append(rows_of(output))
                seen.append(moments(given))
        means, spreads = zip(*seen, strict=True)
        self._found.inputs = fmean(means), fmean(spreads)
        if self._sigmoid is not None:
            self._found.ends_in_sigmoid = torch.equal(self._sigmoid.flatten(), output.flatten())
        if kept := [one for one in rows if one is not None]:
            self._found.scores = torch.cat(kept).float().cpu()
        for name, peaks in self._peaks.items():
            self._found.dead[name] = float((peaks <= 0).float().mean())
        return self._found

    def _see(self, name: str, weight: Tensor, module: nn.Module, given: Args, made: Any) -> None:
        made = scores_in(made)
        axis = -1 if weight.ndim == 2 else 1 % made.ndim
        self._waiting.append((name, axis, made.shape[axis]))
        self._has_sum = False
        if not self._found.spreads and given:
            self._found.first_layer = _first_layer(name, module, weight, made, self._picture)
            if given[0].is_floating_point() and not self._is_normalised:
                self._found.first_input = moments(given[0])
        if name not in self._found.spreads:
            self._found.spreads[name] = moments(made[:32])[1]

    def _call(self, func: Function, args: Args, kwargs: Kwargs) -> Any:
        """Hooks would miss `functional.relu`."""
        made, name = func(*args, **kwargs), getattr(func, "__name__", "")
        self._is_normalised |= name.endswith("_norm")
        if name in _RECTIFIERS or (func is functional.hardtanh and kwargs.get("min_val") == 0):
            # A residual block's two branches share the rectifier after their sum.
            for layer, axis, count in self._waiting[-2 if self._has_sum else -1 :]:
                if made.ndim > 1 and made.shape[axis] == count:
                    peaks = made.amax(0, keepdim=True).movedim(axis, 0).reshape(count, -1).amax(1)
                    self._peaks[layer] = torch.maximum(peaks, self._peaks.get(layer, peaks))
            self._waiting.clear()
        elif name in ("add", "add_"):
            self._has_sum = True
        elif name == "sigmoid":
            self._sigmoid = made
        return made


def moments(values: Tensor) -> tuple[float, float]:
    """The mean and the standard deviation."""
    values = values.float()
    mean = values.mean()
    return float(mean), float((values - mean).square().mean().sqrt())


def _first_layer(
    name: str, module: nn.Module, weight: Tensor, made: Tensor, picture: Floats | None
) -> FirstLayer | None:
    if picture is None:
        return None
    shown = _small(torch.from_numpy(picture))
    if isinstance(module, nn.Conv2d):
        return FirstLayer(name, shown, _small(module.weight[:FILTERS]), _small(made[0, :FILTERS]))
    if isinstance(module, nn.Linear) and weight.shape[1] == picture.size:
        filters = module.weight[:FILTERS].reshape(-1, *picture.shape)
        return FirstLayer(name, shown, _small(filters), None)
    return None


def _small(maps: Tensor) -> Floats:
    maps = maps.detach().to("cpu", torch.float32, copy=True)
    if (longest := max(maps.shape[-2:])) > SIDE:
        rows, columns = (max(1, side * SIDE // longest) for side in maps.shape[-2:])
        maps = functional.adaptive_avg_pool2d(maps, (rows, columns))
    return maps.numpy()
