"""A page as the output of a notebook's cell, wherever the kernel is."""

import html
import uuid
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import DisplayHandle
from matplotlib.figure import Figure

from convscope.errors import ConvscopeError
from convscope.plots.showing import SCREEN_DPI, png_of
from convscope.web.pages.assets import shipped
from convscope.web.serving.background import Background
from convscope.web.serving.channel import Channel

_WITHOUT_WIDGETS = "convscope: in a running notebook with widgets, this view is live."


class Page(anywidget.AnyWidget):
    """`static/notebook/widget.ts` reads these."""

    _esm = shipped().files["widget.js"].decode()
    address = traitlets.Unicode().tag(sync=True)
    picture = traitlets.Unicode().tag(sync=True)
    """The class of the picture that it hides."""
    files = traitlets.Dict().tag(sync=True)
    """By path, answers that the page needs while a cell runs, when the kernel answers nothing."""
    news = traitlets.Dict().tag(sync=True)
    """The same, for those that change."""


class Output:
    """The live page, and then a picture, which it hides.

    They are two outputs, since an editor that has lost the kernel shows an error for a widget, and
    none of the other forms that the same output holds.
    """

    def __init__(
        self,
        background: Background,
        address: str = "",
        after_cell: Callable[[], None] = lambda: None,
        **ready: Any,
    ) -> None:
        self._shell = cast(InteractiveShell, get_ipython())
        self._after_cell = lambda _result: after_cell()
        self._shell.events.register("post_run_cell", self._after_cell)
        self._background = background
        self._channel = Channel(background.app)
        self.page = Page(address=address, picture=f"convscope-{uuid.uuid4().hex}", **ready)
        self.page.on_msg(self._answer)
        self._handles: list[tuple[DisplayHandle, DisplayHandle]] = []
        self._picture: dict[str, str] = {}
        self._cell: object = None

    def display(self) -> None:
        """Once in a cell, so that a call on its last line does not show it twice."""
        cell = self._shell.execution_count
        if cell != self._cell:
            self._cell = cell
            live, still = DisplayHandle(), DisplayHandle()
            bundle, metadata = self.page._repr_mimebundle_() or ({}, {})
            live.display(bundle | {"text/plain": _WITHOUT_WIDGETS}, metadata=metadata, raw=True)
            still.display(self._picture or {"text/plain": ""}, raw=True)
            self._handles.append((live, still))

    def set_picture(self, figure: Figure, about: str) -> None:
        text = b64encode(png_of(figure, SCREEN_DPI)).decode()
        tag = (
            f'<img class="{self.page.picture}" alt="{html.escape(about)}" '
            f'style="max-width: 100%" src="data:image/png;base64,{text}">'
        )
        self._picture = {"text/html": tag, "image/png": text, "text/plain": about}
        for _live, still in self._handles:
            still.update(self._picture, raw=True)

    def close(self) -> None:
        """The picture stays."""
        self._shell.events.unregister("post_run_cell", self._after_cell)
        for live, _still in self._handles:
            live.update({"text/plain": ""}, raw=True)
        self.page.close()

    def _answer(self, _page: Page, message: dict[str, Any], _buffers: object) -> None:
        with suppress(ConvscopeError):  # It has just been closed.
            self.page.send(self._background.run(self._channel.answer(message)))
