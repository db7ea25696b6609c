"""The checkpoints of a user's training run, as the steps of their model."""

import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from torch import nn

from convscope.errors import InvalidInput, listed, quoted
from convscope.network.capture import Network
from convscope.wording import _
from convscope.zoo.custom.adapting import copied
from convscope.zoo.custom.checkpoint import load_into
from convscope.zoo.custom.steps import by_step
from convscope.zoo.data.listing import printable
from convscope.zoo.model import Model

TORCH_SUFFIXES = (".pt", ".pth", ".ckpt", ".safetensors", ".bin", ".tar", ".pkl")
FILE_SUFFIXES = (".h5", ".hdf5", ".keras", ".onnx", ".index")
MOST_HELD = 32
HELD_PARAMETERS = 40_000_000
"""Of the checkpoints that stay loaded, beyond the two that are being compared."""


class Checkpoints:
    """The folder as it is now. Training may go on writing to it."""

    def __init__(self, folder: Path, is_of_file: bool = False) -> None:
        """`is_of_file` is true for a Keras or ONNX model. The other kind of file is passed over."""
        suffixes = FILE_SUFFIXES if is_of_file else TORCH_SUFFIXES
        folder = folder.expanduser().absolute()
        if not folder.is_dir():
            raise InvalidInput(f"{folder} is no folder; for a single file, use --weights.")
        files = sorted(
            one for one in folder.iterdir() if one.suffix.lower() in suffixes and one.name[0] != "."
        )
        self.files = by_step(files)
        if not self.files:
            example = f"epoch-3{suffixes[0]}"
            raise InvalidInput(f"{folder} holds no checkpoint with a number, such as {example}.")
        if others := [quoted(one.name) for one in sorted({*files} - {*self.files.values()})]:
            print(
                f"convscope: left out {listed(others, 3)}, as no numbered weights.", file=sys.stderr
            )
        self._stamps = {step: _stamp(file) for step, file in self.files.items()}
        self.last = self.files[max(self.files)]
        """The last one, or a copy of it."""
        self.is_final = False
        """Whether the model's own weights are the last checkpoint's."""

    def load_last(self, module: nn.Module) -> None:
        load_into(module, self.last)
        self.is_final = True

    def attach(
        self, model: Model, module: nn.Module, network_of: Callable[[nn.Module], Network]
    ) -> None:
        """Each file is tried on `module` now, and read again when it is first shown."""
        for step in filter(self._is_unchanged, self.files):
            load_into(module, self.files[step])
        own = model.network()

        @lru_cache(min(MOST_HELD, 2 + HELD_PARAMETERS // max(1, own.parameters)))
        def snapshot(step: int) -> Network:
            if self.is_final and step == max(self.files):
                return own
            return network_of(self._loaded(step, copied(module)))

        model.step_names = {step: printable(file.name) for step, file in self.files.items()}
        model.steps, model.snapshot = list(self.files), snapshot

    def _is_unchanged(self, step: int) -> bool:
        return _stamp(self.files[step]) == self._stamps[step]

    def _loaded(self, step: int, module: nn.Module) -> nn.Module:
        try:
            load_into(module, self.files[step])
            if self._is_unchanged(step):
                return module
        except (OSError, InvalidInput):  # It was sound at the start.
            pass
        raise InvalidInput(
            _(
                "%(name)s has changed or gone since the server started; start it again.",
                name=printable(self.files[step].name),
            )
        )


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        about = file.stat()
    except OSError:
        return None
    return about.st_size, about.st_mtime_ns
