"""The rule by which a photo becomes the input, which photos are held out, and the evidence."""

import base64

import numpy as np
import torch
from PIL import Image

from convscope.pictures.photo import cropping
from tests.js.node import in_node


def test_a_photos_square_is_pillows_to_the_last_level():
    sizes = [(224, 224), (640, 480), (227, 224), (224, 229), (31, 77), (1, 1), (900, 1301)]
    random = np.random.default_rng(0)
    photos = [random.integers(0, 256, (rows, columns, 4), np.uint8) for columns, rows in sizes]
    program = """const { squareOf } = await import("./engine/transfer/square.ts");
    const squares = await Promise.all(given.map(([width, height, text]) =>
      squareOf({ width, height, data: Buffer.from(text, "base64") })));
    console.log(JSON.stringify(squares.map(({ data, placement }) => [[...data], placement])));"""
    given = [[*one.shape[1::-1], base64.b64encode(one).decode()] for one in photos]
    for size, photo, (levels, placement) in zip(
        sizes, photos, in_node(program, given), strict=True
    ):
        wanted = cropping(size, (224, 224), 1)
        resized = [round(size[0] * wanted.a), round(size[1] * wanted.d)]
        whole = Image.fromarray(photo[..., :3]).resize(resized, Image.Resampling.BICUBIC)
        square = whole.crop((-wanted.e, -wanted.f, 224 - wanted.e, 224 - wanted.f))
        np.testing.assert_array_equal(np.reshape(levels, (224, 224, 4))[..., :3], square, str(size))
        np.testing.assert_allclose(placement, list(wanted))


def test_whole_bursts_are_held_out_and_only_if_every_class_has_two():
    program = """const { heldOutIn } = await import("./engine/transfer/album.ts");
    const classOf = (bursts) => ({ photos: [...bursts].map((burst) => ({ burst })) });
    const held = (all) => [...heldOutIn(all.map(classOf))].map(({ burst }) => burst).join("");
    console.log(JSON.stringify(given.map(held)));"""
    cases = [["aaabbbb", "cdd"], ["abcdefg", "xxyxy"], ["aabb", "cccccccc"]]
    assert in_node(program, cases) == ["bbbbdd", "bfyy", ""]


def test_the_evidence_is_the_last_layer_at_each_place_against_the_most_alike_class():
    random = torch.Generator().manual_seed(0)
    levels = torch.randint(256, (1280, 7, 7), generator=random)
    weight, bias, usual = (
        torch.randn(size, generator=random) for size in [(3, 1280), (3,), (1280,)]
    )
    program = """const { evidenceOf, lastLayerOf } = await import("./engine/transfer/learning.ts");
    const [maps, weight, bias, usual] = given.map((values) => Float32Array.from(values));
    const parameters = new Map([
      ["fc1.weight", { shape: [3, 1280], values: weight }],
      ["fc1.bias", { shape: [3], values: bias }],
    ]);
    const means = [0, 5, 4].map((mean) => new Float32Array(1280).fill(mean));
    const layer = lastLayerOf({ transfer: { parameters }, usual, means });
    console.log(JSON.stringify([...evidenceOf(layer, { maps }, 2)]));"""
    found = in_node(program, [one.flatten().tolist() for one in (levels, weight, bias, usual)])
    scores = torch.conv2d(levels * 6 / 255 - usual[:, None, None], weight[..., None, None], bias)
    np.testing.assert_allclose(found, (scores[2] - scores[1]).flatten(), atol=2e-3)
