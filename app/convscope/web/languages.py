"""The languages of the pages, and choosing one for a request."""

from collections.abc import Mapping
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
    of_scripts: Mapping[str, str] = field(default_factory=dict)
    """Those that the pages' scripts use."""

    def gettext(self, message: str) -> str:
        return self.messages.get(message, message)


@cache
def catalogues() -> Mapping[str, Catalogue]:
    """By a language tag's first part. The first is the default."""
    return {"en": Catalogue("en", "EN"), "zh": _read("zh-Hans", "中文")}


def _read(language: str, name: str) -> Catalogue:
    with (LOCALES / f"{language}.po").open("rb") as file:
        entries = [one for one in read_po(file) if one.id and one.string and not one.fuzzy]
    messages = {str(one.id): str(one.string) for one in entries}
    of_scripts = {
        str(one.id): str(one.string)
        for one in entries
        if any(path.startswith("static/") for path, _line in one.locations)
    }
    return Catalogue(language, name, messages, of_scripts)


def catalogue_for(request: Request, *choices: str | None) -> Catalogue:
    """The first known one of `choices`, then of the languages that the browser lists."""
    known: Mapping[str, Catalogue] = request.app.state.catalogues
    listed = [
        part.partition(";")[0] for part in request.headers.get("accept-language", "").split(",")
    ]
    codes = [tag.strip().lower().partition("-")[0] for tag in (*choices, *listed) if tag]
    return next((known[code] for code in codes if code in known), next(iter(known.values())))
