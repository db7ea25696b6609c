import base64
import io
import json
import tracemalloc

import numpy as np
import pytest
import safetensors.numpy
import torch.nn.functional as F
from PIL import Image
from torch import from_numpy

from benchmarks.harness import ROOT
from convscope.web.schemas.playground import Slid
from tests.support.api import refusal
from tests.support.sweeps import swept

CASES = [
    json.loads(line)
    for name in ("pasted-text", "printed-matrices", "worked-examples")
    for line in (ROOT / f"tests/cases/{name}.jsonl").read_text("utf-8").splitlines()
]
GRID = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
SOBEL = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]


@pytest.fixture(scope="module")
def post(client):
    def post(route, query="", **body):
        return client.post(f"/api/v1/playground/{route}{query}", content=json.dumps(body))

    return post


def assert_holds(found, expected):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    else:
        assert found == pytest.approx(expected, abs=1e-9)


def as_image(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return base64.b64encode(file.getvalue()).decode()


def arrays(response):
    return np.load(io.BytesIO(response.raise_for_status().content))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_cases(post, case):
    response = post(case["route"], **case["request"])
    if "status" in case:
        refusal(response, case["status"])
    else:
        assert_holds(response.raise_for_status().json(), case["expect"])


def test_a_cells_working_shows_padding_and_every_product(post):
    response = post(
        "convolve", input=GRID, kernel=[[1, 2], [3, -4]], padding=1, bias=1, relu=True, cell=[0, 1]
    )
    assert response.json()["working"] == {
        "kind": "conv",
        "value": 0,
        "before_relu": -4,
        "inputs": [[[0, 0], [1, 2]]],
        "weight": [[[1, 2], [3, -4]]],
        "products": [[[0, 0], [3, -8]]],
        "channel_sums": [-5],
        "bias": 1,
        "reads": [{"layer": "input", "indices": [[0], [-1, 0], [0, 1]]}],
        "region": {"top": 0, "left": 0, "bottom": 0, "right": 1},
    }
    reply = Slid.model_validate_json(response.content, strict=True)
    assert reply.model_dump(mode="json", exclude_unset=True) == response.json()


def test_a_working_can_be_had_without_the_output(post):
    reply = post("convolve", input=GRID, kernel=SOBEL, cell=[0, 0], with_output=False).json()
    assert sorted(reply) == ["geometry", "working"]
    assert reply["working"]["value"] == (3 - 1) + 2 * (6 - 4) + (9 - 7)


def test_a_pools_working_names_the_winner_and_leaves_padding_out(post):
    working = post("pool", input=[[-1, -2], [-3, -4]], size=3, padding=1, cell=[0, 0]).json()[
        "working"
    ]
    assert working["inputs"] == [[None] * 3, [None, -1, -2], [None, -3, -4]]
    assert (working["winner"], working["value"]) == ([1, 1], -1)


def test_a_learned_filter_gives_the_networks_own_map(post, lenet):
    layers = lenet.layers({"sample": "mnist-0"})
    weight, bias = lenet.weights("conv2")
    given = {"input": layers["pool1"].tolist(), "kernel": weight.tolist(), "bias": bias.tolist()}
    assert np.allclose(post("convolve", **given).json()["output"], layers["conv2"], atol=1e-5)


def test_a_picture_is_read_as_its_kernel_needs(post):
    pixels = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)
    colour = pixels.transpose(2, 0, 1) / 255
    grey = np.asarray(Image.fromarray(pixels).convert("L")) / 255

    def read(route, **body):
        return np.array(
            post(route, image=as_image(pixels), with_input=True, **body).json()["input"]
        )

    assert np.allclose(read("convolve", kernel=SOBEL), grey, atol=1 / 255)
    assert np.allclose(read("convolve", kernel=[SOBEL]), grey[None], atol=1 / 255)
    assert np.allclose(read("pool", colour=False), grey, atol=1 / 255)
    assert (read("convolve", kernel=[SOBEL] * 3) == colour).all()
    assert (read("convolve", kernel=SOBEL, per_channel=True) == colour).all()
    assert (read("pool") == colour).all()
    assert read("pool", max_size=3).shape == (3, 2, 3)


