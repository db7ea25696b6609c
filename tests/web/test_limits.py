"""Each limit is named by its refusal, and stands in the manual's table."""

import io

import pytest
from PIL import Image, ImageDraw

from benchmarks.harness import ROOT, THREE
from convscope import limits
from tests.support.api import refusal
from tests.web.excess import excesses


def photo(width, height):
    """A 3 on unevenly lit, tinted paper."""
    light = Image.linear_gradient("L").resize((width, height)).point(lambda v: 230 - v // 3)
    image = Image.merge("RGB", (light, light, light.point(lambda v: v - 20)))
    scale = height / 280
    points = [(x * scale, y * scale) for x, y in THREE]
    ImageDraw.Draw(image).line(points, (30, 30, 60), height // 50, "curve")
    file = io.BytesIO()
    image.save(file, "JPEG")
    return file.getvalue()


def test_a_refusal_names_its_limit(client, photo_weights):
    for case in excesses():
        reply = client.post(case.path, content=case.body)
        assert case.figure in refusal(reply, 413), case.name


@pytest.mark.parametrize(
    ("route", "field", "most"),
    [
        ("models/lenet/predict", "strokes", limits.STROKES),
        ("models/lenet/predict", "retouch", limits.STROKES),
        ("models/lenet/accuracy", "edits", limits.EDITS),
        ("playground/pool", "strokes", limits.STROKES),
    ],
)
def test_a_list_is_counted_before_its_items_are_read(client, route, field, most):
    assert f"{most:,}" in refusal(
        client.post(f"api/v1/{route}", json={field: [0] * (most + 1)}), 413
    )
    assert field in refusal(client.post(f"api/v1/{route}", json={field: [0] * most}), 422)


def test_a_photo_of_50_megapixels_is_read(lenet):
    assert lenet.predict(photo(8160, 6144))["label"] == "3"


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_table_has_every_limit(name):
    table = (ROOT / "docs/reference/limits.md").read_text("utf-8").partition("## On the server")[2]
    value = int(getattr(limits, name))
    forms = {"BYTES": f"{value >> 20} MB", "PIXELS": f"{value // 10**6} megapixels"}
    written = forms.get(name.rpartition("_")[2], f"{value:,}")
    assert any(f"{before}{written} " in table.replace(", ", " ") for before in " ±")
