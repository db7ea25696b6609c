"""Runs the functions of `measuring.js` in a page."""

from pathlib import Path

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def _measure(page, call):
    return page.evaluate(f"() => {{ {SCRIPT}; return {call} }}")


def overlaps(page):
    return _measure(page, "overlaps()")


def scrolling(page, axes=("Width", "Height")):
    return _measure(page, f"scrolling({list(axes)})")


def cell_sizes(page):
    return _measure(page, "cellSizes()")
