"""The errors a user can cause. Each message is one sentence: the cause and, if any, the remedy."""

import re
from collections.abc import Iterable

from pydantic_core import ErrorDetails, ValidationError

_FOLDERS = re.compile(r"""(?<![\w.])(?:[A-Za-z]:)?[/\\]+(?:[^/\\\s'"](?:[^/\\'"]|'\w)*[/\\]+)+""")


class ConvscopeError(Exception):
    """The base of every error that convscope raises on purpose."""


class InvalidInput(ConvscopeError, ValueError):
    """The input is malformed, damaged or contradicts itself."""


class NotAPicture(InvalidInput):
    """The bytes are in no picture format that convscope reads."""


class InvalidLayer(InvalidInput):
    """A stack of layers stops being valid at the one whose `index` this holds."""

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message)
        self.index = index


class WrongLoss(InvalidInput):
    """What a watcher's `update` was given is no loss of its model, after `backward`."""


class TooLarge(InvalidInput):
    """The input is past one of the stated limits."""


class NotFound(ConvscopeError, LookupError):
    """There is no such model, layer or filter."""


class Busy(ConvscopeError):
    """Too much heavy work is waiting; the same request may succeed shortly."""


def quoted(text: object) -> str:
    """A user's text for a message: short, on one line, with control characters escaped."""
    shown = str(text)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")


def listed(names: Iterable[str], most: int = 14) -> str:
    """Names for a message, cut short if there are many."""
    every = list(names)
    rest = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def failure(error: BaseException, is_public: bool = False) -> str:
    """An exception of a user's own code, as the end of a sentence.

    If it `is_public`, as a reply is, only the last name of each absolute path is kept.
    """
    first_line = str(error).strip().partition("\n")[0].rstrip(".")
    first_line = _FOLDERS.sub("", first_line) if is_public else first_line
    return f"{type(error).__name__}: {first_line[:200]}".removesuffix(": ") + "."


def cause_of(error: ValidationError) -> ErrorDetails:
    """A misspelt field also leaves the right one missing; the spelling is the cause."""
    return min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")


def refusal_for(error: ErrorDetails) -> InvalidInput:
    """A limit that a validator has named stays one."""
    raised = error.get("ctx", {}).get("error")
    return raised if isinstance(raised, TooLarge) else InvalidInput(explain(error))


def explain(error: ErrorDetails) -> str:
    """One of pydantic's findings as a sentence, such as `strokes[0].width: ...`."""
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    path = path.lstrip(".")
    if error["type"] == "extra_forbidden":
        return f"There is no field or parameter {quoted(path)}; check its spelling."
    reason = error["msg"].removeprefix("Value error, ").rstrip(".").replace(" after validation", "")
    if error["type"] == "too_long":
        reason = f"It may hold {error['ctx']['max_length']:,} items at most"
    return f"{path}: {reason[0].lower()}{reason[1:]}." if path else f"{reason}."
