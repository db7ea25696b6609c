"""The languages of the pages, and choosing one for a request."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po
from fastapi import Request

LOCALES = Path(__file__).with_name("locales")
COOKIE = "convscope-language"


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The text of one language, by its English wording."""

    language: str
    name: str
    """The language's own short name for itself."""

    messages: Mapping[str, str] = field(default_factory=dict)
    by_file: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The same, by the path in the repository of each file that uses them."""

    def gettext(self, message: str) -> str:
        return self.messages.get(message, message)

    def of_scripts(self, names: Iterable[str]) -> dict[str, str]:
        """The text of these files in `static`."""
        own = (self.by_file.get(f"static/{name}", {}) for name in names)
        return {english: text for messages in own for english, text in messages.items()}


@cache
def catalogues() -> Mapping[str, Catalogue]:
    """By a language tag's first part. The first is the default."""
    return {"en": Catalogue("en", "EN"), "zh": _read("zh-Hans", "中文")}


def _read(language: str, name: str) -> Catalogue:
    with (LOCALES / f"{language}.po").open("rb") as file:
        entries = [one for one in read_po(file) if one.id and one.string and not one.fuzzy]
    by_file: dict[str, dict[str, str]] = {}
    for one in entries:
        for path, _line in one.locations:
            by_file.setdefault(path, {})[str(one.id)] = str(one.string)
    return Catalogue(language, name, {str(one.id): str(one.string) for one in entries}, by_file)


def catalogue_for(request: Request, *choices: str | None) -> Catalogue:
    """The first known one of `choices`, then of the languages that the browser lists."""
    known: Mapping[str, Catalogue] = request.app.state.catalogues
    listed = [
        part.partition(";")[0] for part in request.headers.get("accept-language", "").split(",")
    ]
    codes = [tag.strip().lower().partition("-")[0] for tag in (*choices, *listed) if tag]
    return next((known[code] for code in codes if code in known), next(iter(known.values())))
