"""Messages that name a command's options, as a caller from Python should read them."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from convscope.errors import ConvscopeError

_REWORDED = {
    r"--input-shape (\d[\d,]*\d)": r"example_input=torch.zeros(\1)",
    r"--input-shape": "example_input",
    r"--fit (\w+)": r'fit="\1"',
    r"--multi-label": "multi_label=True",
    r"--(pixels|output|classes|data)\b(?! model\.onnx)": r"\1=",
    r"(give a PyTorch \w+|a class) as in (--model )?net\.py:Net.*": "pass a torch module.",
    r" on the server\.": ".",
    r"--weights.*": r"\g<0> That is an option of the command `convscope serve`.",
}


def with_keywords(message: str) -> str:
    for pattern, replacement in _REWORDED.items():
        message = re.sub(pattern, replacement, message)
    return message


def tell(message: str) -> None:
    print(f"convscope: {message}", file=sys.stderr)


@contextmanager
def refusing_with_keywords() -> Iterator[None]:
    try:
        yield
    except ConvscopeError as error:
        if (message := with_keywords(str(error))) != str(error):
            error.args = (message,)
        raise
