"""What the text of a statement says that it would do, also through the user's functions."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from traceback import FrameSummary

from convscope.zoo.custom.scripts.statements import Function, Source, Statement, path_of

_TRAINING = re.compile(r"backward|fit|train|train_(model|net|network|loop|(one_)?epoch)")
# Methods that change their object, and torch's in-place functions, which end in an underscore.
_CHANGING = re.compile(
    r"(add|append|apply|extend|insert|load|merge|pop|register|set|update).*|.*[^_]_"
)


class Effects:
    """Functions are known by their names alone. What is `done` has run, and counts no more."""

    def __init__(self, sources: Collection[Source], done: Collection[ast.AST] = ()) -> None:
        self._done = done
        self._functions: dict[str, list[tuple[Source, Function]]] = {}
        for source in sources:
            for function in source.functions:
                self._functions.setdefault(function.name, []).append((source, function))
        self._changed_by: dict[Function, set[str]] = {}

    def changes(self, statement: Statement) -> set[str]:
        """The names whose objects it would alter, and those that its functions would set."""
        if statement.is_definition:
            return set()
        return self._changes(statement.source, statement.node)

    def trains(self, statement: Statement) -> bool:
        return any(map(_TRAINING.fullmatch, self.calls(statement)))

    def calls(self, statement: Statement) -> set[str]:
        """The names of all that it calls. A bare `model.train()` only switches a mode."""
        found: set[str] = set()
        waiting: list[ast.AST] = [] if statement.is_definition else [statement.node]
        while waiting:
            for call in (one for one in ast.walk(waiting.pop()) if isinstance(one, ast.Call)):
                name = _called(call)
                is_mode = name == "train" and not call.args and not isinstance(call.func, ast.Name)
                if name not in found and not is_mode:
                    found.add(name)
                    waiting += [function for _source, function in self._functions.get(name, ())]
        return found

    def _changes(self, source: Source, node: ast.AST) -> set[str]:
        def names(target: ast.AST) -> set[str]:
            return source.names_on(path_of(target))

        changed: set[str] = set()
        parts, declared = list(self._still_to_run(node)), _declared_global(node)
        for part in parts:
            match part:
                case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                    changed |= names(part)
                case ast.Name(name, ast.Store()) if name in declared:
                    changed.add(name)
                case ast.Call():
                    changed |= self._changes_of_call(source, part)
        # What is changed may be another name for something, or for a part of it.
        for part in reversed(list(ast.walk(node))):
            match part:
                case ast.For(target, iterated) if changed & _variables(target):
                    changed |= _variables(iterated)
                case ast.Assign([ast.Name(name)], value) if name in changed:
                    changed |= names(value)
        return changed - source.libraries.keys()

    def _changes_of_call(self, source: Source, call: ast.Call) -> set[str]:
        path, name = path_of(call.func), _called(call)
        is_method = len(path) != 1 and source.modules.isdisjoint(path[:1])
        known = [] if is_method else self._functions.get(name, [])
        changed: set[str] = set()
        for home, function in [one for one in known if one[0] is source] or known:
            inner = self._changes_in(home, function)
            parameters = [one.arg for one in function.args.args]
            given = dict(zip(parameters, call.args, strict=False))
            given |= {one.arg: one.value for one in call.keywords if one.arg}
            changed |= inner - _locals(function)
            changed.update(*(source.names_on(path_of(given[key])) for key in inner & given.keys()))
        if is_method and any(
            self._alters(method) for _home, method in self._functions.get(name, ())
        ):
            changed |= source.names_on(path[:-1])
        if not known and _CHANGING.fullmatch(name):
            changed |= source.names_on(path[:-1])
            if call.args and (not is_method or name.endswith("_")):
                changed |= source.names_on(path_of(call.args[0]))
        return changed

    def _alters(self, method: Function) -> bool:
        """Whether it sets an attribute of its object that a model is built or run with."""
        own = {one.arg for one in method.args.args[:1]} & {"self", "cls"}
        stored = {
            part.attr
            for part in self._still_to_run(method)
            if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)
            if own.intersection(path_of(part)[:1])
        }
        return method.name != "forward" and any(
            isinstance(part, ast.Attribute)
            and isinstance(part.ctx, ast.Load)
            and part.attr in stored
            for name in ("__init__", "forward")
            for _home, reader in self._functions.get(name, ())
            for part in ast.walk(reader)
        )

    def _changes_in(self, source: Source, function: Function) -> set[str]:
        if function not in self._changed_by:
            self._changed_by[function] = set()  # It may call itself.
            self._changed_by[function] = self._changes(source, function)
        return self._changed_by[function]

    def _still_to_run(self, node: ast.AST) -> Iterator[ast.AST]:
        if node not in self._done:
            yield node
            for part in ast.iter_child_nodes(node):
                yield from self._still_to_run(part)


def finished(
    statement: Statement, sources: Collection[Source], stack: Sequence[FrameSummary]
) -> list[ast.stmt]:
    """The parts of a statement, and of the functions on its `stack`, that it had left behind."""
    functions = [(str(source.path), one) for source in sources for one in source.functions]
    done: list[ast.stmt] = []
    for frame in stack:
        line = frame.lineno or 0
        scopes: list[ast.stmt | ast.expr] = [
            one for file, one in functions if (file, one.name) == (frame.filename, frame.name)
        ]
        if (frame.filename, frame.name) == (str(statement.source.path), "<module>"):
            scopes = [statement.node]
        for scope in (one for one in scopes if _holds(one, line)):
            parts = [one for one in ast.walk(scope) if isinstance(one, ast.stmt)]
            loops = [o for o in parts if isinstance(o, ast.For | ast.While) and _holds(o, line)]
            start = min([line, *(loop.lineno for loop in loops)])
            earlier = (one for one in parts if (one.end_lineno or 0) < start)
            done += [one for one in earlier if not isinstance(one, Function)]
            if loops:  # All that is called from here would be called again.
                return done
    return done


def _holds(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _variables(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _declared_global(node: ast.AST) -> set[str]:
    return {name for part in ast.walk(node) if isinstance(part, ast.Global) for name in part.names}


def _locals(function: Function) -> set[str]:
    parts = list(ast.walk(function))
    stored = {o.id for o in parts if isinstance(o, ast.Name) and isinstance(o.ctx, ast.Store)}
    parameters = {one.arg for one in parts if isinstance(one, ast.arg)}
    return (stored | parameters) - _declared_global(function)