def test_a_drawing_is_the_whole_pad(post):
    strokes = [{"points": [[20, 20], [120, 20]], "width": 10}]
    assert post("pool", strokes=strokes, size=140).json()["output"] == [[1, 0], [0, 0]]


def test_bytes_with_their_scale_stay_within_half_a_step(post):
    given = {"input": GRID, "kernel": [[1, -2.5]], "padding": "same", "cell": [1, 1]}
    exact = post("convolve", **given).json()
    content = post("convolve", "?format=safetensors&dtype=uint8", **given).content
    metadata = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])["__metadata__"]
    scale = json.loads(metadata["scales"])["output"]
    levels = safetensors.numpy.load(content)["output"].astype(int) - scale["zero_point"]
    assert np.allclose(levels * scale["scale"], exact["output"], atol=scale["scale"] / 2)
    assert json.loads(metadata["working"]) == exact["working"]


@pytest.mark.parametrize("form", ["image", swept("input")])
def test_a_megapixel_in_colour_takes_an_11_by_11_kernel(post, form):
    random = np.random.default_rng(0)
    pixels, kernel = random.integers(0, 256, (1024, 1024, 3), np.uint8), random.random((3, 11, 11))
    values = pixels.transpose(2, 0, 1) / 255
    source = {form: as_image(pixels) if form == "image" else values.tolist()}
    reply = arrays(
        post("convolve", "?format=npz", kernel=kernel.tolist(), padding="full", **source)
    )
    corner = F.conv2d(from_numpy(values[:, -40:, -40:]), from_numpy(kernel[None]), padding=10)
    assert reply["output"].shape == (1034, 1034)
    assert np.allclose(reply["output"][-40:, -40:], corner[0, -40:, -40:])


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("convolve", {"input": [[1, 2], [3]]}, "input[1] is a row of 1 but input[0] is a row of 2"),
        ("convolve", {"input": [[1, 2], [3, float("nan")]]}, "input[1][1] is nan"),
        ("convolve", {"input": [[1, "2"]]}, "input[0][1] is '2', which is not a number"),
        ("convolve", {"input": [[1, None]]}, "input[0][1] is missing"),
        ("convolve", {"input": [[True]]}, "not a number"),
        ("convolve", {"input": [[10**400]]}, "too large"),
        ("convolve", {"input": [[]]}, "input is empty"),
        ("convolve", {"input": 3}, "a single number"),
        ("convolve", {"input": [[[[[1]]]]]}, "nested too deeply"),
        ("convolve", {"input": [[[[1]]]]}, "no batch axis"),
        ("convolve", {"input": None}, "exactly one of input, image, strokes"),
        ("convolve", {"strokes": []}, "exactly one of"),
        ("convolve", {"kernel": None}, "kernel is missing"),
        ("convolve", {"kernel": [1, 2]}, "must be h×w, or F×1×h×w"),
        ("convolve", {"kernel": SOBEL, "dilation": 2}, "spans 5×5 with its dilation"),
        ("convolve", {"kernel": [[1e308]], "relu": True, "bias": -1}, "too large for float64"),
        ("convolve", {"bias": [1, 2]}, "one for each filter (1)"),
        ("convolve", {"bias": float("inf")}, "bias is inf"),
        ("convolve", {"stride": 0}, "stride: use a whole number from 1"),
        ("convolve", {"stride": 1.5}, "not '1.5'"),
        ("convolve", {"padding": "SAME"}, "valid, same, full"),
        ("convolve", {"strides": 2}, "no field or parameter 'strides'"),
        ("convolve", {"cell": [3, 0]}, "give [0 to 2, 0 to 2]"),
        ("convolve", {"cell": "a"}, "no cell 'a'"),
        ("convolve", {"colour": True}, "are for pictures"),
        ("convolve", {"input": [1, 2], "kernel": [1], "stride": [1, 1]}, "stride must be"),
        ("pool", {"size": 4}, "spans 4×4 but the input is only 3×3"),
        ("pool", {"mode": "avg"}, "'max' or 'average'"),
        ("pool", {"size": "global", "padding": 1}, "leave out the padding"),
        ("pool", {"input": [[1e308] * 2] * 2, "mode": "average"}, "too large"),
    ],
)
def test_bad_input_is_refused_with_its_cause(post, route, body, words):
    sound = {"input": GRID} | ({"kernel": [[1]]} if route == "convolve" else {})
    assert words in refusal(post(route, **sound | body), 422)


