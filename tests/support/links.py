"""Sound links and the parts of damaged ones, made without the page's own code."""

import base64
import json
import zlib

EVERY_FIELD = (
    "?model=lenet#view=3d&layer=conv2&unit=6,4,5&show=filter&scale=map&hide=relu1,relu2"
    "&camera=-20,30,1.5,0.1,0&present=1&fit=none"
    "&strokes=eJyLjjYy0DHQMTcw0DEDYkMTAxBX18LSVMcQKBirE20MFIXJx8YCAPRACh0&v=1"
)
"""Every field of the format. This text must open in every later version."""
PROBLEMS = {
    "convolution": {
        "input": [[[1, 2], [3, 4]]],
        "kernel": [[[[2]]]],
        "bias": [1],
        "stride": 1,
        "padding": 0,
        "dilation": 1,
        "flip": False,
        "relu": False,
    },
    "pooling": {
        "input": [[1, 5]],
        "size": [1, 2],
        "stride": None,
        "padding": 0,
        "countPadding": True,
        "rounds": 1,
    },
    "throws": {"first": [1], "second": [0.5, 0.5]},
    "matrix": {"input": [[1, 2]], "kernel": [[3]], "stride": 1, "padding": 0},
    "picture": {
        "source": "drawing",
        "ink": [[20, 0, 100, 100]],
        "colour": False,
        "operation": "convolve",
        "kernel": [[2]],
        "angle": None,
        "stride": 1,
        "padding": 0,
        "dilation": 1,
        "relu": False,
        "size": 8,
        "display": "signed",
    },
    "architecture": {
        "input": [1, 8, 8],
        "layers": [
            {"kind": "conv", "filters": 2, "kernel": 3, "stride": 1, "padding": 0, "dilation": 1},
            {"kind": "relu"},
            {"kind": "pool", "size": 2, "stride": None, "padding": 0},
            {"kind": "flatten"},
            {"kind": "linear", "units": 5},
        ],
    },
}
"""What a version 1 link to each of the Playground's tabs packs."""
STROKES = [[20, 0, 700, 600, 1400, 0, -900, 1700], [30, 1, 700, 600]]
WEIGHTS = [["conv1", 1, [0.5] * 25]]
PIECES = ["", *",-.%&= 09", "1e308", "NaN", "0x1", "Infinity", "constructor", "\0"]
"""What damages a field."""


def packed(data):
    text = data if isinstance(data, bytes) else json.dumps(data).encode()
    return base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
