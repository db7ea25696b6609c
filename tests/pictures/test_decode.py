import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from convscope import ConvscopeError
from convscope.pictures import decode as decoding
from convscope.pictures.decode import decode
from tests.support.api import likeness, refusal
from tests.support.handwriting import PATHS, drawn, photo, saved, stencil

SEVEN = drawn("7", size=(300, 400))
GREY = np.asarray(SEVEN.convert("L"))
MASK = stencil(PATHS["7"], (300, 400))


def clear_canvas(ink, mode="RGBA"):
    image = Image.new("RGBA", MASK.size, ink)
    image.putalpha(MASK)
    return image.convert(mode)


def long_history():
    history = PngImagePlugin.PngInfo()
    history.add_itxt("XML:com.adobe.xmp", "<step/>" * 200_000, zip=True)
    return history


def heic(image):
    file = io.BytesIO()
    pillow_heif.from_pillow(image).save(file)
    return file.getvalue()


def keyed_palette():
    """Black ink on black that is marked as transparent."""
    image = Image.fromarray((GREY < 128).astype(np.uint8)).convert("P")
    image.putpalette([0, 0, 0, 1, 1, 1])
    return image


FILES = {
    **{name: lambda name=name: saved(SEVEN, name) for name in decoding.FORMATS},
    **{f"PNG {mode}": lambda mode=mode: saved(SEVEN.convert(mode)) for mode in ("L", "P", "LA")},
    "PNG 1-bit": lambda: saved(Image.fromarray(GREY > 128)),
    "PNG 16-bit": lambda: saved(Image.fromarray(GREY.astype(np.uint16) * 200 + 9000)),
    "PNG 16-bit holding 0-255": lambda: saved(Image.fromarray(GREY.astype(np.uint16))),
    "PNG 10-bit": lambda: saved(Image.fromarray(GREY.astype(np.uint16) * 3 + 100)),
    "TIFF 12-bit": lambda: saved(Image.fromarray(GREY.astype(np.uint16) * 16), "TIFF"),
    "PNG with a long history": lambda: saved(SEVEN, pnginfo=long_history()),
    "PNG with a large profile": lambda: saved(SEVEN, icc_profile=bytes(2**21)),
    **{
        f"{name} with damaged EXIF": lambda name=name: saved(
            SEVEN, name, exif=b"Exif\0\0unreadable"
        )
        for name in ("PNG", "JPEG", "WEBP")
    },
    "large WebP": lambda: saved(SEVEN.resize((1501, 2001)), "WEBP"),
    "large WebP on clear": lambda: saved(
        clear_canvas("white").resize((1200, 1600)), "WEBP", lossless=True
    ),
    "PNG black on clear": lambda: saved(clear_canvas("black")),
    "PNG white on clear": lambda: saved(clear_canvas("white")),
    "PNG grey on clear": lambda: saved(clear_canvas("grey", "LA")),
    "PNG palette with a clear entry": lambda: saved(keyed_palette(), transparency=0),
    "GIF with a clear entry": lambda: saved(keyed_palette(), "GIF", transparency=0),
    "GIF animated": lambda: saved(SEVEN, "GIF", save_all=True, append_images=[drawn("1")]),
    "WebP on clear": lambda: saved(clear_canvas("black"), "WEBP"),
    "AVIF on clear": lambda: saved(clear_canvas("white"), "AVIF"),
    "JPEG CMYK": lambda: saved(SEVEN.convert("CMYK"), "JPEG"),
    "JPEG progressive": lambda: saved(SEVEN, "JPEG", progressive=True),
    "JPEG with a second picture": lambda: saved(SEVEN, "MPO", save_all=True, append_images=[SEVEN]),
    "TIFF float": lambda: saved(Image.fromarray(GREY / np.float32(255)), "TIFF"),
    "TIFF 32-bit": lambda: saved(Image.fromarray(GREY.astype(np.int32) * 4000), "TIFF"),
    "TIFF CMYK, LZW": lambda: saved(SEVEN.convert("CMYK"), "TIFF", compression="tiff_lzw"),
    "HEIC": lambda: heic(SEVEN),
    "large PNG": lambda: saved(SEVEN.resize((3001, 4001)), compress_level=1),
    "50-megapixel JPEG": lambda: saved(SEVEN.convert("L").resize((6120, 8160), 0), "JPEG"),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_input(lenet, kind):
    assert likeness(lenet.input(FILES[kind]()), lenet.input(saved(SEVEN))) > 0.97


# How a camera stores an upright scene under each EXIF orientation.
STORED = {
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: np.transpose,
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).T,
    8: lambda a: np.rot90(a, -1),
}


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_exif_orientation_is_applied(format, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    picture = decode(saved(Image.fromarray(STORED[orientation](GREY)), format, exif=exif))
    assert picture.size == (300, 400)
    assert np.abs(picture.grey().values - GREY / 255).mean() < 0.01


def test_a_reduced_pictures_placement_is_in_its_full_size(lenet):
    image = drawn("0", size=(3000, 2000), height=0.3, centre=(0.7, 0.4))
    a, _, _, d, e, f = lenet.predict(saved(image, "JPEG"))["placement"]
    assert (a * 2100 + e, d * 800 + f) == pytest.approx((16.5, 16.5), abs=0.3)


def test_a_large_webp_is_turned_upright_and_refused_if_damaged():
    exif = Image.Exif()
    exif[274] = 6
    stored = saved(Image.fromarray(STORED[6](GREY)).resize((2000, 1500)), "WEBP", exif=exif)
    picture = decode(stored, 400)
    assert picture.size == (1500, 2000)
    assert np.abs(picture.grey().values - GREY / 255).mean() < 0.01
    with pytest.raises(ConvscopeError, match="damaged"):
        decode(stored[: len(stored) // 2], 400)


def test_a_cut_out_paper_keeps_its_paper(lenet):
    sheet = Image.new("RGBA", (360, 460))
    sheet.paste(SEVEN, (30, 30))
    assert likeness(lenet.input(saved(sheet)), lenet.input(saved(SEVEN))) > 0.99


@pytest.mark.parametrize("format", decoding.FORMATS)
def test_a_file_cut_short_is_refused(lenet, format):
    whole = saved(photo(PATHS["2"], size=(120, 160)), format)
    response = lenet.post("predict", whole[: len(whole) * 2 // 3])
    assert response.status_code in (415, 422)
    assert "damaged" in refusal(response, response.status_code)


@pytest.mark.parametrize(
    "content", [b"hello", b"%PDF-1.7", b"<svg/>", saved(SEVEN, "PPM"), saved(SEVEN, "EPS")], ids=len
)
def test_other_bytes_are_no_picture(lenet, content):
    assert "PNG, JPEG" in refusal(lenet.post("predict", content), 415)


def test_heic_without_the_extra_names_it(lenet, monkeypatch):
    monkeypatch.setattr(decoding, "_formats", lambda: decoding.FORMATS)
    assert "pip install pillow-heif" in refusal(lenet.post("predict", heic(SEVEN)), 415)


@pytest.mark.parametrize("size", [(9000, 9000), (12000, 12000), (60000, 60000), (2, 40000)])
def test_too_many_pixels_are_refused_from_the_header(lenet, size):
    small = saved(Image.new("L", (8, 8)))
    header = b"IHDR" + struct.pack(">II", *size) + small[24:29]
    claimed = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    assert "70 megapixels" in refusal(lenet.post("predict", claimed), 413)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@given(st.sampled_from(decoding.FORMATS), st.dictionaries(st.integers(0, 300), st.integers(0, 255)))
def test_corrupt_bytes_give_a_picture_or_our_own_error(format, changes):
    content = bytearray(saved(SEVEN.resize((30, 40)), format))
    for place, byte in changes.items():
        content[place % len(content)] = byte
    try:
        channels = decode(bytes(content)).channels
    except ConvscopeError:
        return
    assert 0 <= channels.min() <= channels.max() <= 1


def test_every_public_format_file_is_read(lenet, data):
    files = [path for path in (data / "formats").rglob("*") if path.suffix in (".png", ".jpg")]
    assert len(files) == 170
    assert [f.name for f in files if not lenet.post("predict", f.read_bytes()).is_success] == []


def test_one_photo_looks_the_same_in_each_orientation(data):
    greys = [decode(f.read_bytes()).grey().values for f in (data / "formats/exif").glob("*.jpg")]
    assert min(likeness(greys[0], grey) for grey in greys) > 0.9
