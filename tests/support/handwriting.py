"""Digits made up for the tests: as pen paths on the pad, and as pictures of them."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter


def arc(x, y, rx, ry, start, end):
    """Points along an ellipse; degrees run anticlockwise from three o'clock."""
    angles = np.radians(np.linspace(start, end, max(2, abs(end - start) // 10)))
    return np.c_[x + rx * np.cos(angles), y - ry * np.sin(angles)].round(1).tolist()


def line(*corners):
    """Straight runs between corners, with a point about every eight units."""
    points = [list(corners[0])]
    for corner in corners[1:]:
        steps = max(2, int(np.hypot(*np.subtract(corner, points[-1])) / 8))
        points += np.linspace(points[-1], corner, steps)[1:].round(1).tolist()
    return points


PATHS = {
    "0": [arc(140, 140, 55, 85, 90, 450)],
    "1": [line((148, 55), (134, 225))],
    "2": [arc(138, 100, 48, 44, 160, -40) + line((170, 134), (85, 222), (200, 222))],
    "3": [arc(132, 98, 46, 40, 150, -90) + arc(132, 182, 52, 44, 90, -150)],
    "4": [line((112, 55), (85, 160), (200, 160)), line((172, 60), (168, 228))],
    "5": [
        line((104, 58), (98, 132)) + arc(132, 174, 54, 50, 125, -150),
        line((116, 58), (190, 56)),
    ],
    "6": [arc(175, 165, 82, 110, 95, 185) + arc(140, 182, 46, 42, 180, 530)],
    "7": [line((80, 62), (200, 60), (125, 226))],
    "8": [arc(140, 96, 38, 40, -90, 270), arc(140, 182, 46, 46, 90, 450)],
    "9": [arc(136, 100, 44, 42, 0, 360) + line((181, 104), (166, 228))],
}


def strokes(label, width=20, scale=1.0, shift=(0, 0)):
    """The API's `strokes` for a digit, scaled about the pad's middle."""
    return [
        {"points": ((np.array(path) - 140) * scale + 140 + shift).tolist(), "width": width}
        for path in PATHS[label]
    ]


def stencil(paths, size=(400, 400), height=0.6, pen=0.06, centre=(0.5, 0.5)):
    """A smooth mask of the digit. `height` is a share of the picture's, `pen` of the digit's."""
    everything = np.concatenate(paths)
    low, high = everything.min(axis=0), everything.max(axis=0)
    scale = 2 * height * size[1] / (high - low).max()
    width = max(2, round(2 * pen * height * size[1]))
    mask = Image.new("L", (2 * size[0], 2 * size[1]))
    draw = ImageDraw.Draw(mask)
    for path in paths:
        points = (np.array(path) - (low + high) / 2) * scale + np.multiply(mask.size, centre)
        draw.line(points.ravel().tolist(), 255, width)
        for point in points.tolist():
            draw.circle(point, width / 2, 255)
    return mask.reduce(2)


def drawn(label, ink="black", paper="white", mode="RGB", **placing):
    mask = stencil(PATHS[label], **placing)
    return Image.composite(Image.new(mode, mask.size, ink), Image.new(mode, mask.size, paper), mask)


def photo(
    paths,
    seed=0,
    *,
    ink=(35, 35, 60),
    paper=(215, 208, 195),
    shadow=0.0,
    edge=40,
    rules=None,
    grid=False,
    specks=0,
    desk=None,
    sheet_share=0.8,
    pen=0.035,
    height=0.45,
    size=(900, 1200),
):
    """A made-up phone photo: uneven light, grain and blur, and whatever else is asked for."""
    random = np.random.default_rng(seed)
    page = Image.new("RGB", size, paper)
    draw = ImageDraw.Draw(page)
    width, tall = size
    if rules:
        tilt, pitch = random.uniform(-0.12, 0.12), random.uniform(0.08, 0.2) * tall
        for at in np.arange(-tall + random.uniform(0, pitch), 2 * tall, pitch):
            draw.line([0, at, width, at + tilt * width * 1.03 + at * 0.01], rules, 3)
            if grid:
                draw.line([at, 0, at - tilt * tall, tall], rules, 3)
    for _ in range(specks):
        draw.circle((random.uniform(0, 1, 2) * size).tolist(), random.uniform(1.5, 5), (25, 25, 25))
    if paths:
        page.paste(ink, mask=stencil(paths, size, height, pen, random.uniform(0.44, 0.56, 2)))
    if desk:
        sheet = Image.new("L", size)
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
        corners = ((corners + random.uniform(-0.06, 0.06, (4, 2))) * sheet_share + 0.5) * size
        ImageDraw.Draw(sheet).polygon(corners.ravel().tolist(), 255)
        page = Image.composite(page, Image.new("RGB", size, desk), sheet)
    y, x = np.ogrid[:tall, :width]
    angle = random.uniform(0, 2 * np.pi)
    along = (x - width / 2) * np.cos(angle) + (y - tall / 2) * np.sin(angle)
    shade = (1 + np.tanh((along - random.uniform(-0.3, 0.3) * width) / edge)) / 2
    light = (0.92 + 0.15 * (x / width - y / tall) / 2) * (1 - shadow * shade)
    lit = np.asarray(page.filter(ImageFilter.GaussianBlur(1))) * light[..., None]
    grain = random.normal(0, 4, (tall, width, 1))
    return Image.fromarray((lit + grain).clip(0, 255).astype(np.uint8))


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


SCENES = {
    "plain": {},
    "soft shadow": {"shadow": 0.6},
    "hard shadow": {"shadow": 0.6, "edge": 4},
    "specks": {"specks": 60},
    "pencil and specks": {"ink": (150, 148, 145), "specks": 30, "pen": 0.02},
    "ruled": {"rules": (130, 160, 200), "shadow": 0.3},
    "dark rules": {"rules": (60, 60, 80), "pen": 0.02},
    "pencil on squared paper": {"ink": (120, 120, 120), "rules": (140, 160, 190), "grid": True},
    "small": {"height": 0.1, "pen": 0.06, "shadow": 0.4, "specks": 5},
    "marker": {"pen": 0.17, "shadow": 0.4},
    "yellow ink": {"ink": (225, 200, 40), "paper": (230, 230, 228), "shadow": 0.3},
    "chalk": {"ink": (225, 228, 220), "paper": (45, 70, 55), "shadow": 0.3},
    "sheet on a desk": {"desk": (70, 45, 30), "height": 0.35},
    "small sheet on a desk": {"desk": (70, 45, 30), "sheet_share": 0.5, "height": 0.2},
    "ruled note on a desk": {
        "desk": (50, 50, 60),
        "paper": (240, 225, 110),
        "rules": (150, 160, 150),
        "sheet_share": 0.55,
        "height": 0.2,
    },
    "white on pale blue": {"ink": (255, 255, 255), "paper": (140, 185, 235)},
}
