"""`convscope.watch`: a training loop of your own as it runs, in a notebook or a browser's tab."""

import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, Self, Unpack

from convscope.errors import WrongLoss, failure
from convscope.options import Options, checked
from convscope.viewer import Viewer, is_at_prompt, is_in_notebook, private_app

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from torch import Tensor, nn

    from convscope.notebook import Output
    from convscope.zoo.model import Model

MOST_SHOWN = 5
"""A process keeps the pages of its last few runs, since each holds copies of the weights."""
SENDING_SHARE = 0.02
"""The most of a training's time that goes on sending a notebook the news."""

_shown: list["Watcher"] = []


class Watcher:
    """What `convscope.watch` returns."""

    def __init__(self, model: "nn.Module", data: Any, options: Options, port: int) -> None:
        from convscope.watching.recorder import Recorder
        from convscope.web import watched
        from convscope.web.serving.background import Background
        from convscope.zoo.classes import names_in
        from convscope.zoo.custom.model import require_count
        from convscope.zoo.library import with_built_ins

        classes = checked(options).classes
        self._recorder = Recorder(model, data)
        self._options = options
        self._run = watched.WatchedRun(self._recorder, self._model_at)
        self._send_at = 0.0
        self._is_picture_stale = True
        app = private_app(with_built_ins())
        watched.add_run(app, self._run)
        try:
            count = len(self._recorder.evidence.validation_counts)
            if count and classes is not None:
                require_count(names_in(classes), count)
            background = Background(app, port)
        except BaseException:
            self._recorder.close()
            raise
        self._output: Output | None = None
        if is_in_notebook():
            from convscope import notebook

            ready = {"files": watched.page_files(), "news": self._run.news()}
            self._output = notebook.Output(background, watched.PAGE, self._rest, **ready)
            self._output.display()
        self._viewer = Viewer(background, self._output, watched.PAGE)

    def update(self, loss: "Tensor") -> None:
        """Call it in each step, after `loss.backward()` and before the optimiser's `step()`."""
        if not self._run.is_over:
            with self._own_failures():
                if self._recorder.update(loss):
                    self._take_point(is_urgent=False)

    @property
    def findings(self) -> list[str]:
        """Sentences on what is wrong so far, each with its evidence and its mend."""
        self._catch_up()
        return [*map(str, self._run.findings)]

    def plot(self) -> "Figure":
        """The run so far, as a matplotlib figure."""
        from convscope.plots.showing import shown

        self._catch_up()
        return shown(self._figure())

    @property
    def url(self) -> str:
        """Of the page, on the computer where Python runs."""
        return self._viewer.url

    def close(self) -> None:
        """Stops watching. The page stays, and so do `findings` and `plot`."""
        self._catch_up()
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        points = self._recorder.points
        return f"<convscope watcher at step {points[-1].step if points else 0:,}>"

    def _ipython_display_(self) -> None:
        self._viewer._ipython_display_()

    def _figure(self) -> "Figure":
        from convscope.plots.run import run_figure

        snapshots = self._recorder.snapshots
        first_layer = snapshots[max(snapshots)].first_layer if snapshots else None
        return run_figure(self._recorder.points, first_layer, self._run.findings)

    def _catch_up(self) -> None:
        if not self._run.is_over:
            with self._own_failures():
                if self._recorder.flush():
                    self._take_point(is_urgent=True)

    def _take_point(self, is_urgent: bool) -> None:
        from convscope.watching.findings import findings

        self._run.findings = findings(self._recorder)
        self._is_picture_stale = True
        if self._output and (is_urgent or time.monotonic() >= self._send_at):
            start = time.monotonic()
            self._output.page.news = self._run.news()
            self._send_at = start + (time.monotonic() - start) / SENDING_SHARE

    def _rest(self) -> None:
        """After each cell, since a loop need not end with `close`."""
        self._catch_up()
        if self._output and self._is_picture_stale and self._recorder.points:
            self._is_picture_stale = False
            with self._own_failures():
                self._output.page.news = self._run.news()
                about = " ".join(["A training run’s curves.", *self._run.findings])
                self._output.set_picture(self._figure(), about)

    def _stop(self) -> None:
        self._is_picture_stale |= not self._run.is_over
        self._run.is_over = True
        self._recorder.close()

    def _close_page(self) -> None:
        """Whoever still holds the watcher can go on using it."""
        self._rest()
        self._output = None
        self._viewer.close()

    @contextmanager
    def _own_failures(self) -> Iterator[None]:
        """It prints, since a warning may be set to raise."""
        try:
            yield
        except WrongLoss:
            raise
        except Exception as error:
            print(
                f"convscope has stopped watching; the training goes on. {failure(error)}",
                file=sys.stderr,
            )
            self._stop()

    def _model_at(self, step: int) -> "Model":
        from convscope.zoo.custom.given import model_given

        recorder = self._recorder
        options: Options = {"classes": recorder.classes, **self._options}
        data = (recorder.inputs, recorder.labels)
        module = recorder.module_at(step)
        model = model_given(module, None, data, None, options, is_beside_training=True)
        model.title = f"{model.title} @ {step:,}"
        model.is_watched = True
        return model


def watch(
    model: "nn.Module",
    data: Any,
    *,
    port: int = 0,
    block: bool | None = None,
    open_browser: bool | None = None,
    **options: Unpack[Options],
) -> Watcher:
    """Show `model` as it trains. In each step, call the result's `update` with the loss.

    `data` is the validation set: a Dataset, a DataLoader or `(x, y)`. The other keywords are those
    of `convscope.show`, for the steps that you open in Explore.

    In a notebook the run shows below the cell. A script that is run in a terminal opens a browser,
    and at its end waits for Ctrl+C. `open_browser` and `block` choose otherwise.
    """
    for earlier in _shown:
        earlier._catch_up()  # It then lets go of its model.
    watcher = Watcher(model, data, options, port)
    _shown.append(watcher)
    while len(_shown) > MOST_SHOWN:
        _shown.pop(0)._close_page()
    is_attended = not is_at_prompt() and bool(sys.stdout and sys.stdout.isatty())
    open_browser = is_attended if open_browser is None else open_browser
    if not is_in_notebook() or port or open_browser:
        print(f"convscope is watching at {watcher.url}", flush=True)
    if open_browser:
        webbrowser.open(watcher.url)
    if is_attended if block is None else block:
        # By the time of `atexit`, thread pools have shut down, and the pages need one.
        threading._register_atexit(_linger)  # type: ignore[attr-defined]
    return watcher


@cache
def _linger() -> None:
    """The script has ended, and would take the pages with it. This runs once."""
    for watcher in _shown:
        watcher.close()
    print(f"convscope still shows the run at {_shown[-1].url} (Ctrl+C stops it)", flush=True)
    _shown[-1]._viewer.wait()
