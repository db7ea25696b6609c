"""Fonts that have a text's characters, and how much room the text takes in them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from matplotlib import font_manager

USUAL = "DejaVu Sans"
"""It comes with matplotlib, so a figure is the same on every computer."""
HINTING = 1.04
"""Letters that are fitted to whole pixels may be this much wider."""
BOLD_WIDTH = 1.14
"""Of bold text, over that of plain text."""


def font_for(text: str, size: float, bold: bool = False) -> font_manager.FontProperties:
    families = [*dict.fromkeys([USUAL, *filter(None, map(_family_with, text))])]
    weight = "bold" if bold else "normal"
    return font_manager.FontProperties(family=families, style="normal", weight=weight, size=size)


def can_draw(text: str) -> bool:
    return all(map(_family_with, text))


def drawable(text: str) -> str:
    """A character that no font here has is written as in Python, and not as an empty box."""
    return "".join(one if _family_with(one) else ascii(one)[1:-1] for one in text)


def width_of(text: str, size: float) -> float:
    """In inches, at `size` points."""
    return HINTING * sum(map(_advance, drawable(text))) * size / 72


def shortened(text: str, size: float, width: float) -> str:
    """The middle gives way, since names often differ only at their ends."""
    kept = min(len(text), 200)
    short = text
    while kept > 1 and width_of(short, size) > width:
        kept -= 1
        short = text[: kept - kept // 3] + "…" + text[len(text) - kept // 3 :]
    return short


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines = [""]
    for word in re.findall(r"[^\s\u2e80-\uffff]{1,40} ?|\S ?", " ".join(text.split())):
        if lines[-1] and width_of(lines[-1] + word.rstrip(), size) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


@lru_cache(10_000)
def _advance(character: str) -> float:
    """As a share of the font's size. Those of other fonts are taken to be square, as Chinese is."""
    if _family_with(character) != USUAL:
        return 1.0
    font = font_manager.get_font(_usual_file())
    font.set_size(72, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 72


@lru_cache(10_000)
def _family_with(character: str) -> str | None:
    if not character.isprintable():
        return None
    having = (name for name, codes in _fonts() if ord(character) in codes)
    return next(having, None)


def _fonts() -> Iterator[tuple[str, frozenset[int]]]:
    yield USUAL, _codes_in(_usual_file())
    for name, file in _other_files().items():
        yield name, _codes_in(file)


@cache
def _usual_file() -> str:
    return font_manager.findfont(font_for("", 10))


@cache
def _other_files() -> dict[str, str]:
    """By family, with Chinese sans-serif ones first. Last Resort has only boxes."""
    known = {one.fname for one in font_manager.fontManager.ttflist}
    for file in {*font_manager.findSystemFonts()} - known:  # Installed since it made its list.
        with suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(file)
    entries = sorted(
        font_manager.fontManager.ttflist,
        key=lambda one: (not re.search("Sans (CJK )?SC|YaHei|PingFang", one.name), one.name),
    )
    return {
        one.name: one.fname
        for one in entries
        if one.style == "normal" and not re.match(r"Last ?Resort|\.|cm|STIX", one.name)
    }


@lru_cache(8)
def _codes_in(file: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(file).get_charmap())
    except (OSError, RuntimeError):  # matplotlib's list may name a font that has been removed.
        return frozenset()
