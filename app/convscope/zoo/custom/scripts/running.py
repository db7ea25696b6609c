"""Running a user's file in order, a statement at a time, whether it was named or is imported.

A statement that fails or is stopped is left out, and all that it had yet to set or change is
lost. If the model needs something that was lost, it is refused, with the line to blame.
"""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import torch

from convscope.zoo.custom.scripts import guard
from convscope.zoo.custom.scripts.effects import Effects, finished
from convscope.zoo.custom.scripts.imports import is_own
from convscope.zoo.custom.scripts.program import Fault, Lost, Program, stack_of
from convscope.zoo.custom.scripts.rules import SAVES, TRAINS, Stopped
from convscope.zoo.custom.scripts.statements import Source, Statement


@dataclass(frozen=True, eq=False)
class Runner:
    """`context` is entered around each statement, on the thread that runs it."""

    program: Program
    context: Callable[[], AbstractContextManager[object]]
    files: list["_File"] = field(default_factory=list)

    def run_script(self, path: Path) -> ModuleType:
        source = self.program.read_script(path)
        module = ModuleType(f"convscope_custom_{path.stem}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module  # Dataclasses look their module up there.
        _File(self, source, module).run(source.statements)
        return module

    @contextmanager
    def importing(self) -> Iterator[None]:
        """The user's modules are then run by the same rules."""
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        others = (one for one in sys.meta_path if one is not self and hasattr(one, "find_spec"))
        spec = next(filter(None, (one.find_spec(name, path, target) for one in others)), None)
        if spec and spec.origin and spec.origin.endswith(".py") and is_own(spec.origin):
            spec.loader = _Loader(self, name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, runner: Runner, name: str, path: str) -> None:
        super().__init__(name, path)
        self._runner = runner

    def exec_module(self, module: ModuleType) -> None:
        source = self._runner.program.source_of(Path(self.path).resolve())
        _File(self._runner, source, module).run(source.statements)


class _File:
    def __init__(self, runner: Runner, source: Source, module: ModuleType) -> None:
        self._runner, self._program = runner, runner.program
        self._source, self._globals = source, vars(module)
        self._lost: dict[str, Fault] = {}
        self._has_trained = False
        runner.files.append(self)

    def run(self, statements: list[Statement]) -> None:
        for statement in statements:
            selection = self._program.selection
            # Importing the user's own file runs only what is relevant in it.
            if statement in selection.needed or statement.is_own_import:
                self._attempt(statement, is_brief=False)
            elif statement in selection.relevant and not self._has_trained:
                self._attempt(statement, is_brief=not statement.is_import)

    def _attempt(self, statement: Statement, is_brief: bool) -> None:
        program = self._program
        if lacking := sorted(statement.reads & self._lost.keys() - self._globals.keys()):
            self._leave_out(statement, self._lost[lacking[0]])
            return
        work = partial(self._evaluate, statement, torch.is_grad_enabled())
        try:
            with guard.attempt():
                is_true, has_grad = (guard.briefly if is_brief else guard.leniently)(work)
        except (Exception, SystemExit, Stopped) as error:
            if isinstance(error, Stopped) and not error.reason:
                raise  # The whole thread is being ended.
            fault = program.fault_of(error, statement)
            assert fault
            done = finished(statement, program.sources.values(), stack_of(error))
            self._leave_out(statement, fault, done)
        else:
            torch.set_grad_enabled(has_grad)  # Each thread has its own.
            for made in map(self._globals.get, statement.sets if statement.is_definition else ()):
                if isinstance(made, type) and "__del__" in vars(made):
                    delattr(made, "__del__")  # It would run after the guard has gone.
            self.run(statement.branches[is_true] if statement.branches else [])

    def _evaluate(self, statement: Statement, has_grad: bool) -> tuple[bool, bool]:
        names, is_script = self._globals, self._source is self._program.script
        if statement.is_main_guard and is_script:
            is_entered = not self._program.selection.relevant.isdisjoint(statement.main_branch)
            names = names | {"__name__": "__main__"} if is_entered else names
        torch.set_grad_enabled(has_grad)
        with self._runner.context():
            return bool(eval(statement.code, names)), torch.is_grad_enabled()

    def _leave_out(self, statement: Statement, fault: Fault, done: Sequence[ast.stmt] = ()) -> None:
        program = self._program
        effects = Effects(program.sources.values(), set(done))
        if statement in program.selection.relevant and fault not in program.faults:
            program.faults.append(fault)
        trains = fault.reason == TRAINS or effects.trains(statement)
        self._has_trained |= trains
        for inner in (one for branch in statement.branches for one in branch):
            self._leave_out(inner, fault)
        own = set(ast.walk(statement.node))
        lost = statement.sets_after(max((o.end_lineno or 0 for o in done if o in own), default=0))
        # After `model = train(model)`, the model stays as it was before its training.
        if trains or fault.reason == SAVES:
            lost -= statement.reads
        for name in lost:
            self._lose(name, fault)
        weights_matter = not (program.gets_weights or self._has_trained)
        if not trains and (weights_matter or "load_state_dict" not in effects.calls(statement)):
            for name in effects.changes(statement):
                self._spoil(name, fault)

    def _spoil(self, name: str, fault: Fault) -> None:
        """It may be another file's, as in `config.width = 8`."""
        home = next((one for one in (self, *self._runner.files) if name in one._globals), None)
        if home is None:
            self._lose(name, fault)
        elif not isinstance(home._globals[name], ModuleType):
            self._program.spoiled.append((home._globals[name], fault))
            home._lose(name, fault)

    def _lose(self, name: str, fault: Fault) -> None:
        self._globals.pop(name, None)
        self._globals.setdefault("__getattr__", self._missing)
        self._lost[name] = self._program.lost[name] = fault

    def _missing(self, name: str) -> NoReturn:
        """No `AttributeError` for what was lost, or `getattr` would take its default."""
        if name in self._lost:
            raise Lost(self._lost[name])
        raise AttributeError(f"module {self._globals['__name__']!r} has no attribute {name!r}")
