import gzip
import hashlib
import struct

import numpy as np
import pytest

from convscope.training import mnist
from tests.handwriting import PATHS


@pytest.fixture
def small_mnist(tmp_path, model, monkeypatch):
    """The shipped samples in MNIST's file format, with checksums to match."""
    folder = tmp_path / "small-mnist"
    folder.mkdir()
    samples = list(model.samples.values())
    for part, chosen in (("train", samples[100:]), ("t10k", samples[:100])):
        images = np.stack([sample.pixels for sample in chosen]).tobytes()
        labels = bytes(int(sample.label) for sample in chosen)
        for name, content in (
            (f"{part}-images-idx3-ubyte", struct.pack(">4I", 2051, len(chosen), 28, 28) + images),
            (f"{part}-labels-idx1-ubyte", struct.pack(">2I", 2049, len(chosen)) + labels),
        ):
            (folder / f"{name}.gz").write_bytes(gzip.compress(content))
            monkeypatch.setitem(mnist.MD5, name, hashlib.md5(content).hexdigest())
    return folder


@pytest.fixture
def small_pendigits(tmp_path):
    """Five writers' worth of made-up digits in UNIPEN text."""
    lines = [".INCLUDE dene.doc", ".HIERARCHY DIGIT", ""]
    for writer in range(1, 6):
        for label, paths in PATHS.items():
            lines += [f'.SEGMENT DIGIT    0 ? "{label}"', f".COMMENT {label} {writer:2}  224"]
            for path in paths:
                points = [f" {x * 500 / 280:.0f}  {500 - y * 500 / 280:.0f}" for x, y in path]
                lines += [".PEN_DOWN", *points, ".PEN_UP", ".DT 100", ""]
    file = tmp_path / "pens.tra"
    file.write_text("\n".join(lines))
    return file
