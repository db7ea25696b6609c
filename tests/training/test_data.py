import gzip
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from rich.progress import Progress

from convscope import InvalidInput
from convscope.training import mnist, pendigits
from tests.support.handwriting import PATHS

QUIET = Progress(disable=True)


@pytest.fixture
def mirror(small_mnist):
    handler = partial(SimpleHTTPRequestHandler, directory=small_mnist)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_mnist_is_downloaded_once(mirror, small_mnist, tmp_path, model):
    mnist.download(tmp_path / "cache", "t10k", mirror, QUIET)
    for file in small_mnist.iterdir():
        file.unlink()
    mnist.download(tmp_path / "cache", "t10k", mirror, QUIET)
    digits = mnist.read(tmp_path / "cache", "t10k")
    assert digits.labels[:5].tolist() == [7, 2, 1, 0, 4]
    np.testing.assert_array_equal(digits.images[3], model.samples["mnist-3"].pixels)


@pytest.mark.parametrize(
    ("content", "words"),
    [(gzip.compress(b"other", mtime=0), "damaged"), (b"<html>", "damaged"), (None, "404")],
)
def test_a_bad_download_is_not_kept(mirror, small_mnist, tmp_path, content, words):
    served = small_mnist / "t10k-images-idx3-ubyte.gz"
    served.write_bytes(content) if content else served.unlink()
    with pytest.raises(InvalidInput, match=words):
        mnist.download(tmp_path / "cache", "t10k", mirror, QUIET)
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.parametrize("separator", ["-idx", ".idx"])
def test_unpacked_mnist_reads_the_same(small_mnist, tmp_path, separator):
    for file in small_mnist.iterdir():
        (tmp_path / file.stem.replace("-idx", separator)).write_bytes(
            gzip.decompress(file.read_bytes())
        )
    np.testing.assert_array_equal(
        mnist.read(tmp_path, "train").images, mnist.read(small_mnist, "train").images
    )


def test_pen_digits_arrive_upright_on_the_pad(small_pendigits):
    digits = pendigits.read(small_pendigits)
    assert (len(digits), pendigits.writers(digits)) == (50, [1, 2, 3, 4, 5])
    assert (digits[14].label, digits[14].writer) == (4, 2)
    for path, expected in zip(digits[14].paths, PATHS["4"], strict=True):
        np.testing.assert_allclose(path, expected, atol=0.3)


def test_pen_digits_saved_on_windows_read_the_same(small_pendigits):
    expected = pendigits.read(small_pendigits)
    text = small_pendigits.read_text().replace("  ", "\t").replace("\n", " \n")
    small_pendigits.write_text(text, "utf-8-sig", newline="\r\n")
    assert pendigits.read(small_pendigits) == expected


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: "47,100,27,81,57,37,26,0,0,23,56,53,100,90,40,98,8", "pendigits-orig.tra"),
        (lambda text: text[: text.rindex(".PEN_UP")], "ends in the middle"),
        (lambda text: text.replace(".PEN_DOWN\n", ".PEN_DOWN\n12 x\n", 1), "line 7: '12 x'"),
        (lambda text: text.replace(".PEN_UP", "", 1), "before the last one's"),
        (lambda text: text.replace(".COMMENT 0  1  224", "", 1), "line 4: .* lacks its writer"),
        (lambda text: text.replace('"0"', '"A"', 1), "line 4"),
    ],
)
def test_a_malformed_pen_file_names_the_line(small_pendigits, spoil, words):
    small_pendigits.write_text(spoil(small_pendigits.read_text()))
    with pytest.raises(InvalidInput, match=words):
        pendigits.read(small_pendigits)


def test_the_shipped_samples_are_mnists_own(data, model):
    digits = mnist.read(data / "mnist", "t10k")
    for sample in model.samples.values():
        index = int(sample.id.removeprefix("mnist-"))
        assert sample.label == str(digits.labels[index])
        np.testing.assert_array_equal(sample.pixels, digits.images[index])
