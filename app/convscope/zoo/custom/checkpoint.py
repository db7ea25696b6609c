"""Weights from a file, read without running any code that it may hold."""

import sys
import warnings
from collections.abc import Mapping
from pathlib import Path

from safetensors.torch import load
from torch import Tensor, nn

from convscope.errors import InvalidInput, listed, quoted
from convscope.zoo.custom import whole
from convscope.zoo.custom.state import matched
from convscope.zoo.custom.unpickling import HoldsCode, Inert, unpickled
from convscope.zoo.files.kinds import kind_of
from convscope.zoo.files.module import FileModule
from convscope.zoo.files.opening import load_weights

_NESTS = ("state_dict", "model_state_dict", "model_state", "model", "net")


def load_into(module: nn.Module, path: Path) -> None:
    if isinstance(module, FileModule):
        load_weights(module, path)
        return
    own, saved = module.state_dict(), _model_in(_read(path), path)
    pickled = saved if isinstance(saved, Inert) and whole.is_module(saved) else None
    tensors = saved if pickled is None else whole.state_of(pickled)
    state = matched({str(key): one for key, one in tensors.items()}, own.keys())
    name = type(module).__name__
    for key, tensor in state.items():
        if key in own and not nn.parameter.is_lazy(own[key]) and tensor.shape != own[key].shape:
            raise InvalidInput(
                f"{key} has the shape {list(tensor.shape)} in {path} but {list(own[key].shape)} "
                f"in {name}; build the model with the sizes that it was trained with."
            )
    missing, unexpected = module.load_state_dict(state, strict=False)
    # safetensors stores a module that has two names under only one of them.
    places = {key: tensor.data_ptr() for key, tensor in module.state_dict().items()}
    filled = {places[key] for key in state if key in places}
    missing = [key for key in missing if places[key] not in filled]
    faults = [
        *([f"lacks {listed(missing, 2)}"] if missing else []),
        *([f"has {listed(map(quoted, unexpected), 2)}, which {name} lacks"] if unexpected else []),
    ]
    if faults:
        raise InvalidInput(f"{path} is not for this {name}: it {' and '.join(faults)}.")
    for is_certain, how in () if pickled is None else whole.differences(pickled, module):
        if is_certain:
            raise InvalidInput(f"{path} holds another {name} than the one that was built: {how}.")
        print(f"convscope: {path.name} may hold another {name}: {how}.", file=sys.stderr)


def _read(path: Path) -> object:
    if kind := kind_of(path):
        raise InvalidInput(f"{path} is {kind.value}, not PyTorch's weights; give it as the model.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        # A safetensors file starts with its header's length, and then the header, as JSON.
        is_safetensors = file.read(9)[8:] == b"{"
        file.seek(0)
        try:
            return load(file.read()) if is_safetensors else unpickled(file)
        except HoldsCode as error:
            raise InvalidInput(
                f"{path} calls {quoted(error)} when it is loaded, and so could run any code; "
                'save the weights with torch.save(model.state_dict(), "weights.pt").'
            ) from error
        except Exception as error:  # Damage shows as many unrelated types.
            raise InvalidInput(
                f"{path} is neither a PyTorch state dict nor safetensors, or it is damaged."
            ) from error


def _model_in(stored: object, path: Path) -> Mapping[object, Tensor]:
    """A state dict or a whole model: alone, under a usual key, or as the only one."""
    entries = stored if isinstance(stored, Mapping) else {}
    if _is_model(entries):
        return entries
    if isinstance(stored, Inert) and not stored and isinstance(stored.state, dict):
        entries = stored.state  # Such as a dataclass's fields.
    # A model beside a state dict only shows how to build it.
    for is_whole in (False, True):
        kind = [key for key, value in entries.items() if whole.is_module(value) == is_whole]
        usual = [key for key in _NESTS if key in kind and _has_entries(entries[key])]
        others = [key for key in kind if _is_model(entries[key])]
        if usual or len(others) == 1:
            return _model_in(entries[(usual or others)[0]], path)
    found = f" among {listed(map(quoted, entries), 6)}" if entries else ""
    raise InvalidInput(
        f"{path} holds no one state dict{found}; save the model's alone, or under 'state_dict'."
    )


def _has_entries(value: object) -> bool:
    return isinstance(value, Mapping) and (bool(value) or whole.is_module(value))


def _is_model(value: object) -> bool:
    if isinstance(value, Inert) and whole.is_module(value):
        return bool(whole.state_of(value))  # A loss or a transform is a module too.
    tensors = value.values() if isinstance(value, Mapping) else ()
    return bool(tensors) and all(isinstance(one, Tensor) for one in tensors)
