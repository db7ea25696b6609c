"""The checkpoints of a user's training run, as the steps of their model, while the run grows."""

import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import nn

from convscope.errors import InvalidInput
from convscope.network.capture import Network
from convscope.wording import _
from convscope.zoo.custom.adapting import copied
from convscope.zoo.custom.arrivals import Arrivals, Checkpoint, Decided
from convscope.zoo.custom.checkpoint import load_into
from convscope.zoo.custom.state import matched
from convscope.zoo.data.listing import printable
from convscope.zoo.model import Model

LOOK_SECONDS = 1
MOST_HELD = 32
HELD_PARAMETERS = 40_000_000
"""Of the checkpoints that stay loaded, beyond the two that are being compared."""

Guard = Callable[[Callable[[], Any]], Any]
"""Runs work that may run the user's code."""


@dataclass(frozen=True)
class Shared:
    """What the process that looks at the folder gives to the workers."""

    at_start: Decided
    weights: Path
    """Those that the model was opened with."""
    record: Path
    """It always holds the latest `Decided`."""
    first_file: Path | None


class Checkpoints:
    """Each change of the run makes a new `Model`, so a request that has one never sees it change.

    With `shared`, it never looks at the folder, and takes what another process has decided.
    """

    def __init__(self, folder: Path, is_of_file: bool = False, shared: Shared | None = None):
        self.folder, self._shared = folder.expanduser().absolute(), shared
        self._decided = self._at_start = shared.at_start if shared else Decided()
        self.first_file = shared.first_file if shared else None
        """The file that filled a Keras model which has no weights of its own."""
        self._arrivals = None
        self._record: Path | None = None
        self._written = b""
        self._network_of: Callable[[nn.Module], Network] | None = None
        if shared:
            return
        if not self.folder.is_dir():
            raise InvalidInput(
                f"{self.folder} is no folder; make it before training starts or, for a single "
                "file, use --weights."
            )
        self._arrivals = Arrivals(self.folder, is_of_file)

    @property
    def is_deciding(self) -> bool:
        return self._arrivals is not None

    @property
    def files_at_start(self) -> list[Path]:
        """In order, whether or not they can be read."""
        return self._arrivals.at_start if self._arrivals else [*filter(None, [self.first_file])]

    def open(
        self,
        module: nn.Module,
        guard: Guard = lambda work: work(),
        *,
        takes_last: bool = False,
        follows: bool = True,
    ) -> None:
        """Reads the files that are there.

        With `takes_last`, `module` gets the weights of the last of them. With `follows`, the model
        with no step becomes each later one.
        """
        self._guard, self._follows = guard, follows
        self._unchanged: nn.Module = guard(lambda: copied(module))
        self.look()
        self._at_start = self._decided
        self.own_step = max(self._decided.steps, default=None) if takes_last else None
        """The step whose weights `module` has."""
        if shared := self._shared:
            guard(lambda: _load_copy(module, shared.weights))
        elif self.own_step is not None:
            last = self._decided.steps[self.own_step]
            guard(lambda: _load(module, last))

    @property
    def has_not_begun(self) -> bool:
        """Whether the weights that the model opens with are only where training will start."""
        return self._follows and not self._at_start.steps

    def attach(self, model: Model, network_of: Callable[[nn.Module], Network]) -> None:
        """`model` is that of the module which was opened."""

        @lru_cache(min(MOST_HELD, 2 + HELD_PARAMETERS // max(1, model.network().parameters)))
        def network_at(checkpoint: Checkpoint) -> Network:
            return network_of(_load(copied(self._unchanged), checkpoint))

        self._network_of, self._network_at, self._opened = network_of, network_at, model
        model.run, model.own_step = self, self.own_step
        self._give_steps(model, self._at_start)
        self._latest = self._at_start, model

    def look(self) -> None:
        """Takes the files that have been completed. Only one thread may call it."""
        if self._arrivals:
            self._decided = self._arrivals.look(lambda file: self._guard(lambda: self._read(file)))
            with suppress(OSError):  # On Windows a reader may be in the way, until the next look.
                self._publish()

    def share(self, folder: Path) -> Shared:
        """From now on, what is decided is written to `folder`."""
        self._record, weights = folder / "run.pickle", folder / "start.pt"
        self._publish()
        torch.save(self._opened.network().module.state_dict(), weights)
        first = self.first_file and Path(shutil.copy(self.first_file, folder / "first"))
        return Shared(self._at_start, weights, self._record, first)

    def close(self) -> None:
        if self._arrivals:
            self._arrivals.close()

    def require_weights(self) -> None:
        """For a command that cannot wait for training."""
        if self._arrivals and self.has_not_begun:
            reasons = [reason for _since, reason in self._arrivals.failures.values()]
            raise InvalidInput(
                f"{self.folder} holds no checkpoint with a number that can be read, and only "
                f"`convscope serve` waits for one. {' '.join(reasons[-1:])}".strip()
            )

    @property
    def model(self) -> Model:
        """As it was last asked for."""
        return self._latest[1]

    def if_current(self) -> Model | None:
        """None if `current` would take a while."""
        decided, model = self._latest
        return model if decided == self._now() else None

    def current(self) -> Model:
        decided = self._now()
        if decided != self._latest[0]:
            model, last = self._opened.renewed(), max(decided.steps, default=None)
            if self._follows and last not in (None, max(self._at_start.steps, default=None)):
                model.take_step(last, self._network_at(decided.steps[last]))
            self._give_steps(model, decided)
            self._latest = decided, model
        return self.model

    def _now(self) -> Decided:
        """A worker reads the record for each request, and so is never behind another."""
        if not self._shared:
            return self._decided
        return _unpickled(self._shared.record.read_bytes())

    def _publish(self) -> None:
        if self._record and (written := pickle.dumps(self._decided)) != self._written:
            unfinished = self._record.with_suffix(".unfinished")
            unfinished.write_bytes(written)
            unfinished.replace(self._record)
            self._written = written

    def _read(self, file: Path) -> nn.Module:
        module = copied(self._unchanged)
        load_into(module, file)
        if self._network_of:  # It may become the model itself, and so must run.
            self._network_of(module)
        return module

    def _give_steps(self, model: Model, decided: Decided) -> None:
        own, own_step = model.network(), model.own_step

        def snapshot(step: int) -> Network:
            if step == own_step:
                return own
            if not decided.steps[step].is_there:  # Another worker may not have it loaded.
                raise _gone(decided.steps[step])
            return self._network_at(decided.steps[step])

        model.steps, model.snapshot, model.left_out = [*decided.steps], snapshot, decided.left_out
        model.step_names = {step: printable(one.file.name) for step, one in decided.steps.items()}


@lru_cache(1)
def _unpickled(record: bytes) -> Decided:
    decided: Decided = pickle.loads(record)
    return decided


def _load(module: nn.Module, checkpoint: Checkpoint) -> nn.Module:
    with suppress(OSError):
        _load_copy(module, checkpoint.copy)
        return module
    with suppress(OSError, InvalidInput):  # It was sound when it was taken.
        load_into(module, checkpoint.file)
        if checkpoint.is_unchanged:
            return module
    raise _gone(checkpoint)


def _load_copy(module: nn.Module, copy: Path) -> None:
    state = torch.load(copy, "cpu", weights_only=True)
    module.load_state_dict(matched(state, module.state_dict().keys()))


def _gone(checkpoint: Checkpoint) -> InvalidInput:
    return InvalidInput(
        _(
            "%(name)s has changed or gone, and the server has no copy of it.",
            name=printable(checkpoint.file.name),
        )
    )
