"""The order of a run's checkpoints, and their steps, from the names of their files."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from convscope.errors import InvalidInput, quoted

_SCORE = "acc|accuracy|loss|score|auc|iou|dice|top[15]|f1"
_SCORES = re.compile(rf"(?<![a-z0-9.])[0-9.]+(?:{_SCORE})|(?:{_SCORE})[\s_=-]*[0-9.]+")
_DECIMALS = (re.compile(r"(?<![0-9])0\.[0-9]+"), re.compile(r"[0-9]+\.[0-9]+"))
_VERSION = re.compile(r"-v([0-9]+)$")
"""Lightning adds it to a name that is taken."""
_COUNTERS = [
    re.compile(
        rf"(?<![a-z0-9])([0-9]+)(?:{words})(?![a-z-])|(?<![a-z0-9])(?:{words})[\s_=.-]*([0-9]+)"
    )
    for words in ("epochs?|ep|e", "steps?|iters?|iterations?|it")
]
_EITHER_SIDE = re.compile(r"(?<![a-z0-9])([0-9]+)[_-]epochs?[_-][0-9]")
_NO_MODEL = re.compile("optim|sched|scaler|rng")
_SPECIAL = re.compile("(?<![a-z])(?:final|last|latest|best)")


@dataclass(frozen=True)
class _Name:
    file: Path
    text: str
    """In lower case, without the numbers that say nothing of the order."""

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall("[0-9]+", self.text)))

    @property
    def counts(self) -> tuple[int, ...]:
        """The numbers that it calls an epoch, and then a step."""
        return tuple(int("".join(one)) for kind in _COUNTERS for one in kind.findall(self.text))

    @property
    def is_special(self) -> bool:
        return bool(_SPECIAL.search(self.text))

    @property
    def has_step(self) -> bool:
        """In `lenet5_final`, the number is the network's."""
        is_apart = re.search("(?<![a-z0-9])[0-9]", _SPECIAL.sub(" ", self.text))
        return bool(self.numbers and (self.counts or is_apart or not self.is_special))


def by_step(files: list[Path]) -> dict[int, Path]:
    """Those that are steps of the run. A step is the first number that rises, or else the place."""
    files = [file for file in files if not _NO_MODEL.match(file.name.lower())]
    names = _steps_among([_Name(file, _plain(file, (_VERSION, _SCORES))) for file in files])
    if not names or (len(names) > 1 and len({one.numbers for one in names}) == 1):
        # What looked like a score, as in `focal_loss_3`, is all that counts.
        names = _steps_among([_Name(file, _plain(file, ())) for file in files])
    _require_clear(names)
    counts = {one.counts for one in names}
    is_counted = () not in counts and len(counts) == len({one.numbers for one in names})
    alike: dict[tuple[int, ...], list[_Name]] = {}
    for name in names:
        alike.setdefault(name.counts * is_counted + name.numbers, []).append(name)
    keys = sorted(alike)
    columns = [list(column) for column in zip(*keys, strict=False)]
    rising = [column for column in columns if column == sorted(set(column)) and column[-1] < 2**53]
    steps = rising[0 if len(keys) > 1 or is_counted else -1] if rising else range(len(keys))
    return {step: _one_of(alike[key]) for step, key in zip(steps, keys, strict=True)}


def step_among(taken: dict[int, Path], order: dict[int, Path], file: Path) -> int | None:
    """The step of a new file, where `order` is `by_step` of it and of those that are `taken`.

    More names may show that another number counts the steps. Those that are taken stay as they are,
    so the new file may get the next free number. None means that there is no room for it.
    """
    numbers = {one: step for step, one in order.items()}
    own = numbers[file]
    later = [step for step, one in taken.items() if numbers.get(one, own) > own]
    step = max([own, *(step + 1 for step in taken.keys() - later)])
    is_second = own in taken and taken[own] not in numbers  # As `epoch3` is, after `best_epoch3`.
    return None if is_second or step >= min(later, default=step + 1) else step


def _plain(file: Path, idle: tuple[re.Pattern[str], ...]) -> str:
    name = re.sub("(?<=[a-z])(?=[A-Z])", "_", file.stem).lower()
    name = re.sub("(?<=[0-9])k(?![a-z0-9])", "000", name)
    for pattern in (*idle, *_DECIMALS):
        name = pattern.sub(" ", name)
    return name


def _steps_among(names: list[_Name]) -> list[_Name]:
    """One with fewer numbers than most has only that of the network, as `lenet5.pt` does."""
    names = [one for one in names if one.has_step]
    lengths = Counter(len(one.numbers) for one in names)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
    is_counted = len({one.counts for one in names} - {()}) > 1
    return [one for one in names if (one.counts if is_counted else len(one.numbers) >= usual)]


def _require_clear(names: list[_Name]) -> None:
    """In `1_epoch_93`, either number may be the epoch."""
    both = [(one, found) for one in names if (found := _EITHER_SIDE.search(one.text))]
    before = [int(found[1]) for _one, found in sorted(both, key=lambda pair: pair[0].counts)]
    if before != sorted(before):
        raise InvalidInput(
            f"Either number of {quoted(both[0][0].file.name)} may be its epoch; name the "
            "checkpoints as in epoch1_acc93.pt."
        )


def _one_of(alike: list[_Name]) -> Path:
    """Of files with the same numbers, one called `best` is a copy, and a later version counts."""
    files = [one.file for one in alike if not one.is_special] or [one.file for one in alike]
    if len({_VERSION.sub("", file.stem) + file.suffix for file in files}) > 1:
        raise InvalidInput(
            f"{quoted(files[0].name)} and {quoted(files[-1].name)} have the same numbers, so their "
            "order is not clear; keep one checkpoint for each step there."
        )
    return max(files, key=lambda file: int((_VERSION.findall(file.stem) or [0])[0]))
