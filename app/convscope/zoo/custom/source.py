"""Building the module that `net.py:Net` names.

A student's file often trains, plots and saves as it is imported. So only the statements that the
name depends on are run.
"""

import ast
import dis
import importlib
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from torch import nn

from convscope.errors import InvalidInput, failure, listed, quoted

_IMPORTS = (ast.Import, ast.ImportFrom)
# How the names of methods start that build an object up, as opposed to training or saving it.
_CHANGERS = ("add", "append", "extend", "insert", "load_state_dict", "register", "set", "update")


def build(spec: str) -> nn.Module:
    """`spec` is a file or an importable module, a colon, and a class, function or instance in it.

    Arguments may follow, as in `net.py:Net(classes=10)`.
    """
    place, name, arguments, keywords = _parsed(spec)
    path = Path(place).expanduser()
    is_file = path.suffix == ".py" or path.is_file()
    sys.path.insert(0, str(path.resolve().parent if is_file else Path.cwd()))
    own_arguments, sys.argv = sys.argv, [place]  # The file may parse a command line of its own.
    try:
        found = _from_file(path, name) if is_file else getattr(importlib.import_module(place), name)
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
    return f"Loading {path} fails{f' at line {lines[-1]}' if lines else ''} with {failure(error)}"


@dataclass(frozen=True)
class _Statement:
    node: ast.stmt
    binds: set[str]
    """The global names that it sets."""

    uses: set[str]


def _from_file(path: Path, name: str) -> Any:
    body = ast.parse(path.read_bytes(), str(path)).body
    statements = [_statement(node, path) for node in body]
    if not any(name in one.binds for one in statements):
        defined = [node.name for node in body if isinstance(node, ast.ClassDef)]
        hint = f"; its classes are {listed(defined)}" if defined else ""
        raise InvalidInput(f"{path} has no {name}{hint}.")
    module = ModuleType(f"convscope_custom_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    exec(_compiled(_needed(statements, name), path), vars(module))
    if not hasattr(module, name):
        raise InvalidInput(f"{path} makes {name} only when it is run as a script; name its class.")
    return getattr(module, name)


def _needed(statements: list[_Statement], name: str) -> list[ast.stmt]:
    """The statements that set `name`, those that set what they use, and so on."""
    imported = {n for s in statements if isinstance(s.node, _IMPORTS) for n in s.binds} - {"sys"}
    needed = {name, "sys"}
    while True:
        chosen = [
            one
            for one in statements
            if one.binds & needed or _changed(one.node) in needed - imported or _is_opaque(one.node)
        ]
        grown = needed.union(*(one.uses for one in chosen))
        if grown == needed:
            return [one.node for one in chosen]
        needed = grown


def _is_opaque(node: ast.stmt) -> bool:
    """Whether it is an import whose effect its names do not tell."""
    if not isinstance(node, ast.ImportFrom):
        return False
    return node.module == "__future__" or node.names[0].name == "*"


def _changed(node: ast.stmt) -> str | None:
    """The name whose object a statement like `net.fc = ...` or `sys.path.append(...)` changes."""
    match node:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target):
            pass
        case ast.Expr(ast.Call(ast.Attribute(attr=method) as target)) if method.startswith(
            _CHANGERS
        ):
            pass
        case _:
            return None
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def _statement(node: ast.stmt, path: Path) -> _Statement:
    code = _compiled([node], path)
    top = list(dis.get_instructions(code))
    binds = {one.argval for one in top if one.opname in ("STORE_NAME", "STORE_GLOBAL")}
    is_main = isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"
    return _Statement(node, binds, set() if is_main else set(_globals_read(code)))


def _globals_read(code: CodeType) -> Iterator[str]:
    for one in dis.get_instructions(code):
        if one.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield one.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner)


def _compiled(body: list[ast.stmt], path: Path) -> CodeType:
    return compile(ast.Module(body, []), str(path), "exec", dont_inherit=True)
