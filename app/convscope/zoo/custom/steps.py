"""The order of a run's checkpoints, and their steps, from the names of their files."""

import re
from collections import Counter
from pathlib import Path

from convscope.errors import InvalidInput, quoted


def _after(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})[\s_=.-]*([0-9]+)")


_COUNTERS = (_after("epochs?|ep|(?<![0-9])e"), _after("steps?|iters?|iterations?|it"))
# Scores, and the version that Lightning adds to a name that is taken.
_NO_STEP = re.compile(
    r"[0-9]+\.[0-9]+|-v[0-9]+$|(?:acc|accuracy|loss|score|auc|iou|dice|top[15]|f1)[\s_=-]*[0-9.]+"
)
_NO_MODEL = re.compile("optim|sched|scaler|rng")
_SPECIAL = re.compile("(?<![a-z])(?:final|last|latest|best)")


def by_step(files: list[Path]) -> dict[int, Path]:
    """Those that are steps of the run. A step is the first number that rises, or else the place."""
    names = {file: _plain(file) for file in files if not _NO_MODEL.match(file.name.lower())}
    names = {file: name for file, name in names.items() if _numbers_in(name)}
    counted = {file: name for file, name in names.items() if _counts_in(name)}
    names = counted or _ordinary(names) or names
    # One with fewer numbers than the rest has only that of the network, as `lenet5.pt` does.
    lengths = Counter(len(_numbers_in(name)) for name in names.values())
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    alike: dict[tuple[int, ...], dict[Path, str]] = {}
    for file, name in names.items():
        if len(_numbers_in(name)) >= usual or (counted and _counts_differ(counted)):
            alike.setdefault(_counts_in(name) + _numbers_in(name), {})[file] = name
    keys = sorted(alike)
    columns = [list(column) for column in zip(*keys, strict=False)]
    rising = [column for column in columns if column == sorted(set(column)) and column[-1] < 2**53]
    steps = rising[0 if len(keys) > 1 or counted else -1] if rising else range(len(keys))
    return {step: _one_of(alike[key]) for step, key in zip(steps, keys, strict=True)}


def _plain(file: Path) -> str:
    """In lower case, without the numbers that say nothing of the order."""
    name = re.sub("(?<=[a-z])(?=[A-Z])", "_", file.stem).lower()
    return _NO_STEP.sub(" ", name)


def _numbers_in(name: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]+", name)))


def _counts_in(name: str) -> tuple[int, ...]:
    """The numbers that it calls an epoch, and then a step."""
    return tuple(int(one) for counter in _COUNTERS for one in counter.findall(name))


def _counts_differ(names: dict[Path, str]) -> bool:
    """If not, they are a setting of the run, such as how many epochs it was to have."""
    return len(set(map(_counts_in, names.values()))) > 1


def _ordinary(names: dict[Path, str]) -> dict[Path, str]:
    return {file: name for file, name in names.items() if not _SPECIAL.search(name)}


def _one_of(names: dict[Path, str]) -> Path:
    """Of files with the same numbers, one called `best` is a copy."""
    first, *others = _ordinary(names) or names
    if others:
        raise InvalidInput(
            f"{quoted(first.name)} and {quoted(others[0].name)} have the same numbers, so their "
            "order is not clear; keep one checkpoint for each step there."
        )
    return first
