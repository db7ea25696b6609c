"""Running only as much of a Python file as one of its names needs.

A student's file often trains, plots and saves as it is imported.
"""

import ast
import dis
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from convscope.errors import InvalidInput, listed

_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
# How the names of methods start that build an object up.
_CHANGERS = ("add", "append", "extend", "insert", "load_state_dict", "register", "set", "update")
# Calls, as `name` or `.method`, that mark code as training or saving.
_TRAINING = re.compile(r"\.(backward|step|fit|save)|(train|fit|save)(_\w+)?")
# A notebook that was saved as a script keeps its `%matplotlib` and `!pip`.
_MAGIC = re.compile(rb"^([ \t]*)[%!](?=%?[a-zA-Z]).*", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class _Statement:
    node: ast.stmt
    binds: set[str]
    """The global names that it sets."""

    uses: set[str]


def value_in(path: Path, name: str) -> Any:
    statements = [_statement(node, path) for node in _parsed(path)]
    if not any(name in one.binds for one in statements):
        classes = [one.node.name for one in statements if isinstance(one.node, ast.ClassDef)]
        hint = f"; its classes are {listed(classes)}" if classes else ""
        raise InvalidInput(f"{path} has no {name}{hint}.")
    harmless = [one for one in statements if not _trains(one, statements, name)]
    chosen, needed = _needed(harmless, name)
    lacking = needed.difference(*(one.binds for one in chosen))
    if blocked := [one for one in statements if one.binds & lacking]:
        raise InvalidInput(
            f"Making {name} would run line {blocked[0].node.lineno} of {path}, which trains or "
            "saves; name the model's class instead."
        )
    module = ModuleType(f"convscope_custom_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    exec(_compiled([one.node for one in chosen], path), vars(module))
    if not hasattr(module, name):
        raise InvalidInput(f"{path} makes {name} only when it is run as a script; name its class.")
    return getattr(module, name)


def _parsed(path: Path) -> Iterator[ast.stmt]:
    """The file's statements, with `import a, b` as two."""
    text = path.read_bytes()
    try:
        tree = ast.parse(text, str(path))
    except SyntaxError:
        tree = ast.parse(_MAGIC.sub(rb"\1pass", text), str(path))
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        else:
            yield node


def _needed(statements: list[_Statement], name: str) -> tuple[list[_Statement], set[str]]:
    """The statements that set `name`, those that set what they use, and so on; and those names."""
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
            return chosen, needed
        needed = grown


def _trains(statement: _Statement, statements: list[_Statement], wanted: str) -> bool:
    """Whether running it would, by itself or through the file's functions.

    Defining something runs nothing, unless it is the function that is about to be called.
    """
    functions = {s.node.name: s.node for s in statements if isinstance(s.node, ast.FunctionDef)}
    node = statement.node
    if _is_main_guard(node) or (
        isinstance(node, _DEFINITIONS) and node is not functions.get(wanted)
    ):
        return False
    waiting, called = [node], set[str]()
    while waiting:
        new = set(_calls(waiting.pop())) - called
        called |= new
        waiting += [functions[name] for name in new if name in functions]
    return any(_TRAINING.fullmatch(name) for name in called)


def _calls(node: ast.stmt) -> Iterator[str]:
    for part in ast.walk(node):
        match part:
            case ast.Call(ast.Name(name)):
                yield name
            case ast.Call(ast.Attribute(attr=method)):
                yield f".{method}"


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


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
        case ast.Expr(ast.Call(ast.Attribute(attr=call) as target)) if call.startswith(_CHANGERS):
            pass
        case _:
            return None
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def _statement(node: ast.stmt, path: Path) -> _Statement:
    code = _compiled([node], path)
    top = dis.get_instructions(code)
    binds = {one.argval for one in top if one.opname in ("STORE_NAME", "STORE_GLOBAL")}
    return _Statement(node, binds, set() if _is_main_guard(node) else set(_globals_read(code)))


def _globals_read(code: CodeType) -> Iterator[str]:
    for one in dis.get_instructions(code):
        if one.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield one.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner)


def _compiled(body: list[ast.stmt], path: Path) -> CodeType:
    return compile(ast.Module(body, []), str(path), "exec", dont_inherit=True)
