"""Finds things in the 3D view by its pixels alone."""

import numpy as np

BACKGROUND = (10, 13, 20)
BARE = """(visibility) => {
  for (const one of document.querySelectorAll(".labels, .camera")) one.style.opacity = visibility;
}"""


def scene(explore):
    """The screen, with all but the 3D view's canvas as its background."""
    explore.page.evaluate(BARE, "0")
    screen, box = explore.screen(), explore.page.locator("#space canvas").bounding_box()
    explore.page.evaluate(BARE, "")
    left, top, width, height = (int(box[key]) for key in ("x", "y", "width", "height"))
    inside = np.s_[top + 2 : top + height - 2, left + 2 : left + width - 2]
    shown = np.full_like(screen, BACKGROUND)
    shown[inside] = screen[inside]
    return shown


def front_cells(explore, shape):
    """The x of each column and the y of each row, of a lone volume seen from the front.

    Perspective makes the front map the largest, so its pane's outline bounds all that is drawn.
    """
    is_drawn = np.abs(scene(explore) - BACKGROUND).sum(axis=2) > 40
    centres = []
    for axis, count in enumerate(shape[::-1]):
        lengths = is_drawn.sum(axis)
        first, *_, last = np.flatnonzero(lengths > 0.9 * lengths.max())
        centres.append((first + (np.arange(count) + 0.5) * (last + 1 - first) / count).astype(int))
    return centres
