"""A user's files as one program, and the faults of its statements."""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from torch import nn

from convscope.errors import InvalidInput, failure
from convscope.zoo.custom.scripts.rules import Stopped
from convscope.zoo.custom.scripts.selection import Selection
from convscope.zoo.custom.scripts.statements import Source, Statement

_WAYS_OUT = (
    "; move that work under `if __name__ == '__main__':` and name the model's class, "
    "or call convscope.show(model) in your script"
)


@dataclass(frozen=True)
class Fault:
    place: str
    reason: str
    """It goes on from "which", as "trains" does."""

    is_stop: bool


class Lost(Exception):
    """What was asked of a module is missing, since a statement was left out."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Program:
    """The files that make the model `name`. If `gets_weights`, a checkpoint is loaded after."""

    def __init__(self, name: str, gets_weights: bool) -> None:
        self.name, self.gets_weights = name, gets_weights
        self.script: Source | None = None
        """The file that was named, unless a module was."""
        self.sources: dict[Path, Source] = {}
        self.selection = Selection([], None, name, [])
        self.faults: list[Fault] = []
        self.lost: dict[str, Fault] = {}
        self.spoiled: list[tuple[object, Fault]] = []
        self._entries: set[str] = set()

    def read(self, paths: Iterable[Path]) -> None:
        """Those files, and all of the user's that they import."""
        waiting = list(paths)
        while waiting:
            if (path := waiting.pop()) not in self.sources:
                try:
                    self.sources[path] = Source(path)
                except (SyntaxError, ValueError, OSError):
                    continue  # Importing it will say so.
                waiting += self.sources[path].imported
        self.selection = Selection(self.sources.values(), self.script, self.name, self._entries)

    def read_script(self, path: Path) -> Source:
        self.script = self.sources[path.resolve()] = Source(path)
        self.read(self.script.imported)
        return self.script

    def source_of(self, path: Path) -> Source:
        if path not in self.sources:  # No import led here, so any of its functions may be wanted.
            source = self.sources[path] = Source(path)
            self._entries.update(*(one.sets for one in source.statements if one.is_definition))
            self.read(source.imported)
        return self.sources[path]

    def fault_of(self, error: BaseException, statement: Statement | None = None) -> Fault | None:
        """None if it arose in none of the user's files."""
        if earlier := self.loss_behind(error):
            return earlier
        by_file = {str(source.path): source for source in self.sources.values()}
        lines = [(by_file[f.filename], f.lineno) for f in stack_of(error) if f.filename in by_file]
        if statement and (not lines or isinstance(error, Stopped)):
            lines = [(statement.source, statement.node.lineno)]
        if not lines:
            return None
        source, line = lines[-1]
        is_near = source.path.is_relative_to(Path.cwd())
        shown = source.path.relative_to(Path.cwd()) if is_near else source.path
        place = f"{source.code.place(line or 0)} of {shown}"
        if isinstance(error, Stopped):
            return Fault(place, error.reason, True)
        # That is the error with which Landlock stops a C library.
        return Fault(place, f"fails with {failure(error)[:-1]}", isinstance(error, PermissionError))

    def loss_behind(self, error: BaseException | None) -> Fault | None:
        if isinstance(error, NameError):
            return self.lost.get(error.name or "") or self.lost.get("*")
        return error.fault if isinstance(error, Lost) else None

    def refusal(self, fault: Fault) -> InvalidInput:
        advice = _WAYS_OUT if fault.is_stop else ""
        return InvalidInput(f"{self.name} needs {fault.place}, which {fault.reason}{advice}.")

    def require_whole(self, model: nn.Module) -> None:
        parts = {id(part) for part in (*model.modules(), *model.parameters(), *model.buffers())}
        for spoiled, fault in self.spoiled:
            if id(spoiled) in parts:
                raise self.refusal(fault)


def stack_of(error: BaseException) -> traceback.StackSummary:
    stack = error.stack if isinstance(error, Stopped) else None
    return stack or traceback.extract_tb(error.__traceback__)
