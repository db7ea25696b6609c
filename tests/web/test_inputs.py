"""Each form that an input can take, and each way that it can be wrong."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from convscope import limits
from tests.support.api import BASE, refusal
from tests.support.handwriting import drawn, saved, strokes

PREDICT = f"{BASE}/predict"
PICTURE = saved(drawn("6", "navy"), "JPEG")
TEXT = base64.b64encode(PICTURE).decode()
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
NOISE = np.random.default_rng(0).integers(0, 256, (32, 32))
BLANK = {"label": None, "index": None, "probabilities": None, "blank": True, "placement": None}


@pytest.mark.parametrize(
    "request_parts",
    [
        {"files": {"file": ("named-wrongly.txt", PICTURE, "text/plain")}},
        {"content": PICTURE, "headers": {"Content-Type": "image/png"}},
        {"content": PICTURE, "headers": FORM},
        {"json": {"image": TEXT}},
        {"json": {"image": f"data:image/jpeg;base64,{TEXT}"}},
        {"json": {"image": base64.encodebytes(PICTURE).decode().replace("\n", "\r\n")}},
        {"json": {"image": base64.urlsafe_b64encode(PICTURE).decode().rstrip("=")}},
    ],
    ids=["form", "raw", "curl", "base64", "data URL", "base64 in lines", "URL-safe base64"],
)
def test_a_picture_reads_the_same_however_it_is_sent(client, lenet, request_parts):
    reply = client.post(PREDICT, **request_parts).json()
    assert reply == lenet.predict(PICTURE)
    assert reply["label"] == "6"


def test_fit_may_be_in_the_query_the_form_or_the_json(client, lenet):
    expected = lenet.predict({"image": TEXT, "fit": "none"})
    assert expected["placement"] == [0.08, 0, 0, 0.08, 0, 0]
    assert lenet.predict(PICTURE, fit="none") == expected
    assert lenet.predict({"image": TEXT}, fit="none") == expected
    assert client.post(PREDICT, files={"file": PICTURE}, data={"fit": "none"}).json() == expected
    assert "give one" in refusal(
        lenet.post("predict", {"image": TEXT, "fit": "ink"}, fit="none"), 422
    )


@pytest.mark.parametrize(
    ("encoding", "headers"),
    [("utf-8", {}), ("utf-8-sig", {}), ("utf-8-sig", JSON), ("utf-16", JSON)],
)
def test_json_is_read_as_tools_save_it(client, encoding, headers):
    text = "\r\n" + json.dumps({"strokes": strokes("9")}, indent=1)
    assert (
        client.post(PREDICT, content=text.encode(encoding), headers=headers).json()["label"] == "9"
    )


@pytest.mark.parametrize("body", [b"'{sample: mnist-0}'", b'// mine\n{"sample": "mnist-0"}'])
def test_unlabelled_json_with_a_bad_start_is_not_taken_for_a_picture(client, body):
    assert "malformed at line 1" in refusal(client.post(PREDICT, content=body, headers=FORM), 422)


@pytest.mark.parametrize("body", [b"sample=mnist-0", TEXT.encode(), b"\x89PNG\x1a"], ids=len)
def test_what_curl_d_mangles_gets_the_mend(client, body):
    assert "--data-binary" in refusal(client.post(PREDICT, content=body, headers=FORM), 415)


def test_pixels_in_every_form_are_the_sample(lenet, model):
    pixels = model.samples["mnist-1"].pixels
    expected = np.pad(pixels, 2) / 255
    for form in (pixels, pixels.ravel(), pixels / 255, np.pad(pixels, 2).ravel(), 255 - pixels):
        np.testing.assert_allclose(lenet.input({"pixels": form.tolist()}), expected, atol=1e-6)
    np.testing.assert_allclose(lenet.input({"sample": "mnist-1"}), expected, atol=1e-6)
    picture = lenet.get("/samples/mnist-1").content
    np.testing.assert_allclose(lenet.input(picture), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("pixels", "fit", "expected"),
    [
        (NOISE, "none", NOISE),
        (NOISE[:28, :28], "none", np.pad(NOISE[:28, :28], 2)),
        (NOISE.repeat(2, 0).repeat(3, 1), "none", NOISE),
        (np.pad(NOISE, ((0, 0), (9, 9))).repeat(2, 0).repeat(2, 1), "crop", NOISE),
    ],
)
def test_plain_fits_only_resize(lenet, pixels, fit, expected):
    np.testing.assert_allclose(
        lenet.input({"pixels": pixels.tolist(), "fit": fit}), expected / 255, atol=1e-6
    )
    if len(pixels) != 28:
        file = saved(Image.fromarray(pixels.astype(np.uint8)))
        np.testing.assert_allclose(lenet.input(file, fit=fit), expected / 255, atol=1e-6)


def test_a_tensor_is_taken_as_it_is(lenet):
    tensor = {"tensor": [(NOISE - 100.5).tolist()]}
    np.testing.assert_array_equal(lenet.input(tensor), NOISE - 100.5)
    assert lenet.predict(tensor | {"placement": lenet.predict(tensor)["placement"]})["label"]


@pytest.mark.parametrize(
    "empty",
    [
        {"strokes": []},
        {"strokes": [], "fit": "none"},
        {"strokes": [{"points": []}]},
        {"strokes": [{"points": [[-500, 20], [-300, 40]]}]},
        {"strokes": [{"points": [[90, 90]], "erase": True}]},
        {"strokes": strokes("2"), "placement": [1, 0, 0, 1, 900, 0]},
        {"pixels": [0] * 784},
        {"pixels": [255] * 784, "fit": "none"},
        {"tensor": np.zeros((1, 32, 32)).tolist()},
        {"sample": "mnist-0", "retouch": [{"points": [[16, 16]], "width": 60, "erase": True}]},
    ],
)
def test_no_ink_is_blank_and_never_a_digit(lenet, empty):
    assert lenet.predict(empty) == BLANK


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("", "empty"),
        ("{}", "exactly one of"),
        ("[1]", "must be an object"),
        ('{"strokes": [], "sample": "mnist-0"}', "not strokes and sample"),
        ('{"stroke": []}', "'stroke'"),
        ('{"strokes": [{"pointz": []}]}', "'strokes[0].pointz'"),
        ("{'strokes': []}", "line 1, column 2"),
        ('{"strokes": [{"points": [[1, NaN]]}]}', "strokes[0].points[0][1]"),
        ('{"strokes": [{"points": [[1e999, 1]]}]}', "strokes[0].points[0][0]"),
        ('{"strokes": [{"points": [[10001, 1]]}]}', "10000"),
        ('{"strokes": [{"points": [["1", 1]]}]}', "number"),
        ('{"strokes": [{"points": [[1, 2, 3]]}]}', "2 items"),
        ('{"strokes": [{"points": [], "width": 281}]}', "280"),
        ('{"strokes": [{"points": [], "width": 0}]}', "greater than 0"),
        ('{"strokes": [], "fit": "fill"}', "'crop'"),
        ('{"strokes": [], "placement": [1, 0, 0, 1]}', "6 items"),
        ('{"strokes": [], "placement": [1, 2, 2, 4, 0, 0]}', "squashes"),
        ('{"pixels": [[1, 2], [3]]}', "row 1 has 1 values"),
        ('{"pixels": [[]]}', "row 0 is empty"),
        ('{"pixels": [1, 2, 3]}', "784 or 1,024"),
        ('{"pixels": [[0, 256]]}', "pixels[0][1]"),
        ('{"pixels": [[[0, 0, 0]]]}', "rows of grey values"),
        ('{"tensor": [[0]]}', "C×H×W"),
        ('{"tensor": [[[[0]]]]}', "no batch axis"),
        ('{"strokes": [[[1, 2]]]}', '[{"points": [[x, y]'),
        ('{"strokes": [{"points": [{"x": 1, "y": 2}]}]}', '[{"points": [[x, y]'),
        ('{"sample": "mnist-0", "step": 0}', "?step="),
        ('{"pixels": [[0, -1]]}', "greater than or equal to 0"),
        ('{"tensor": [[[0]]]}', "1×32×32"),
        ('{"tensor": [[[1e30]]]}', "1000000"),
        ('{"tensor": [[[0]]], "fit": "ink"}', "leave out fit"),
        ('{"sample": "seven"}', "mnist-0"),
        ('{"sample": "\\ud800"}', "sample"),
        ('{"\\ud800": 1}', ""),
        ('{"image": "https://example.invalid/7.png"}', "not fetched"),
        ('{"image": "seven.png"}', "base64"),
        ('{"image": "七"}', "base64"),
        pytest.param('{"pixels": [' + "9" * 5000 + "]}", "cannot be read", id="long number"),
        pytest.param('{"' + "x" * 5000 + '": 1}', "xxx...", id="long name"),
    ],
)
def test_bad_json_names_its_cause(client, body, words):
    assert words in refusal(client.post(PREDICT, content=body.encode(), headers=JSON), 422)


@pytest.mark.parametrize(
    ("request_parts", "words"),
    [
        ({"files": {"picture": PICTURE}}, "'picture'"),
        ({"files": {"file": (None, "seven.png")}}, "file=@"),
        ({"files": [("file", PICTURE), ("file", PICTURE)]}, "one picture"),
        ({"files": {"file": PICTURE}, "data": {"fit": "fill"}}, "ink, crop, none"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}, "cannot be read"),
        ({"content": b"x", "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, "form"),
    ],
)
def test_a_bad_form_names_its_cause(client, request_parts, words):
    assert words in refusal(client.post(PREDICT, **request_parts), 422)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: {"content": bytes(limits.BODY_BYTES + 1)}, "32 MB"),
        (lambda: {"content": iter([bytes(2**20)] * 33)}, "32 MB"),
        (lambda: {"files": {"file": bytes(limits.BODY_BYTES)}}, "32 MB"),
        (lambda: {"json": {"pixels": [0] * 1_300_000}}, "1,200,000"),
        (lambda: {"content": '{"pixels": ' + "[" * 100_000}, "16 levels"),
        (lambda: {"json": {"pixels": [[0] * 1025]}}, "1,024"),
        (lambda: {"json": {"strokes": [{"points": []}] * 2001}}, "2,000 strokes"),
        (lambda: {"json": {"strokes": [{"points": [[1, 1]] * 20_001}]}}, "20,000 points"),
    ],
)
def test_past_a_limit_the_refusal_names_it(client, make, words):
    assert words in refusal(client.post(PREDICT, **make()), 413)


def test_the_largest_grid_is_read(lenet):
    grid = np.asarray(drawn("3", mode="L", size=(1024, 1024)))
    assert lenet.predict({"pixels": grid.tolist()})["label"] == "3"


@pytest.mark.parametrize(
    ("depth", "status"), [(limits.JSON_DEPTH, 422), (limits.JSON_DEPTH + 1, 413)]
)
def test_depth_is_counted_exactly_and_not_within_text(client, depth, status):
    nested = "[" * (depth - 1) + '"\\"[[[[", "]]]]"' + "]" * (depth - 1)
    assert refusal(client.post(PREDICT, content=f'{{"pixels": {nested}}}'), status)


def test_one_unknown_field_is_named_however_many_there_are(client):
    stroke = {"points": []} | {f"x{n}": 0 for n in range(100_000)}
    assert "'strokes[0].x0'" in refusal(client.post(PREDICT, json={"strokes": [stroke]}), 422)


def numbers(bound):
    return st.floats(-bound, bound) | st.floats(0, 280) | st.sampled_from([0, 1, -1])


some_strokes = st.lists(
    st.fixed_dictionaries(
        {"points": st.lists(st.tuples(numbers(1e4), numbers(1e4)), max_size=4)},
        optional={"width": st.floats(0, 280, exclude_min=True), "erase": st.booleans()},
    ),
    max_size=3,
)


@given(
    st.fixed_dictionaries(
        {"strokes": some_strokes},
        optional={
            "fit": st.sampled_from(["ink", "crop", "none"]),
            "placement": st.lists(numbers(1e6), min_size=6, max_size=6),
            "retouch": some_strokes,
        },
    )
)
def test_any_drawing_gives_an_input_in_range(lenet, drawing):
    response = lenet.post("activations", drawing, layers="input,softmax")
    if response.status_code == 422:
        assert "squashes" in refusal(response, 422)
        return
    for layer in response.json()["layers"]:
        assert 0 <= np.min(layer["values"]) <= np.max(layer["values"]) <= 1
