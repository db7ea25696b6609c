"""How a figure reaches a notebook, a window or bytes.

pyplot keeps each of its figures until it is closed, and a notebook shows one twice if a cell also
ends with it. So pyplot does not know of these.
"""

import io
import sys
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

DPI = 160
SCREEN_DPI = 100
MOST_WAITING = 20

_waiting: list[Figure] = []
"""Those that the running cell has made, and has not shown yet."""


class Plot(Figure):
    def show(self, warn: bool = True) -> None:
        """In a notebook, below the cell. Elsewhere in a window, as `pyplot.show` does."""
        if _kernel_shell():
            sys.modules["IPython.display"].display(self)
            return
        from matplotlib import pyplot

        window = pyplot.figure(FigureClass=lambda **_: self)  # type: ignore[arg-type]
        self.set_dpi(SCREEN_DPI)
        pyplot.show()
        if not pyplot.isinteractive():
            pyplot.close(window)
            self.set_dpi(DPI)

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """A dark style's ground would hide the text."""
        if not kwargs.get("transparent"):
            kwargs.setdefault("facecolor", self.get_facecolor())
        super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        """IPython knows how to draw a figure only once pyplot has been used."""
        return png_of(self)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        """IPython calls this whichever format it then draws."""
        if self in _waiting:
            earlier = _waiting.index(self)
            _waiting.remove(self)
            _show_waiting(earlier)
        return {}, {"image/png": {"width": round(self.get_figwidth() * SCREEN_DPI)}}


def png_of(figure: Figure, dpi: float | None = None) -> bytes:
    """By default at the figure's own 160 dots an inch, which is sharp when shown at 100."""
    own_canvas, own_dpi = figure.canvas, figure.dpi
    try:
        canvas = FigureCanvasAgg(figure)
        figure.dpi = dpi or own_dpi
        pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    finally:
        figure.dpi = own_dpi
        figure.set_canvas(own_canvas)
    file = io.BytesIO()
    Image.frombytes("RGB", size, pixels, "raw", "RGBX").save(file, "PNG", compress_level=3)
    return file.getvalue()


def shown(figure: Figure) -> Figure:
    """In a notebook, the figure will appear when the cell ends, unless the cell shows it."""
    if shell := _kernel_shell():
        if _show_waiting not in shell.events.callbacks["post_execute"]:
            shell.events.register("post_execute", _show_waiting)
        _waiting.append(figure)
        _show_waiting(max(0, len(_waiting) - MOST_WAITING))
    return figure


def _show_waiting(count: int | None = None) -> None:
    due = _waiting[:count]
    del _waiting[:count]
    for figure in due:
        figure.show()


def _kernel_shell() -> Any:
    """None in a script, and in a terminal's IPython."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None
