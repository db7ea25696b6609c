"""MNIST: fetching, checking and reading its four files."""

import gzip
import hashlib
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import httpx
import numpy as np
from rich.progress import Progress

from convscope.arrays import Bytes
from convscope.errors import InvalidInput

CREDIT = "Yann LeCun, Corinna Cortes and Christopher Burges; CC BY-SA 3.0"

# Of the uncompressed bytes, so that a copy compressed anew passes too.
MD5 = {
    "train-images-idx3-ubyte": "6bbc9ace898e44ae57da46a324031adb",
    "train-labels-idx1-ubyte": "a25bea736e30d166cdddb491f175f624",
    "t10k-images-idx3-ubyte": "2646ac647ad5339dbf082846283269ea",
    "t10k-labels-idx1-ubyte": "27ae3e4e09519cfbb04c329615203637",
}

Part = Literal["train", "t10k"]


@dataclass(frozen=True)
class Digits:
    images: Bytes
    """N×28×28, white on black."""

    labels: Bytes

    def __getitem__(self, chosen: slice) -> "Digits":
        return Digits(self.images[chosen], self.labels[chosen])


def read(folder: Path, part: Part) -> Digits:
    images, labels = (_contents(folder, name) for name in _names(part))
    # The checksums vouch for the IDX headers, which can therefore be skipped.
    return Digits(
        np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28, 28),
        np.frombuffer(labels, np.uint8, offset=8),
    )


def download(folder: Path, part: Part, base_url: str, progress: Progress) -> None:
    """Fetch the files of `part` that `folder` lacks. Only checked files are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in _names(part):
        if _find(folder, name):
            continue
        url = f"{base_url.rstrip('/')}/{name}.gz"
        packed = bytearray()
        try:
            with httpx.stream("GET", url, follow_redirects=True, timeout=30) as response:
                response.raise_for_status()
                length = int(response.headers.get("content-length", 0))
                task = progress.add_task(f"Fetching {name}", total=length or None)
                for chunk in response.iter_bytes():
                    packed += chunk
                    progress.advance(task, len(chunk))
        except httpx.HTTPError as error:
            reason = str(error).partition("\n")[0]
            raise InvalidInput(
                f"Cannot download {url} ({reason}); pass a folder that holds MNIST with --mnist."
            ) from error
        _checked(bytes(packed), name, url)
        partial = folder / f"{name}.partial"
        partial.write_bytes(packed)
        partial.replace(folder / f"{name}.gz")


def _names(part: Part) -> list[str]:
    return [name for name in MD5 if name.startswith(part)]


def _find(folder: Path, name: str) -> Path | None:
    # Some unpackers write train-images.idx3-ubyte.
    spellings = (f"{name}.gz", name, name.replace("-idx", ".idx"))
    return next((folder / s for s in spellings if (folder / s).is_file()), None)


def _contents(folder: Path, name: str) -> bytes:
    path = _find(folder, name)
    if path is None:
        raise InvalidInput(f"{folder} holds no {name}.gz; leave out --mnist to download it.")
    return _checked(path.read_bytes(), name, str(path))


def _checked(data: bytes, name: str, origin: str) -> bytes:
    damaged = InvalidInput(f"{origin} is damaged or is not MNIST's {name}; fetch it again.")
    try:
        data = gzip.decompress(data) if origin.endswith(".gz") else data
    except (OSError, EOFError, zlib.error) as error:
        raise damaged from error
    if hashlib.md5(data, usedforsecurity=False).hexdigest() != MD5[name]:
        raise damaged
    return data
