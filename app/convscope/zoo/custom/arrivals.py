"""Deciding which files of a growing folder are steps of the run. One process does that for all."""

import atexit
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISREG

import torch
from torch import nn

from convscope.errors import InvalidInput, listed, quoted
from convscope.zoo.custom.steps import by_step, step_among
from convscope.zoo.data.listing import printable

TORCH_SUFFIXES = (".pt", ".pth", ".ckpt", ".safetensors", ".bin", ".tar", ".pkl")
FILE_SUFFIXES = (".h5", ".hdf5", ".keras", ".onnx", ".index")
PATIENCE_SECONDS = 10
"""A file that cannot be read is taken to be half written, until it has not changed for so long."""
COPIED_BYTES = 1_000_000_000
"""The weights of the newest steps are copied, up to this size in all."""

Stamp = tuple[int, int]
"""A file's size, and the time of its last change in nanoseconds."""


@dataclass(frozen=True)
class Checkpoint:
    file: Path
    stamp: Stamp
    copy: Path
    """Where its weights are kept, if they are. Training may delete or overwrite the file."""

    @property
    def is_unchanged(self) -> bool:
        return _stamp(self.file) == self.stamp

    @property
    def is_there(self) -> bool:
        return self.copy.exists() or self.is_unchanged


@dataclass(frozen=True)
class Decided:
    """All that the answers about a run depend on."""

    steps: dict[int, Checkpoint] = field(default_factory=dict)
    """In order."""
    left_out: tuple[str, ...] = ()
    """The names of files."""


class Arrivals:
    """Once a file is a step, that step keeps its number and its weights."""

    def __init__(self, folder: Path, is_of_file: bool) -> None:
        """`is_of_file` is true for a Keras or ONNX model. The other kind of file is passed over."""
        self._folder = folder
        self._suffixes = FILE_SUFFIXES if is_of_file else TORCH_SUFFIXES
        self._taken: dict[int, Checkpoint] = {}
        self._seen = self._stamps()
        self._tried: dict[Path, Stamp] = {}
        self.failures: dict[Path, tuple[float, str]] = {}
        """Of a file that could not be read: since when it has been as it is, and the reason."""
        self._named: set[Path] = set()
        self.at_start = [*by_step(sorted(self._seen)).values()]
        """In order. Names whose order is not clear are refused here, and left out later."""
        self._copies = Path(tempfile.mkdtemp(prefix="convscope-"))
        atexit.register(shutil.rmtree, self._copies, ignore_errors=True)

    def close(self) -> None:
        shutil.rmtree(self._copies, ignore_errors=True)

    def look(self, read: Callable[[Path], nn.Module]) -> Decided:
        """Tries the files that are as they were at the last look. `read` gives a file's model."""
        before, self._seen = self._seen, self._stamps()
        resting = {file for file, _stamp in self._seen.items() & before.items()}
        fresh = {file for file in resting if self._tried.get(file) != self._seen[file]}
        self._tried |= {file: self._seen[file] for file in fresh}
        self.failures = {file: self.failures[file] for file in self.failures.keys() & resting}
        for step, taken in self._taken.items():
            if taken.file in fresh:
                fresh.remove(taken.file)
                self._name(
                    [taken.file],
                    f"left out the new {quoted(taken.file.name)}, as step {step} has been read "
                    "from that name. For another run, start again with an empty folder.",
                )
        if fresh:
            self._take_all(fresh, read)
        for file, (since, reason) in self.failures.items():
            if time.time() - since >= PATIENCE_SECONDS:
                self._name([file], f"left out {quoted(file.name)}. {reason}")
        return Decided(
            {step: one for step, one in sorted(self._taken.items()) if one.is_there},
            tuple(printable(file.name) for file in sorted(self._named & self._seen.keys())),
        )

    def _stamps(self) -> dict[Path, Stamp]:
        try:
            files = [one for one in self._folder.iterdir() if one.suffix.lower() in self._suffixes]
        except OSError:  # Training may remove the folder, and make it again.
            return {}
        return {one: stamp for one in files if one.name[0] != "." and (stamp := _stamp(one))}

    def _take_all(self, fresh: set[Path], read: Callable[[Path], nn.Module]) -> None:
        try:
            order = by_step(sorted(fresh | {one.file for one in self._taken.values()}))
        except InvalidInput as error:
            for file in sorted(fresh):
                if len(fresh) > 1:
                    self._take_all({file}, read)
                else:
                    self._name([file], f"left out {quoted(file.name)}. {error}")
            return
        if others := sorted(fresh - {*order.values()} - self._named):
            names = listed((quoted(one.name) for one in others), 3)
            self._name(others, f"left out {names}, as no numbered weights.")
        new = [file for file in order.values() if file in fresh]
        for place, file in enumerate(new, 1):
            step = step_among({step: one.file for step, one in self._taken.items()}, order, file)
            if step is None:
                self._name([file], f"left out {quoted(file.name)}, as another file has its step.")
            else:
                self._take(step, file, read, len(new) - place)

    def _take(self, step: int, file: Path, read: Callable[[Path], nn.Module], later: int) -> None:
        """`later` is the number of newer files that are still to be read."""
        checkpoint = Checkpoint(file, self._seen[file], self._copies / f"step-{step}.pt")
        try:
            state = read(file).state_dict()
        except Exception as error:  # Half a file fails in many ways, and none may end the looking.
            self.failures[file] = min(time.time(), checkpoint.stamp[1] / 1e9), str(error)
            return
        if not checkpoint.is_unchanged:
            return
        self._taken[step] = checkpoint
        self._named.discard(file)
        size = sum(one.nbytes for one in state.values() if isinstance(one, torch.Tensor))
        most = max(2, COPIED_BYTES // max(1, size))
        with suppress(OSError, RuntimeError):  # On a full disk, the file itself must serve.
            if later < most:
                torch.save(state, unfinished := self._copies / "unfinished")
                unfinished.replace(checkpoint.copy)
            for old in sorted(self._taken)[:-most]:
                self._taken[old].copy.unlink(missing_ok=True)

    def _name(self, files: Collection[Path], words: str) -> None:
        """Each file is named once."""
        if not self._named.issuperset(files):
            self._named.update(files)
            print(f"convscope: {words}", file=sys.stderr, flush=True)


def _stamp(file: Path) -> Stamp | None:
    try:
        about = file.stat()
    except OSError:
        return None
    return (about.st_size, about.st_mtime_ns) if S_ISREG(about.st_mode) else None