@pytest.mark.parametrize("body", [b"", b"[1]", b"{", b"\x89PNG\xff"])
@pytest.mark.parametrize("route", ["convolve", "pool", "parse", "architecture"])
def test_a_body_that_is_no_json_object_is_refused(client, route, body):
    assert "JSON" in refusal(client.post(f"/api/v1/playground/{route}", content=body), 422)


def test_a_query_parameter_is_not_ignored(post):
    assert "'format'" in refusal(post("parse", "?format=npz", text="1"), 422)
    assert "'stride'" in refusal(post("pool", "?stride=1", input=GRID), 422)


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("convolve", {"kernel": [[1]], "padding": 10**6}, "padded input"),
        ("convolve", {"kernel": [[1]], "padding": 10**6, "stride": 10**6}, "padded input"),
        ("convolve", {"kernel": [[[[1]]]] * 100, "padding": 500}, "The output"),
        ("convolve", {"kernel": [[1] * 60] * 60, "padding": 1000}, "steps of arithmetic"),
        ("convolve", {"kernel": [[1]], "padding": 500, "as_matrix": True}, "dense matrix"),
        ("pool", {"size": 10**6, "padding": 10**5 * 5}, "padded input"),
    ],
)
def test_too_much_work_is_refused_before_anything_large_is_made(post, route, body, words):
    tracemalloc.start()
    try:
        assert words in refusal(post(route, input=GRID, **body), 413)
        assert tracemalloc.get_traced_memory()[1] < 2**21
    finally:
        tracemalloc.stop()


def test_long_text_and_long_stacks_are_refused(post):
    assert "1,000,000 characters" in refusal(post("parse", text="1 " * 500_001), 413)
    assert "20,000 lines" in refusal(post("parse", text="1\n" * 20_001), 413)
    layers = [{"kind": "relu"}] * 501
    assert "500 layers" in refusal(post("architecture", input=[1, 1, 1], layers=layers), 413)


@pytest.mark.parametrize(
    ("layer", "words"),
    [
        ({"kind": "conv", "filters": 1, "kernel": 7}, "Layer 1 (conv): the window spans 7×7"),
        ({"kind": "linear", "units": 3}, "put a flatten before it"),
        ({"kind": "conv", "filters": 0, "kernel": 1}, "Layer 1: filters"),
        ({"kind": "pool", "sise": 2}, "'sise'"),
        ({"kind": "dense"}, "kind must be conv, pool"),
        (3, "kind must be"),
    ],
)
def test_a_stack_names_the_layer_at_which_it_fails(post, layer, words):
    response = post("architecture", input=[1, 6, 6], layers=[{"kind": "relu"}, layer])
    assert words in refusal(response, 422)
    assert response.json()["layer"] == 1


def test_counts_stay_exact_past_64_bits(post):
    layers = [{"kind": "flatten"}, {"kind": "linear", "units": 10**6 - 1}]
    reply = post("architecture", input=[10**6] * 3, layers=layers).json()
    assert reply["parameters"] == (10**18 + 1) * (10**6 - 1)
