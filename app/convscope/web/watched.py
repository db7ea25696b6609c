"""The page of a watched run. Under `steps/N/`, the site is that of the model at a kept step."""

import re
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import numpy as np
import orjson
from fastapi import APIRouter, FastAPI, Request, Response
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from convscope.errors import ConvscopeError, NotFound
from convscope.watching.record import FirstLayer, LayerStatistics, Point
from convscope.watching.recorder import Recorder
from convscope.web import problems
from convscope.web.languages import catalogues
from convscope.web.pages.assets import MEDIA_TYPES, shipped
from convscope.web.pages.contents import Page
from convscope.web.pages.rendering import html, render
from convscope.wording import _, translated
from convscope.zoo.library import Library
from convscope.zoo.model import Model

PAGE, REPORT = "watch", "watch/report"
MOST_OPENED = 3
"""Of the steps that stay loaded for Explore."""
_SCORES = ("loss", "accuracy", "validation_loss", "validation_accuracy")


class WatchedRun:
    """The training's thread sets `findings` and `is_over`, and the server's reads them."""

    def __init__(self, recorder: Recorder, model_at: Callable[[int], Model]) -> None:
        self.recorder = recorder
        self.findings: list[str] = []
        self.is_over = False
        self._model_at = model_at
        self._opened: dict[int, Library] = {}

    def report(self) -> bytes:
        """As `static/engine/watched.ts` describes it."""
        points, snapshots = self.recorder.points, self.recorder.snapshots
        findings = {
            catalogue.language: [translated(one, catalogue.gettext) for one in self.findings]
            for catalogue in catalogues().values()
        }
        report = {
            "steps": [point.step for point in points],
            **{score: _rounded(getattr(point, score) for point in points) for score in _SCORES},
            "validated": len(self.recorder.inputs),
            "layers": _layers_over(points),
            "kept": [*snapshots],
            "first_layer": _plain(snapshots[max(snapshots)].first_layer) if snapshots else None,
            "findings": findings,
            "is_over": self.is_over,
        }
        return orjson.dumps(report)

    def news(self) -> dict[str, Any]:
        """For a notebook, whose page cannot ask for the report."""
        return {REPORT: {"type": "application/json", "texts": {"": self.report().decode()}}}

    def nearest_kept(self, step: int) -> int:
        """While it trains, the newest step soon gives way to a newer one."""
        return min(self.recorder.snapshots, key=lambda kept: abs(kept - step), default=step)

    async def opened(self, step: int, app: FastAPI) -> Library:
        def load() -> Library:
            if step not in self._opened:
                if step not in self.recorder.snapshots:
                    raise _not_kept(step)
                library = Library([self._model_at(step), *app.state.library.loaded])
                self._opened = dict([*self._opened.items(), (step, library)][-MOST_OPENED:])
            return self._opened[step]

        return self._opened.get(step) or await app.state.pool.run(load, is_admitted=True)


def _not_kept(step: int) -> NotFound:
    return NotFound(_("Step %(step)s is no longer kept; choose another.", step=step))


def _layers_over(points: list[Point]) -> list[dict[str, Any]]:
    def series(name: str, key: str) -> list[float | None]:
        return _rounded(getattr(point.layers.get(name), key, None) for point in points)

    keys = [one.name for one in fields(LayerStatistics)]
    names = dict.fromkeys(name for point in points for name in point.layers)
    return [{"name": name} | {key: series(name, key) for key in keys} for name in names]


def _plain(first: FirstLayer | None) -> dict[str, Any] | None:
    def tensor(array: np.ndarray | None) -> dict[str, Any] | None:
        return None if array is None else {"shape": array.shape, "values": _rounded(array.flat)}

    if not first:
        return None
    parts = {part: tensor(getattr(first, part)) for part in ("picture", "filters", "maps")}
    return {"name": first.name, **parts}


def _rounded(values: Iterable[float | None]) -> list[float | None]:
    """To four figures, since a notebook is sent them again and again."""
    return [None if value is None else float(f"{value:.4g}") for value in values]


def page_files() -> dict[str, Any]:
    """The page and all that it loads, in the form of `WatchedRun.news`."""
    assets, languages = shipped(), catalogues()
    texts = {tag: html(Page(PAGE), catalogue, "") for tag, catalogue in languages.items()}
    files = {PAGE: {"type": "text/html", "texts": texts}}
    scripts = [f"{one.language}.js" for one in languages.values() if one.of_scripts]
    for name in ("display.js", "watch.js", "watch.css", *scripts):
        media_type = MEDIA_TYPES[name[name.index(".") :]]
        files[assets.url(name)] = {"type": media_type, "texts": {"": assets.files[name].decode()}}
    return files


def add_run(app: FastAPI, run: WatchedRun) -> None:
    router = APIRouter(include_in_schema=False)

    @router.get(f"/{PAGE}")
    async def page(request: Request) -> Response:
        return render(request, Page(PAGE))

    @router.get(f"/{REPORT}")
    async def report() -> Response:
        return _reply(run.report())

    @router.get("/watch/steps/{step}")
    async def first_layer(step: int) -> Response:
        if not (snapshot := run.recorder.snapshots.get(step)):
            raise _not_kept(step)
        return _reply(orjson.dumps(_plain(snapshot.first_layer)))

    @router.post("/watch/steps/{step}")
    async def open_near(step: int) -> Response:
        kept = run.nearest_kept(step)
        await run.opened(kept, app)
        return _reply(orjson.dumps(kept))

    app.include_router(router)
    # It comes last, so that the check of the host is made first.
    app.user_middleware.append(Middleware(_Steps, run))


def _reply(content: bytes) -> Response:
    return Response(content, headers={"Cache-Control": "no-store"}, media_type="application/json")


class _Steps:
    """The pages' addresses are all relative, so they stay under the step."""

    def __init__(self, app: ASGIApp, run: WatchedRun) -> None:
        self._app = app
        self._run = run

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if found := re.match(rb"/steps/([0-9]{1,15})(?=/)", scope.get("raw_path", b"")):
            step, cut = int(found[1]), found.end()
            try:
                library = await self._run.opened(step, scope["app"])
                within = {"path": scope["path"][cut:], "raw_path": scope["raw_path"][cut:]}
                scope = {**scope, **within, "library": library, "watched_step": step}
            except ConvscopeError as error:
                answer = await problems.answer(Request(scope), error)
        await answer(scope, receive, send)
