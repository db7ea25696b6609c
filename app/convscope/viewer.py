"""`convscope.show`: a model of your own on the Explore page, from a script or a notebook."""

import os
import sys
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self, Unpack

from convscope.options import Options

if TYPE_CHECKING:
    from fastapi import FastAPI
    from torch import nn

    from convscope.notebook import Output
    from convscope.web.serving.background import Background
    from convscope.zoo.library import Library
    from convscope.zoo.model import Model


class Viewer:
    """A model's pages, for as long as it is open. In a notebook it shows as the page itself."""

    def __init__(self, background: "Background", output: "Output | None", path: str = "") -> None:
        self._background = background
        self._output = output
        self._path = path

    @property
    def url(self) -> str:
        """On the computer where Python runs. In a notebook, the first use opens its port."""
        return self._background.url + self._path

    def close(self) -> None:
        if self._output:
            self._output.close()
            self._output = None
        self._background.stop()

    def wait(self) -> None:
        """Until Ctrl+C, and then it closes."""
        with suppress(KeyboardInterrupt):
            self._background.wait()
        self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        url = self._background.known_url
        return f"<convscope at {url}{self._path}>" if url else "<convscope viewer>"

    def _ipython_display_(self) -> None:
        if self._output:
            self._output.display()
        else:
            print(self)


def is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def is_at_prompt() -> bool:
    return bool(hasattr(sys, "ps1") or sys.flags.interactive or is_in_notebook())


def private_app(library: "Library") -> "FastAPI":
    from convscope.settings import Access
    from convscope.web.app import create_app

    # An editor may show `url` in a frame, from an origin that is not known here.
    access = Access(frame_origins=["*"], hosts=os.environ.get("CONVSCOPE_HOSTS", "").split())
    app = create_app(library, access, is_loopback=True, is_private=True)
    app.state.is_quiet = is_in_notebook()  # Later words would appear below some other cell.
    return app


def show(
    model: "nn.Module | str | os.PathLike[str] | Any",
    example_input: Any = None,
    *,
    data: Any = None,
    checkpoints: str | os.PathLike[str] | None = None,
    port: int = 0,
    block: bool | None = None,
    open_browser: bool | None = None,
    **options: Unpack[Options],
) -> Viewer:
    """Serve a copy of `model` as it is now, on this computer, with the id `custom`.

    `model` is a torch module, a Keras model, or the path of a Keras or ONNX file.
    `example_input` is a tensor or array as the model takes it. All of a batch become samples.
    `data` is a Dataset of (input, label), which makes that needless, or a folder of pictures.
    `checkpoints` is a folder of the weights that training saved on its way.
    `pixels` is the range that it was trained on: 0..1, 0..255, -1..1, imagenet or caffe. For any
    other, `mean` and `std` say how drawings and photos, from 0 to 1, are to be normalised.
    `classes` holds the class names, or is the path of a file of them.
    `output` chooses among several outputs, by position or name. `invert` is for a model that was
    trained on dark ink, and `transpose` for one trained on swapped axes. With `multi_label`, each
    score gets a sigmoid of its own.

    A model of transformers or timm needs none of these: it brings its own.

    In a notebook it shows the model below the cell, wherever the kernel is. In a script it opens a
    browser and waits for Ctrl+C; at a prompt it does neither. `block` and `open_browser` choose
    otherwise.
    """
    from convscope.web.serving.background import Background
    from convscope.zoo.custom.given import model_given
    from convscope.zoo.library import with_built_ins

    own = model_given(model, example_input, data, checkpoints, options)
    block = not is_at_prompt() if block is None else block
    open_browser = block if open_browser is None else open_browser
    background = Background(private_app(with_built_ins(own)), port)
    live = _output_of(own, background) if is_in_notebook() and not block else None
    viewer = Viewer(background, live)
    if not live or port or open_browser:
        print(f"convscope is ready at {viewer.url}" + " (Ctrl+C stops it)" * block, flush=True)
    if open_browser:
        webbrowser.open(viewer.url)
    if block:
        viewer.wait()
    return viewer


def _output_of(model: "Model", background: "Background") -> "Output":
    from convscope.notebook import Output
    from convscope.plots.overview import overview

    output = Output(background)
    output.set_picture(overview(model), f"{model.title} reads a picture, layer by layer.")
    output.display()
    return output
