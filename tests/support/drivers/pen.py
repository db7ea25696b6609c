"""Writing a digit on the pad, for tests that need one there."""

from benchmarks.harness import on_screen
from tests.support.handwriting import PATHS

MOVE = """(points) => {
  for (const [clientX, clientY] of points) {
    for (const type of ["pointerrawupdate", "pointermove"])
      pad.dispatchEvent(new PointerEvent(type, { pointerId: 1, buttons: 1, clientX, clientY }));
  }
}"""


def write(page, label):
    """The real mouse waits a frame for each move, so it makes only the ends of each stroke."""
    for path in PATHS[label]:
        first, *between, last = on_screen(page, path)
        page.mouse.move(*first)
        page.mouse.down()
        page.evaluate(MOVE, between)
        page.mouse.move(*last)
        page.mouse.up()
