"""`convscope.show`: a model of your own on the Explore page, from a script or a notebook."""

import html
import os
import sys
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from convscope.pictures.fit import Fit
from convscope.pictures.ranges import Range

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
    pixels: Range | None = None,
    mean: float | Sequence[float] | None = None,
    std: float | Sequence[float] | None = None,
    classes: Sequence[str] | str | os.PathLike[str] | None = None,
    fit: Fit | None = None,
    output: int | str | None = None,
    invert: bool = False,
    transpose: bool = False,
    multi_label: bool = False,
    data: Any = None,
    checkpoints: str | os.PathLike[str] | None = None,
    port: int = 0,
    block: bool | None = None,
    open_browser: bool | None = None,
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
    import torch

    from convscope.settings import Access
    from convscope.web.app import create_app
    from convscope.web.serving.background import Background
    from convscope.zoo.classes import read_classes
    from convscope.zoo.custom import hub
    from convscope.zoo.custom.adapting import copied
    from convscope.zoo.custom.given import file_in, inputs_from, shape_of
    from convscope.zoo.custom.model import custom_model, input_spec_for
    from convscope.zoo.custom.run import Checkpoints
    from convscope.zoo.library import with_built_ins

    read = file_in(model, example_input, data)
    module = read.module if read else copied(model)
    is_bare = example_input is None and data is None
    published = read.published if read else hub.published(module, is_needed=is_bare)
    shape = read.module.shape if read else shape_of(example_input, data, published.spec)
    usual = published.spec_for(shape)
    spec = input_spec_for(shape, fit, mean, std, invert, transpose, usual, pixels)
    multi_label |= published.is_multi_label
    examples, own_data = inputs_from(example_input, data, spec, fit, multi_label)
    names = read_classes(classes) if isinstance(classes, str | os.PathLike) else classes
    names = published.classes if names is None else names
    run = None if checkpoints is None else Checkpoints(Path(checkpoints), bool(read))
    with torch.random.fork_rng(devices=[]):
        chosen = None if output is None else str(output)
        own = custom_model(module, spec, names, True, examples, chosen, own_data, run, multi_label)
    own.title = read.title if read else own.title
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
