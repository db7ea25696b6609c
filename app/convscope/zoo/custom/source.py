"""Building the module that `net.py:Net` names."""

import ast
import importlib
import re
import sys
import traceback
from pathlib import Path
from typing import Any

from torch import nn

from convscope.errors import InvalidInput, failure, quoted
from convscope.zoo.custom.script import value_in


def build(spec: str) -> nn.Module:
    """`spec` is a file or an importable module, a colon, and a class, function or instance in it.

    Arguments may follow, as in `net.py:Net(classes=10)`.
    """
    place, name, arguments, keywords = _parsed(spec)
    path = Path(place).expanduser()
    if path.suffix == ".ipynb":
        raise InvalidInput("In a notebook, call convscope.show(model, example_input) instead.")
    is_file = path.suffix == ".py" or path.is_file()
    sys.path.insert(0, str(path.resolve().parent if is_file else Path.cwd()))
    own_arguments, sys.argv = sys.argv, [place]  # The file may parse a command line of its own.
    try:
        found = value_in(path, name) if is_file else getattr(importlib.import_module(place), name)
        is_maker = callable(found) and not isinstance(found, nn.Module)
        module = found(*arguments, **keywords) if is_maker else found
    except InvalidInput:
        raise
    except (Exception, SystemExit) as error:
        raise InvalidInput(_explained(error, path, name)) from error
    finally:
        sys.argv = own_arguments
    if not isinstance(module, nn.Module):
        raise InvalidInput(f"{spec} gives a {type(module).__name__}, not a torch.nn.Module.")
    return module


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
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    if isinstance(error, TypeError) and not lines:
        return f"Give {name} its arguments, as in '{path}:{name}(10)' ({failure(error)[:-1]})."
    where = f" at line {lines[-1]}" if lines else ""
    if "CUDA" in str(error):
        return f"{path} asks for CUDA{where}; name the model's class, and convscope uses the CPU."
    return f"Loading {path} fails{where} with {failure(error)}"
