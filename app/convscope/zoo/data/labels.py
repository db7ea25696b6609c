"""Where a folder of pictures keeps their labels: in its folders, its file names or a table."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from convscope.errors import InvalidInput, listed, quoted
from convscope.wording import _
from convscope.zoo.data.base import Skipped
from convscope.zoo.data.listing import Listing, printable

_SPLIT = re.compile(
    r"(.*[\W_])?(train|training|val|valid|validation|test|testing|dev|eval)(set|data)?([\W\d_].*)?",
    re.IGNORECASE,
)
_LABEL_AND_NUMBER = re.compile(r"(.+?)[\s._-]+\(?[0-9]+\)?")


@dataclass(frozen=True)
class Labels:
    noun: str
    """What a message calls `groups`."""
    groups: list[str]
    """Each label, once."""
    files: list[str]
    of_files: Sequence[tuple[str, ...]]
    skipped: list[Skipped] = field(default_factory=list)
    note: str | None = None
    is_sorted: bool = True
    """Whether training is likely to have sorted them as text, so that 10 came before 2."""
    is_multi_label: bool = False


def from_folders(listing: Listing) -> Labels:
    own = {folder: (folder,) for folder in listing.folders}
    files = [file for file in listing.files if os.sep in file]
    reason = _("It lies in no class’s folder.")
    loose = [Skipped(printable(one), reason) for one in listing.files[len(files) :]]
    of_files = [own[file.partition(os.sep)[0]] for file in files]
    return Labels("folders", listing.folders, files, of_files, loose)


def from_names(listing: Listing) -> Labels | None:
    """As in `cat.0.jpg` or `sea_lion_12.png`, if all are so and they have several labels."""
    found = [_LABEL_AND_NUMBER.fullmatch(Path(file).stem) for file in listing.files]
    of_files = [(one[1],) for one in found if one]
    groups = sorted({label for (label,) in of_files})
    if len(of_files) < len(found) or not 1 < len(groups) < len(found):
        return None
    note = _(
        "Each label is taken from its file’s name, so %(file)s is %(label)s.",
        file=printable(listing.files[0]),
        label=quoted(printable(of_files[0][0])),
    )
    return Labels("labels in its file names", groups, listing.files, of_files, note=note)


def refuse_splits(listing: Listing, names: Sequence[str] | None, count: int) -> None:
    """Its folders may be the parts of a data set, each with the classes in it."""
    inner = defaultdict[str, set[str]](set)
    for parts in (file.split(os.sep, 2) for file in listing.files if os.sep in file):
        inner[parts[0]].add(parts[1] if len(parts) > 2 else "")
    if not inner or inner.keys() <= set(names or ()):
        return
    first = next(iter(inner))
    inside = quoted(printable(str(Path(listing.shown, first))))
    has_classes = all(own == inner[first] and "" not in own for own in inner.values())
    found = [_SPLIT.fullmatch(name) for name in inner]
    # As many folders of pictures as classes may well be those, such as `train` and `test_tube`.
    may_be_classes = len(inner) == count and all(own == {""} for own in inner.values())
    if all(one and not (may_be_classes and (one[1] or one[4])) for one in found):
        raise InvalidInput(
            f"{listing.shown} holds {listed(map(printable, inner))}, which are no classes; "
            f"name one of them, as in {inside}."
        )
    if has_classes and len(inner[first]) == count:
        raise InvalidInput(
            f"Each folder of {listing.shown} holds {listed(map(quoted, sorted(inner[first])), 4)}. "
            f"If those are the classes, name one folder, as in {inside}; if not, give --classes."
        )
