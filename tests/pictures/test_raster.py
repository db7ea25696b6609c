import numpy as np
import pytest
import torch
from torch.nn import functional

from convscope.pictures.raster import Affine, resample

VALUES = np.random.default_rng(0).random((24, 36), np.float32)


def matrix(affine):
    a, b, c, d, e, f = affine
    return np.array([[a, c, e], [b, d, f], [0, 0, 1]])


def test_affines_compose_and_invert_as_matrices_do():
    one, two = Affine(1, 2, 3, 5, 7, 11), Affine(-2, 1, 0.5, 3, 4, -6)
    np.testing.assert_allclose(matrix(one.then(two)), matrix(two) @ matrix(one))
    np.testing.assert_allclose(matrix(one.inverse()), np.linalg.inv(matrix(one)))


def test_shrinking_averages_like_pytorch():
    expected = functional.avg_pool2d(torch.tensor(VALUES)[None], (2, 3))[0]
    np.testing.assert_allclose(
        resample(VALUES, Affine(1 / 3, 0, 0, 1 / 2), (12, 12)), expected, 1e-5
    )


@pytest.mark.parametrize(
    ("affine", "expected"),
    [
        (Affine(e=3, f=1), np.pad(VALUES, ((1, 2), (3, 0)))),
        (Affine(a=-1, e=36), VALUES[:, ::-1]),
        (Affine(0, 1, 1, 0), VALUES.T),
        (Affine(0, -1, 1, 0, 0, 36), np.rot90(VALUES)),
    ],
)
def test_whole_pixel_moves_are_exact(affine, expected):
    np.testing.assert_allclose(resample(VALUES, affine, expected.shape), expected, atol=1e-6)


@pytest.mark.parametrize("blur", [0, 1.7])
def test_no_ink_is_lost(blur):
    moved = resample(VALUES, Affine(0.37, 0, 0, 0.41, 5.3, 4.9), (32, 32), blur)
    assert moved.sum() == pytest.approx(VALUES.sum() * 0.37 * 0.41, rel=1e-5)
