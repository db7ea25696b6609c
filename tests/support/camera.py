"""Short recorded videos, and the flags that make one of them Chromium's camera."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from benchmarks.harness import ROOT, THREE, Points

SIZE = (640, 480)


def camera_flags(video: Path) -> tuple[str, ...]:
    """For `launch_chromium`. The file is read anew, in a loop, whenever the camera starts."""
    return (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={video}",
    )


def record(path: Path, frames: Iterable[Image.Image], rate: int = 30) -> Path:
    """Write a `.y4m` file: BT.601 levels, with the colours at half size."""
    weights = np.array([[65.5, 128.6, 25.0], [-37.8, -74.2, 112.0], [112.0, -93.8, -18.2]]) / 255
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{SIZE[0]} H{SIZE[1]} F{rate}:1 Ip A1:1 C420jpeg\n".encode())
        for frame in frames:
            file.write(b"FRAME\n")
            for plane, (factor, offset) in enumerate([(1, 16.5), (2, 128.5), (2, 128.5)]):
                levels = np.asarray(frame.reduce(factor)) @ weights[plane] + offset
                file.write(levels.astype(np.uint8).tobytes())
    return path


def photo_frames(name: str, count: int = 10) -> Iterator[Image.Image]:
    """A sample photo, such as `cat` or `coffee`, under a camera that drifts sideways."""
    with Image.open(ROOT / "static" / "photos" / f"{name}.jpg") as photo:
        wide = ImageOps.fit(photo.convert("RGB"), (SIZE[0] + 2 * count, SIZE[1]))
    for shift in range(0, 2 * count, 2):
        yield wide.crop((shift, 0, shift + SIZE[0], SIZE[1]))


def digit_frames(stroke: Points = THREE, count: int = 10) -> Iterator[Image.Image]:
    """A digit on a card, held up in front of a photo, in uneven light and with a sensor's noise."""
    card = Image.new("RGB", (280, 280), (226, 222, 210))
    ImageDraw.Draw(card).line([(x, y) for x, y in stroke], (40, 45, 95), 7, "curve")
    card = card.resize((340, 380)).convert("RGBA").rotate(4, Image.Resampling.BICUBIC, expand=True)
    light = np.linspace(1.05, 0.5, SIZE[0])[None, :, None]
    noise = np.random.default_rng(0)
    for index, frame in enumerate(photo_frames("coffee", count)):
        frame.paste(card, (135 + index, 40), card)
        levels = np.asarray(frame.filter(ImageFilter.GaussianBlur(1))) * light
        levels += noise.normal(0, 5, (SIZE[1], SIZE[0], 1))
        yield Image.fromarray(levels.clip(0, 255).astype(np.uint8))
