"""A user's file as statements that can be run one by one, with the names that each uses."""

import ast
import dis
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Literal

from convscope.zoo.custom.scripts.imports import files_of, imports_in, is_library
from convscope.zoo.custom.scripts.notebook import read_code

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Use:
    """Of `net.layers[0].reset()`, the path is net, layers, [], reset."""

    path: tuple[str, ...]
    role: Literal["load", "store", "call"]


class Source:
    def __init__(self, path: Path) -> None:
        self.path, self.code = path, read_code(path)
        tree = self.code.tree
        self.libraries: dict[str, str] = {}
        """By the name under which something was imported, the library that it is from."""
        self.modules: set[str] = set()
        """The names under which the user's other modules were imported."""
        self.imported: list[Path] = []
        whole = {name for node in ast.walk(tree) for name in _modules_in(node)}
        for name, module, level in imports_in(tree):
            if not level and is_library(module):
                self.libraries[name] = module.partition(".")[0]
                continue
            files = list(files_of(module, path, level))
            self.imported += files
            last = module.rpartition(".")[2]
            if name in whole or any(last in (one.stem, one.parent.name) for one in files[-1:]):
                self.modules.add(name)
        self.functions = [node for node in ast.walk(tree) if isinstance(node, Function)]
        # Each statement is compiled alone, and so must be given the file's `from __future__`.
        futures = [one for one in tree.body if getattr(one, "module", None) == "__future__"]
        self._flags = compile(ast.Module(futures, []), path, "exec", dont_inherit=True).co_flags
        self.statements = self._statements(tree.body)

    def names_on(self, path: tuple[str, ...]) -> set[str]:
        """`config.width` stands for `width` too, if `config` is one of the user's modules."""
        return set(path if path and path[0] in self.modules else path[:1])

    def _statements(self, body: list[ast.stmt]) -> list["Statement"]:
        return [self._statement(one) for node in body for one in _separated(node)]

    def _statement(self, node: ast.stmt) -> "Statement":
        if isinstance(node, ast.If):
            code = compile(ast.Expression(node.test), self.path, "eval", dont_inherit=True)
            branches = (self._statements(node.orelse), self._statements(node.body))
            return Statement(self, node.test, code, branches)
        code = compile(ast.Module([node], []), self.path, "exec", self._flags, dont_inherit=True)
        return Statement(self, node, code)


@dataclass(frozen=True, eq=False)
class Statement:
    source: Source
    node: ast.stmt | ast.expr
    """Of an `if`, its condition."""

    code: CodeType
    branches: tuple[list["Statement"], ...] = ()
    """Of an `if`, what follows when its condition is false, and when it is true."""

    @cached_property
    def within(self) -> list["Statement"]:
        return flattened([one for branch in self.branches for one in branch])

    @property
    def is_main_guard(self) -> bool:
        return bool(self.branches) and "__name__" in self.code.co_names

    @property
    def main_branch(self) -> list["Statement"]:
        """Of a main guard, what an import leaves out."""
        return self.branches[not any(isinstance(one, ast.NotEq) for one in ast.walk(self.node))]

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, Function | ast.ClassDef)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_own_import(self) -> bool:
        return self.is_import and self.sets.isdisjoint(self.source.libraries)

    @cached_property
    def sets(self) -> set[str]:
        return self.sets_after(0)

    def sets_after(self, line: int) -> set[str]:
        is_star = isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"
        later = (one for one in _instructions(self.code, "STORE") if _last_line(one) > line)
        return {"*"} if is_star else {one.argval for one in later}

    @cached_property
    def reads(self) -> set[str]:
        """The names that it needs at once."""
        return {one.argval for one in _instructions(self.code, "LOAD")}

    @cached_property
    def mentions(self) -> set[str]:
        """Those too that its functions will need, and those that it takes from other files."""
        own = _mentions(self.code)
        paths = [use.path for use in self.uses if use.path[0] in self.source.modules]
        imports = (one for one in imports_in(self.node) if one[0] not in self.source.libraries)
        return own.union(*paths, [module.rpartition(".")[2] for _name, module, _level in imports])

    @cached_property
    def uses(self) -> list[Use]:
        return list(uses_in(self.node))


def flattened(statements: list[Statement]) -> list[Statement]:
    return [one for top in statements for one in (top, *top.within)]


def uses_in(node: ast.AST) -> Iterator[Use]:
    parts = list(ast.walk(node))
    inner = {one.value for one in parts if isinstance(one, ast.Attribute | ast.Subscript)}
    called = {one.func for one in parts if isinstance(one, ast.Call)}
    for one in parts:
        if one not in inner and (path := path_of(one)):
            is_load = isinstance(getattr(one, "ctx", None), ast.Load)
            yield Use(path, "call" if one in called else "load" if is_load else "store")


def path_of(node: ast.AST) -> tuple[str, ...]:
    """Empty, unless it starts at a name."""
    path: list[str] = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        path.insert(0, getattr(node, "attr", "[]"))
        node = node.value
    return (node.id, *path) if isinstance(node, ast.Name) else ()


def _modules_in(node: ast.AST) -> list[str]:
    return [name for name, *_ in imports_in(node)] if isinstance(node, ast.Import) else []


def _separated(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, so that what is missing or not needed costs no other."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([one]), node) for one in node.names]
    if isinstance(node, ast.ImportFrom) and node.module != "__future__":
        parts = [ast.ImportFrom(node.module, [one], node.level) for one in node.names]
        return [ast.copy_location(one, node) for one in parts]
    return [node]


def _instructions(code: CodeType, action: str) -> Iterator[dis.Instruction]:
    wanted = (f"{action}_NAME", f"{action}_GLOBAL")
    return (one for one in dis.get_instructions(code) if one.opname in wanted)


def _last_line(instruction: dis.Instruction) -> int:
    return (instruction.positions and instruction.positions.end_lineno) or 0


def _mentions(code: CodeType) -> set[str]:
    inner = [_mentions(one) for one in code.co_consts if isinstance(one, CodeType)]
    return {one.argval for one in _instructions(code, "LOAD")}.union(*inner)
