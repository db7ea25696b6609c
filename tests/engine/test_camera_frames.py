"""Photos and camera frames become a network's input in the page."""

import io

import numpy as np
import pytest
from PIL import Image

from convscope.zoo.input_spec import InputSpec
from convscope.zoo.library import with_built_ins
from tests.engine.page import ask, fitted_in_page
from tests.engine.test_inputs import model_of
from tests.support.camera import digit_frames, photo_frames
from tests.support.handwriting import PATHS, strokes

BILINEAR = Image.Resampling.BILINEAR


@pytest.fixture(scope="module")
def lenet():
    return with_built_ins().find("lenet")


@pytest.mark.parametrize(
    "spec",
    [
        InputSpec((3, 96, 96), "crop", (0.4, 0.5, 0.6), (0.2, 0.3, 0.25), crop_share=0.875),
        InputSpec((3, 40, 56), "crop", crop_share=0.9, resampling=BILINEAR, bgr=True),
        InputSpec((3, 64, 48), "none", (0.5,), (0.5,)),
    ],
)
def test_a_photo_is_cut_and_resized_as_pillow_does_it(spec):
    whole = next(photo_frames("coffee"))
    photos = [whole, whole.crop((100, 0, 401, 480)), whole.resize((37, 30))]
    for photo, found in zip(photos, fitted_in_page(model_of(spec), photos), strict=True):
        file = io.BytesIO()
        photo.save(file, "PNG")
        expected = spec.from_file(file.getvalue())
        assert found["placement"] == pytest.approx(list(expected.placement))
        tensor = np.reshape(found["values"], spec.shape)
        levels = 255 * np.abs(spec.plain(tensor) - spec.plain(expected.tensor))
        # Pillow rounds to whole levels after each of its two passes.
        assert levels.mean() < 0.4
        assert np.quantile(levels, 0.999) < 2


def test_a_digit_is_found_on_a_card_and_none_in_a_room(lenet):
    labels = [label for label in PATHS if len(strokes(label)) == 1]
    cards = [next(digit_frames(strokes(label)[0]["points"])) for label in labels]
    rooms = [next(photo_frames(name)) for name in ("cat", "coffee", "camera")]
    frames = [one.crop((80, 0, 560, 480)) for one in [*cards, *rooms, Image.new("RGB", (640, 480))]]
    found = fitted_in_page(lenet, frames)
    inputs = [lenet.input_spec.from_tensor(tensor_of(one)) for one in found]
    read = [lenet.read(one, names=()).prediction.label for one in inputs]
    assert len(labels) >= 6
    assert read == [*labels, None, None, None, None]


def tensor_of(fitted):
    return np.reshape(fitted["values"], (1, 32, 32)).astype(np.float32)


def test_the_server_is_sent_no_frame_and_nothing_made_from_one(lenet):
    asking = """async () => {
      const { Frame, setFrameOnShow } = await import("./engine/frame.ts");
      const server = (await import("./engine/server.ts")).serverEngine("lenet");
      const sent = [];
      globalThis.fetch = async (_url, { body }) => (sent.push(body), new Response("{}"));
      const frame = new Frame({ data: [7, 7, 7] });
      const refusal = (input) => server.predict(input).then(() => false, (error) => !!error);
      const refused = [await refusal({ frame })];
      setFrameOnShow(true);
      refused.push(await refusal({ tensor: [[[7]]] }), await refusal({ sample: "mnist-0" }));
      return { refused, sent, copies: [JSON.parse(JSON.stringify(frame)), structuredClone(frame)] };
    }"""
    [found] = ask(lenet, asking, [None])
    assert found["refused"] == [True, True, False]
    assert found["sent"] == ['{"sample":"mnist-0"}']
    assert found["copies"] == [{"number": 1}] * 2
