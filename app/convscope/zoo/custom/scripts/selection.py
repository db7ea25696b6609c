"""Which statements of a user's files can affect their model. No other is run.

Python cannot see what a C library writes, so a statement is safest when it is skipped. All files
are taken to share one set of names, which can only select too much.
"""

import ast
import builtins
import re
from collections.abc import Callable, Collection, Iterable
from functools import cache

from convscope.zoo.custom.scripts.effects import Effects
from convscope.zoo.custom.scripts.imports import imports_in
from convscope.zoo.custom.scripts.statements import Source, Statement, Use, flattened, uses_in

# Two names that no variable has: for a library's settings, and for what is looked up by its text.
_SETTINGS_OF, _ANY = "import {}".format, "any name"
_ALWAYS_READ = ("torch", "os", "sys", "site", "ssl", "dotenv")

_SETTING = re.compile(
    r"(^|\.)(set|register|add_?s|use|chdir|putenv|load_dotenv|environ\.)|^sys\.path"
)
_DRAWING = re.compile(r"rand|shuffle|\bnn\.|\bmodels\.|create_model|^iter$")
_LOOKUPS = {("globals",), ("locals",), ("eval",), ("exec",), ("sys", "modules")}
_GIVING_CONSTANTS = ("device", "is_available", "int", "float", "str", "len", "join", "Path")


