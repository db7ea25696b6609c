"""`convscope.show`: a model of your own on the Explore page, from a script or a notebook."""

import html
import os
import sys
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self, Unpack

from convscope.options import Options

if TYPE_CHECKING:
    from torch import nn


class Viewer:
    """A running server. In a notebook it shows as the page itself."""

    def __init__(self, url: str, stop: Callable[[], None]) -> None:
        self.url = url
        self._stop = stop

    def close(self) -> None:
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<convscope at {self.url}>"

    def _repr_html_(self) -> str:
        url = html.escape(self.url)
        return f'<iframe src="{url}" title="convscope" width="100%" height="760"></iframe>'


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

    In a script this opens a browser and waits for Ctrl+C; in a notebook or at a prompt it does
    neither. `block` and `open_browser` choose otherwise.
    """
    from convscope.settings import Access
    from convscope.web.app import create_app
    from convscope.web.serving.background import Background
    from convscope.zoo.custom.given import model_given
    from convscope.zoo.library import with_built_ins

    own = model_given(model, example_input, data, checkpoints, options)
    # A notebook shows the page in an iframe, from an origin that is not known here.
    access = Access(frame_origins=["*"], hosts=os.environ.get("CONVSCOPE_HOSTS", "").split())
    server = Background(create_app(with_built_ins(own), access, is_loopback=True), port)
    if block is None:
        block = not (hasattr(sys, "ps1") or sys.flags.interactive or "ipykernel" in sys.modules)
    print(f"convscope is ready at {server.url}" + " (Ctrl+C stops it)" * block, flush=True)
    if block if open_browser is None else open_browser:
        webbrowser.open(server.url)
    if block:
        with suppress(KeyboardInterrupt):
            server.wait()
        server.stop()
    return Viewer(server.url, server.stop)
