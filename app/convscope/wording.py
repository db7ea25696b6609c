"""Sentences that are English until a page or a reply asks for another language."""

from collections.abc import Callable, Mapping
from typing import Self


class Message(str):
    """English text that remembers the template and the values that it was made from."""

    template: str
    values: Mapping[str, object]

    def __new__(cls, template: str, values: Mapping[str, object] | None = None) -> Self:
        made = super().__new__(cls, template % values if values else template)
        made.template, made.values = template, values or {}
        return made


class Clause(Message):
    """A sentence that goes on from a colon, and so starts in lower case."""

    def __new__(cls, template: str, values: Mapping[str, object] | None = None) -> Self:
        made = super().__new__(cls, template[:1].lower() + template[1:], values)
        made.template = template
        return made

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text.template, text.values) if isinstance(text, Message) else cls(text)


def _(template: str, /, **values: object) -> Message:
    """Fill in each `%(name)s`. `make messages` collects the templates by this name."""
    return Message(template, values)


def counted(number: int) -> str:
    """With thousands marks. Babel warns of any f-string within a call of `_`."""
    return f"{number:,}"


def translated(text: object, gettext: Callable[[str], str]) -> str:
    """Values that are messages are translated too. Any other text stays as it is."""
    if not isinstance(text, Message):
        return str(text)
    values = {name: translated(value, gettext) for name, value in text.values.items()}
    return str(type(text)(gettext(text.template), values))