class Selection:
    """For the model `name`. `script` is the file that was named, and `entries` are more names."""

    def __init__(
        self, sources: Collection[Source], script: Source | None, name: str, entries: Iterable[str]
    ) -> None:
        self._script, self._effects = script, Effects(sources)
        self._changes, self._trains = cache(self._effects.changes), cache(self._effects.trains)
        self._every = self._candidates(sources)
        self._definitions = [one for one in self._every if one.is_definition]
        self._defined = _set_by(self._definitions)
        self._constants = unchanging = vars(builtins).keys() - _set_by(self._every)
        for _round in range(3):  # One constant is often made of another.
            self._constants = unchanging | self._set_only_by(self._sets_constant)
        self._options = self._set_only_by(_sets_options)
        self._exposed = cache(self._exposed_by)

        self._in_main = set(_in_main_blocks(self._every))
        outside = [one for one in self._every if one not in self._in_main]
        self._closed = _set_by(outside) if name in _set_by(outside) & self._defined else None
        """For a class or function, the main block may only supply what is set nowhere else."""

        # A pickle or a configuration file may name any class of an imported file.
        imported = [one for one in self._every if one.source is not script]
        classes = _set_by(one for one in imported if isinstance(one.node, ast.ClassDef))
        self._names = {name, "*", *entries, *classes}
        self.needed = self._grown(set(), self._supplies, follows_training=False)
        """The statements that plainly set or change what the model reads."""
        self._names.update(map(_SETTINGS_OF, _ALWAYS_READ))
        self.relevant = self._grown(self.needed | self._earlier_draws(), self._touches, True)
        """Those too that only might."""

    def _candidates(self, sources: Collection[Source]) -> list[Statement]:
        every = [one for source in sources for one in flattened(source.statements)]
        never = set(_in_main_blocks([one for one in every if one.source is not self._script]))
        return [one for one in every if one not in never]

    def _grown(
        self,
        chosen: set[Statement],
        test: Callable[[Statement, set[str]], bool],
        follows_training: bool,
    ) -> set[Statement]:
        while True:
            for one in chosen:
                if follows_training or not self._trains(one):
                    self._names |= self._wanted_by(one) | (one.sets if follows_training else set())
            touching = self._callers(lambda one: not self._exposed(one).isdisjoint(self._names))
            more = {
                one
                for one in self._every
                if one not in chosen and (test(one, touching) or not chosen.isdisjoint(one.within))
            }
            if not more:
                return chosen
            chosen = chosen | more

    def _callers(self, test: Callable[[Statement], bool]) -> set[str]:
        """The functions and classes that pass the test, or mention one that does."""
        found = _set_by(filter(test, self._definitions))
        while more := _set_by(one for one in self._definitions if one.mentions & found) - found:
            found |= more
        return found

    def _wanted_by(self, statement: Statement) -> set[str]:
        source = statement.source
        libraries = (source.libraries.get(name) for name, *_ in imports_in(statement.node))
        looks_up = any(
            use.path[:2] in _LOOKUPS
            or (use.path[0] in source.modules and use.path[1:2] in ((), ("__dict__",)))
            for use in statement.uses
            if use.role != "store"
        )
        return statement.mentions | {*map(_SETTINGS_OF, libraries), *[_ANY] * looks_up}

    def _supplies(self, statement: Statement, _touching: set[str]) -> bool:
        if self._in_reach(statement, statement.sets | self._changes(statement)):
            return True
        is_inert = (
            statement.is_definition or statement.is_import or not self._effects.calls(statement)
        )
        is_at_hand = statement.source is not self._script or is_inert
        return _ANY in self._names and is_at_hand and statement not in self._in_main

    def _touches(self, statement: Statement, touching: set[str]) -> bool:
        if self._supplies(statement, touching):
            return True
        node = statement.node
        if statement.is_definition:  # Only its decorators and bases run now.
            heads = (getattr(node, part, []) for part in ("decorator_list", "bases", "keywords"))
            used = {use.path[0] for head in heads for one in head for use in uses_in(one)}
            return bool(used & touching or self._in_reach(statement, used - self._constants))
        if self._in_reach(statement, self._exposed(statement)):
            return True
        is_shut = self._closed is not None and statement in self._in_main
        # For a class, a function that trains is not run merely for its seed.
        is_shut |= self._closed is not None and self._trains(statement)
        return not is_shut and not statement.is_import and bool(statement.mentions & touching)

    def _in_reach(self, statement: Statement, names: set[str]) -> bool:
        if self._closed is not None and statement in self._in_main:
            names = {one for one in names - self._closed if one.isidentifier()}
        return not self._names.isdisjoint(names)

    def _exposed_by(self, statement: Statement) -> set[str]:
        """The names whose objects it might alter. For a definition: when that is called."""
        source, exposed, settings = statement.source, set[str](), set[str]()
        for use in statement.uses:
            names = source.names_on(use.path)
            is_call = use.role == "call" and use.path[-1] in names & self._defined
            is_option = use.role == "load" and len(use.path) > 1 and use.path[0] in self._options
            if not is_call and not is_option:
                exposed |= names
            if _is_seed(use):
                settings.add(_SETTINGS_OF("torch"))
            elif use.path[0] in source.libraries and _is_setting(use):
                settings.add(_SETTINGS_OF(source.libraries[use.path[0]]))
        if isinstance(statement.node, ast.ClassDef):
            exposed -= self._defined  # As in `super(Net, self)`.
        return (exposed & statement.mentions) - self._constants | settings

    def _earlier_draws(self) -> set[Statement]:
        """After a seed, each random number that is drawn changes those that the model gets."""

        def draws(statement: Statement) -> bool:
            calls = (".".join(use.path) for use in statement.uses if use.role == "call")
            return any(map(_DRAWING.search, calls))

        if not any(_is_seed(use) for one in self._every for use in one.uses):
            return set()
        drawing = self._callers(draws)
        own = [
            one
            for one in self._every
            if one.source is self._script and not one.is_definition and not one.is_import
            if draws(one) or one.mentions & drawing
            if self._closed is None or one not in self._in_main
        ]
        return set(own[: max((i for i, one in enumerate(own) if one in self.needed), default=0)])

    def _set_only_by(self, test: Callable[[Statement], bool]) -> set[str]:
        setting = [one for one in self._every if one.sets]
        # An import from the user's own file passes on whatever the name is there.
        others = (one for one in setting if not test(one) and not one.is_import)
        return _set_by(filter(test, setting)) - _set_by(others)

    def _sets_constant(self, statement: Statement) -> bool:
        """A number, a text, a device or a library, which no other statement can alter."""
        source, node = statement.source, statement.node
        if statement.is_import:
            return statement.sets <= source.libraries.keys() | source.modules
        if not isinstance(node, ast.Assign | ast.AnnAssign) or any(
            isinstance(one, ast.List | ast.Dict | ast.Set | ast.comprehension | ast.Lambda)
            for one in ast.walk(node)
        ):
            return False
        return all(
            use.path[-1] in _GIVING_CONSTANTS
            if use.role == "call"
            else use.role == "store" or use.path[0] in self._constants
            for use in statement.uses
        )


def _sets_options(statement: Statement) -> bool:
    """A command line's values or a flat dictionary, whose parts are constants."""
    match statement.node:
        case ast.Assign(value=ast.Call(ast.Attribute(attr="parse_args"))):
            return True
        case ast.Assign(value=ast.Dict(values=values)):
            return bool(values) and all(isinstance(one, ast.Constant) for one in values)
    return False


def _is_seed(use: Use) -> bool:
    return use.role == "call" and "seed" in use.path[-1]


def _is_setting(use: Use) -> bool:
    if use.role == "store":
        return len(use.path) > 1
    return use.role == "call" and bool(_SETTING.search(".".join(use.path)))


def _set_by(statements: Iterable[Statement]) -> set[str]:
    return {name for one in statements for name in one.sets}


def _in_main_blocks(statements: list[Statement]) -> list[Statement]:
    guards = [one for one in statements if one.is_main_guard]
    return [one for guard in guards for one in flattened(guard.main_branch)]
