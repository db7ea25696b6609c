"""Which of a model's classes each label of the data stands for."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from convscope.errors import InvalidInput, listed, quoted
from convscope.wording import _
from convscope.zoo.classes import Numbered
from convscope.zoo.data.labels import Labels
from convscope.zoo.data.listing import printable


@dataclass(frozen=True)
class Order:
    places: dict[str, int]
    """For each label, the index of its class."""
    classes: Sequence[str]
    words: str | None = None
    """Says what it is, unless the labels matched by name."""


def orders_for(labels: Labels, names: Sequence[str] | None, count: int, shown: str) -> list[Order]:
    """One, or two if training may have sorted their numbers either way; the likelier first."""
    groups = labels.groups
    # Labels that are numbered leave no doubt where some are missing.
    known = names or [str(place) for place in range(count) if len(groups) < count]
    places = {_plain(name): place for place, name in enumerate(known)}
    places |= {name: place for place, name in enumerate(known)}
    found = {one: places.get(one, places.get(_plain(one), -1)) for one in groups}
    lacking = [one for one in groups if found[one] < 0]
    if not lacking:
        return [Order(found, names or _named(found, count))]
    if isinstance(names, Numbered) and _are_numbers(groups, names):
        return _by_number(labels, names)
    indices = {one: int(one) for one in groups if one.isdecimal() and int(one) < count}
    if names and len(indices) == len(lacking) == len(groups) < count:
        return [Order(indices, names)]
    _require_fit(labels, lacking, names, count, shown)
    return [
        Order(own := {one: i for i, one in enumerate(way)}, names or _named(own, count), words)
        for way, words in _ways(groups, labels.is_sorted)
    ]


def _are_numbers(groups: list[str], names: Numbered) -> bool:
    numbers = {int(one) if one.isdecimal() else None for one in groups}
    return len(numbers) == len(groups) and numbers <= set(names.numbers)


def _by_number(labels: Labels, names: Numbered) -> list[Order]:
    """A name goes with the label that has its number, wherever training put that."""
    width = min(map(len, labels.groups)) * any(one.startswith("0") for one in labels.groups)
    own = {int(one): one for one in labels.groups}
    called = {own.get(n, str(n).zfill(width)): names[i] for i, n in enumerate(names.numbers)}
    return [
        Order({one: i for i, one in enumerate(way)}, [called[one] for one in way], words)
        for way, words in _ways(sorted(called), labels.is_sorted and len(own) == len(names))
    ]


def _ways(groups: list[str], is_sorted: bool) -> list[tuple[list[str], str]]:
    """A table's columns have an order of their own, and other labels come sorted as text."""
    counted = sorted(groups, key=_naturally) if groups == sorted(groups) else groups
    differing = [place for place, one in enumerate(groups) if one != counted[place]] or [1]
    start = max(0, differing[0] - 1)

    def words(way: list[str]) -> str:
        part = ["…"] * (start > 0) + [*map(printable, way[start : start + 4])]
        part += ["…"] * (len(way) > start + 4)
        return _("The labels are taken in order (%(order)s).", order=", ".join(part))

    ways = [groups] if counted == groups else [groups, counted] if is_sorted else [counted, groups]
    return [(way, words(way)) for way in ways]


def _require_fit(
    labels: Labels, lacking: list[str], names: Sequence[str] | None, count: int, shown: str
) -> None:
    groups = labels.groups
    if len(groups) == 1:
        raise InvalidInput(
            f"All the pictures of {shown} have one label, {quoted(printable(groups[0]))}, which is "
            f"none of the model's {count:,} classes. Give a folder for each class, names such as "
            "cat.0.jpg, or a CSV file of names and labels."
        )
    if len(groups) > count or (names and not len(lacking) == len(groups) == count):
        what = f"tells only {count:,} classes apart"
        if names:
            what = f"has no class {listed(map(quoted, lacking), 3)}, only "
            what += listed(map(quoted, names), 6)
        is_listing = labels.noun != "folders" and any(re.search(r"[\s,;|]", one) for one in groups)
        hint = " If those are lists of labels, give --multi-label." * is_listing
        raise InvalidInput(
            f"{shown} has {len(groups):,} {labels.noun}, and the model {what}.{hint}"
        )


def _named(places: dict[str, int], count: int) -> list[str]:
    own = {place: printable(label) for label, place in places.items()}
    return [own.get(place, str(place)) for place in range(count)]


def _naturally(label: str) -> list[str | int]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split("([0-9]+)", label))]


def _plain(name: str) -> str:
    """A folder often has `sea_lion` for "Sea lion", or `007` for 7. macOS has its own accents."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("_", " ").strip()
    return str(int(plain)) if plain.isdecimal() else plain
