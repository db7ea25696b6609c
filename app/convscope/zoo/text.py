"""Reading a user's text file."""

import re
import unicodedata
from pathlib import Path

import webencodings

from convscope.errors import InvalidInput


def read_text(path: Path) -> str:
    return decoded(path.read_bytes(), path)


def decoded(content: bytes, name: object) -> str:
    """UTF-8, or UTF-16 with its mark, without Excel's `sep=` line or a chat's code fence."""
    try:
        text = webencodings.decode(content, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{name} is not Unicode text; save it as UTF-8.") from error
    text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
    return re.sub(r"(?m)^(sep=.|```\w*)\r?$", "", text)
