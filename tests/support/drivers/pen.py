"""Writing a digit on the pad, for tests that need one there."""

from benchmarks.harness import on_screen
from tests.support.handwriting import PATHS
from tests.support.waiting import settle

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


IS_INKED = """(points) => points.map(([x, y]) => {
  const canvas = document.querySelector("[data-testid=pad]");
  const at = [x, y].map((along) => (along * canvas.width) / 280);
  const [red, , , alpha] = canvas.getContext("2d").getImageData(...at, 1, 1).data;
  return red > 200 && alpha > 200;
})"""


def assert_ink_follows_the_mouse(page, frame):
    """With the real mouse, since a browser may give a frame's events the wrong coordinates."""
    path = PATHS["3"][0][::3]
    frame.get_by_test_id("clear").click()
    frame.get_by_test_id("pad").scroll_into_view_if_needed()
    first, *rest = on_screen(frame, path)
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
    page.mouse.up()
    settle(frame)
    assert frame.evaluate(IS_INKED, [*path, (10, 270)]) == [True] * len(path) + [False]
