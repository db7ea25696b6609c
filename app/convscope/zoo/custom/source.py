"""Building the module that `net.py:Net` names."""

import ast
import importlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar
from unittest.mock import patch

from torch import nn

from convscope.errors import InvalidInput, failure, listed, quoted
from convscope.network.intercepting import Intercepting
from convscope.zoo.custom.devices import building_on_cpu, on_cpu
from convscope.zoo.custom.scripts.guard import guarded
from convscope.zoo.custom.scripts.imports import files_of
from convscope.zoo.custom.scripts.program import Fault, Program
from convscope.zoo.custom.scripts.rules import Stopped
from convscope.zoo.custom.scripts.running import Runner
from convscope.zoo.custom.untrained import RandomFills

Result = TypeVar("Result")


class Built:
    """`spec` is a file or an importable module, a colon, and a class, function or instance in it.

    Arguments may follow, as in `net.py:Net(classes=10)`.
    """

    def __init__(self, spec: str, gets_weights: bool = False) -> None:
        self._place, self._name, self._arguments, self._keywords = _parsed(spec)
        self._path = Path(self._place).expanduser()
        self._is_file = self._path.suffix in (".py", ".ipynb") or self._path.is_file()
        self._fills, self._program = RandomFills(), Program(self._name, gets_weights)
        self._runner = Runner(self._program, self._watching)
        sys.path[:0] = [str(self._path.resolve().parent)] * self._is_file + [str(Path.cwd())]
        module = self.guarded(self._build)
        if not isinstance(module, nn.Module):
            raise InvalidInput(f"{spec} gives a {type(module).__name__}, not a torch.nn.Module.")
        self._program.require_whole(module)
        self.module, self.is_random = module, self._fills.cover(module)
        for fault in self._program.faults:
            print(f"convscope: left out {fault.place}, which {fault.reason}.", file=sys.stderr)

    def guarded(self, work: Callable[[], Result]) -> Result:
        """For anything that runs the user's code while the model is being opened."""
        try:
            with self._runner.importing():
                return guarded(work)
        except Stopped as stop:
            fault = self._program.fault_of(stop) or Fault(self._place, stop.reason, True)
            raise self._program.refusal(fault) from stop
        except InvalidInput as error:
            if lost := self._program.loss_behind(error.__cause__):
                raise self._program.refusal(lost) from error
            raise

    def _build(self) -> Any:
        try:
            with _unattended(self._place), building_on_cpu():
                found = self._found_in(self._imported())
                if not callable(found) or isinstance(found, nn.Module):
                    return found
                with self._watching():
                    return found(*self._arguments, **self._keywords)
        except InvalidInput:
            raise
        except (Exception, SystemExit) as error:
            if fault := self._program.fault_of(error):
                raise self._program.refusal(fault) from error
            raise InvalidInput(_explained(error, self._path, self._name)) from error

    def _imported(self) -> ModuleType:
        if self._is_file:
            return self._runner.run_script(self._path)
        self._program.read(files_of(self._place))
        return importlib.import_module(self._place)

    def _found_in(self, module: ModuleType) -> Any:
        if hasattr(module, self._name):
            return getattr(module, self._name)
        if fault := self._program.lost.get("*"):
            raise self._program.refusal(fault)
        statements = self._program.script.statements if self._program.script else []
        classes = [one.node.name for one in statements if isinstance(one.node, ast.ClassDef)]
        hint = f"; its classes are {listed(classes)}" if classes else ""
        raise InvalidInput(f"{self._place} has no {self._name}{hint}.")

    @contextmanager
    def _watching(self) -> Iterator[None]:
        with Intercepting(self._fills.on_call), Intercepting(on_cpu):
            yield


@contextmanager
def _unattended(place: str) -> Iterator[None]:
    """The user's code gets no command line, keyboard or plot window, and prints as a warning."""
    with (
        patch.multiple(sys, argv=[place], stdin=io.StringIO()),
        patch.dict(os.environ, MPLBACKEND="agg"),
        redirect_stdout(sys.stderr),
        chdir(Path.cwd()),
    ):
        yield


def _parsed(spec: str) -> tuple[str, str, list[Any], dict[str, Any]]:
    if not (found := re.fullmatch(r"(.+?):(\w+)(\(.*\))?", spec.strip())):
        raise InvalidInput(
            f"--model takes a file and a name, as in net.py:Net, not {quoted(spec)}."
        )
    place, name, arguments = found.groups("()")
    try:
        call = ast.parse(f"f{arguments}", mode="eval").body
        assert isinstance(call, ast.Call)
        keywords = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
        return place, name, [ast.literal_eval(each) for each in call.args], keywords
    except (SyntaxError, ValueError, AssertionError) as error:
        raise InvalidInput(
            f"The arguments of {name} must be plain values, as in '{place}:{name}(10, wide=True)'."
        ) from error


def _explained(error: BaseException, path: Path, name: str) -> str:
    if isinstance(error, OSError) and error.filename == str(path):
        return f"Cannot read {path}: {error.strerror}."
    if isinstance(error, TypeError) and "argument" in str(error):
        return f"Give {name} its arguments, as in '{path}:{name}(10)' ({failure(error)[:-1]})."
    return f"Loading {path} fails with {failure(error)}"
