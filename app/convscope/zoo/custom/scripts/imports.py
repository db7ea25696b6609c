"""Telling a user's own modules from libraries, without importing either."""

import ast
import importlib.util
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import convscope

_INSTALLED = (Path(sysconfig.get_path("stdlib")), Path(convscope.__file__).parent)


def is_own(filename: str) -> bool:
    path = Path(filename)
    is_installed = any(map(path.is_relative_to, _INSTALLED)) or any(
        part in ("site-packages", "dist-packages") for part in path.parts
    )
    return not is_installed and not filename.startswith("<")


def is_library(module: str) -> bool:
    """One that cannot be found may be the user's, once the script has changed `sys.path`."""
    return _folders_of(module.partition(".")[0]) is None


def files_of(module: str, importer: Path | None = None, level: int = 0) -> Iterator[Path]:
    """The user's files that importing it runs: those of its packages, and then its own."""
    parts = [part for part in module.split(".") if part]
    if level:
        folders = list(importer.absolute().parents[level - 1 : level]) if importer else []
    else:
        folders = _folders_of(parts[0]) or []
    for folder in folders:
        for depth in range(0 if level else 1, len(parts) + 1):
            place = folder.joinpath(*parts[:depth])
            files = (place / "__init__.py", place.parent / f"{place.name}.py")
            yield from [file.resolve() for file in files if file.is_file()][:1]


def imports_in(tree: ast.AST) -> Iterator[tuple[str, str, int]]:
    """For each: the name that it binds, the dotted name of what it takes, and its leading dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for one in node.names:
                yield one.asname or one.name.partition(".")[0], one.name, 0
        elif isinstance(node, ast.ImportFrom):
            for one in node.names:
                yield one.asname or one.name, f"{node.module or ''}.{one.name}", node.level


def _folders_of(top: str) -> list[Path] | None:
    """Those in which a module of the user's lies. None for a library."""
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:  # It is in `sys.modules` without a spec, as `__main__` may be.
        return None
    if spec is None:
        return []
    places = spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else [])
    return [Path(place).parent for place in places if is_own(place)] or None
