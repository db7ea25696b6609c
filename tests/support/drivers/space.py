"""Finds things in the 3D view by its pixels alone."""

import numpy as np

BACKGROUND = (11, 13, 18)
BARE = """(visibility) => {
  for (const one of document.querySelectorAll("#space > div")) one.style.opacity = visibility;
}"""


def scene(explore):
    """The screen, with all but the 3D view's canvas as its background."""
    explore.page.evaluate(BARE, "0")
    screen, box = explore.screen(), explore.page.locator("#space canvas").bounding_box()
    explore.page.evaluate(BARE, "")
    left, top, width, height = (int(box[key]) for key in ("x", "y", "width", "height"))
    inside = np.s_[top + 6 : top + height - 6, left + 6 : left + width - 6]
    shown = np.full_like(screen, BACKGROUND)
    shown[inside] = screen[inside]
    return shown


def front_cells(explore, shape):
    """The x of each column and the y of each row of a lone layer's first map, from the front."""
    is_drawn = np.abs(scene(explore) - BACKGROUND).sum(axis=2) > 12
    centres = []
    for axis, count in enumerate(shape[::-1]):
        is_used = is_drawn.any(axis)
        # The outline lies outside the map, and is a pixel wide.
        start = is_used.argmax() + 1
        side = is_used[start:].argmin() - 1
        centres.append((start + (np.arange(count) + 0.5) * side / count).astype(int))
    return centres


def legend_limit(explore):
    """Of the layer that is pointed at, selected or in focus."""
    explore.settle()
    return float(explore.page.inner_text("#space .scale .high").rstrip("+"))
