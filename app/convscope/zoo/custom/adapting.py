"""Getting any module to run here, on one picture, with one output."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from convscope.arrays import Floats
from convscope.errors import InvalidInput, failure, listed, quoted
from convscope.network.capture import Network
from convscope.network.intercepting import Args, Function, Intercepting, Kwargs
from convscope.network.ops.softmax import Softmax
from convscope.network.outputs import outputs_in
from convscope.network.tracing import trace
from convscope.zoo.custom.devices import on_cpu


@dataclass(frozen=True)
class Adapted:
    title: str
    network: Network
    sizes: dict[str, int]
    """Of all that the module returns."""
    output: str | None
    """Which of that is shown."""


def adapted(
    example: Floats,
    signed: bool,
    output: str | None,
    classes: Sequence[str] | None,
    is_multi_label: bool,
    module: nn.Module,
) -> Adapted:
    module = unwrapped(module).cpu().float()
    module.eval()
    returned = outputs_in(_first_run(module, example))
    sizes = {name: one.numel() for name, one in returned.items()}
    if len(sizes) > 1 or output is not None:
        output = _chosen(sizes, output, classes) or trace(module, example).output
    if output is not None:
        module.register_forward_hook(lambda _m, _inputs, made: outputs_in(made)[output])
    shown = returned.get(output or next(iter(returned), ""))
    if shown is not None and (shape := _picture_in(shown, module, example, classes)):
        module.register_forward_hook(
            lambda _m, _i, made: next(iter(outputs_in(made).values())).reshape(-1, *shape)
        )
    network = Network(module, example, signed, is_multi_label)
    return Adapted(type(module).__name__, network, sizes, output)


def _picture_in(
    output: Tensor, module: nn.Module, example: Floats, classes: Sequence[str] | None
) -> tuple[int, ...] | None:
    """Its shape, if it is a picture that lacks its channel axis or is flat, as 784 values are."""
    if output.ndim < 4 and output.shape[-2:] == example.shape[1:] and min(example.shape[1:]) > 1:
        return (output.numel() // example[0].size, *example.shape[1:])
    is_flat = output.ndim < 3 and output.numel() == example.size >= 64 and classes is None
    if is_flat and not isinstance(trace(module, example).steps[-1].layer, Softmax):
        return example.shape
    return None


def copied(module: Any) -> nn.Module:
    """A copy to evaluate, so that the user's own keeps its mode, device and type."""
    if not isinstance(module, nn.Module):
        what = f"the class {module.__name__}" if isinstance(module, type) else type(module).__name__
        raise InvalidInput(
            f"The model must be an instance of torch.nn.Module or keras.Model, not {what}."
        )
    try:
        with torch.inference_mode(False), Intercepting(_detach):
            return copy.deepcopy(unwrapped(module))
    except Exception as error:
        raise InvalidInput(f"The model cannot be copied: {failure(error)}") from error


def _chosen(sizes: dict[str, int], asked: str | None, classes: Sequence[str] | None) -> str | None:
    """The output that was asked for by name or position, or the only one that fits the classes."""
    if asked is None:
        fitting = [name for name, size in sizes.items() if max(2, size) == len(classes or ())]
        return fitting[0] if len(fitting) == 1 else None
    known = {str(place): name for place, name in enumerate(sizes)} | {name: name for name in sizes}
    if asked not in known:
        raise InvalidInput(f"The model has no output {quoted(asked)}; it has {listed(sizes)}.")
    return known[asked]


def _first_run(module: nn.Module, example: Floats) -> Any:
    """What it returns, once it is adapted to run here. Lazy layers now make their weights."""
    errors = []
    for adapt in (None, _keep_on_cpu, _flatten_input):
        if adapt:
            adapt(module)
        try:
            with torch.inference_mode(False), torch.no_grad():
                return module(torch.tensor(example[None]))
        except Exception as error:
            errors.append(error)
    raise InvalidInput(
        f"{type(module).__name__} cannot take an input of shape "
        f"{','.join(map(str, example.shape))} in a batch of one; give the shape that it "
        f"was built for, and keep the batch size out of its code ({failure(errors[1])[:-1]})."
    ) from errors[1]


def _keep_on_cpu(module: nn.Module) -> None:
    forward = module.forward

    def forward_on_cpu(batch: Tensor) -> Any:
        with Intercepting(on_cpu):
            return forward(batch)

    module.forward = forward_on_cpu


def _flatten_input(module: nn.Module) -> None:
    """Some training loops flatten each picture before the model gets it."""
    module.register_forward_pre_hook(lambda _, inputs: inputs[0].flatten(1))


def unwrapped(module: nn.Module) -> nn.Module:
    """Without what `torch.compile` and data parallelism put around it."""
    module = getattr(module, "_orig_mod", module)
    if isinstance(module, nn.DataParallel | nn.parallel.DistributedDataParallel):
        return unwrapped(module.module)
    return module


def _detach(func: Function, args: Args, kwargs: Kwargs) -> Any:
    """Lets `deepcopy` pass a result that `forward` kept, with its gradient's history."""
    if func is Tensor.__deepcopy__ and not args[0].is_leaf:
        return args[0].detach().clone()
    return func(*args, **kwargs)
