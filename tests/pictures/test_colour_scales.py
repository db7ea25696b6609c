import numpy as np
import pytest

from convscope.pictures.colours import HALF, diverging

# On linear RGB: Machado, Oliveira and Fernandes (2009), at full severity.
SEEN_WITH = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def linear(theme):
    return (diverging(theme) / 255) ** 2.2


@pytest.mark.parametrize(("theme", "sign"), [("light", -1), ("dark", 1)])
def test_a_larger_value_stands_out_more_on_either_side(theme, sign):
    luminance = linear(theme) @ [0.2126, 0.7152, 0.0722]
    for side in (luminance[HALF:], luminance[HALF::-1]):
        assert (sign * np.diff(side[::4]) > 0).all()


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("matrix", SEEN_WITH.values(), ids=SEEN_WITH)
def test_the_colour_blind_can_tell_the_sign(theme, matrix):
    seen = 255 * np.clip(linear(theme) @ np.transpose(matrix), 0, 1) ** (1 / 2.2)
    apart = np.linalg.norm(seen[HALF:] - seen[HALF::-1], axis=1)
    assert apart[HALF // 5 :].min() > 60
