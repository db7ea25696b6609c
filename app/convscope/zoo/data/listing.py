"""The picture files within a folder, in the order in which torchvision's ImageFolder has them."""

import os
from collections.abc import Iterator
from pathlib import Path

from convscope.wording import _
from convscope.zoo.data.base import Skipped, require_few

SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff"),
    *(".heic", ".heif", ".ppm", ".pgm"),
)


class Listing:
    def __init__(self, root: Path, shown: str) -> None:
        self.root, self.shown = root, shown
        """`shown` is how the user wrote it."""
        _top, folders, beside = next(os.walk(root, onerror=_raise))
        self.folders = sorted(filter(_is_shown, folders))
        self.tables = _ending_in((".csv", ".tsv"), beside)
        self.skipped: list[Skipped] = []
        self.files: list[str] = []
        """Those in each folder, and then those beside the folders."""
        for file in self._walk():
            self.files.append(file)
            require_few(len(self.files))
        self.files += _ending_in(SUFFIXES, beside)

    def _walk(self) -> Iterator[str]:
        def skip_closed(error: OSError) -> None:
            self._skip(Path(error.filename), f"{error.strerror}.")

        for top in (self.root / folder for folder in self.folders):
            if not top.resolve().is_relative_to(self.root):
                self._skip(top, _("A link to a folder is not followed."))
                continue
            for folder, inner, files in os.walk(top, onerror=skip_closed):
                inner[:] = sorted(filter(_is_shown, inner))
                for link in filter(Path.is_symlink, (Path(folder, one) for one in inner)):
                    self._skip(link, _("A link to a folder is not followed."))
                within = Path(folder).relative_to(self.root)
                yield from (f"{within}{os.sep}{one}" for one in _ending_in(SUFFIXES, files))

    def _skip(self, path: Path, reason: str) -> None:
        self.skipped.append(Skipped(printable(str(path.relative_to(self.root))), reason))


def printable(path: str) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(path).decode("utf-8", "replace").replace(os.sep, "/")


def _raise(error: OSError) -> None:
    raise error


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in ("__MACOSX", "__pycache__")


def _ending_in(suffixes: tuple[str, ...], files: list[str]) -> list[str]:
    return sorted(one for one in files if _is_shown(one) and one.lower().endswith(suffixes))
