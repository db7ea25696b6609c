"""The HTML pages and their static files."""

from typing import Any

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles

from convscope import paths
from convscope.web import languages
from convscope.web.pages.routes import router


class _Static(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        # Revalidating keeps a browser from mixing the modules of two versions.
        response.headers["Cache-Control"] = "no-cache"
        if str(full_path).endswith(".js"):
            # Windows' registry may call scripts text/plain, which browsers refuse as a module.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def install(app: FastAPI) -> None:
    app.state.catalogues = languages.catalogues()
    app.include_router(router)
    app.mount("/static/swagger", _Static(packages=[("fastapi_swagger", "resources")]))
    app.mount("/static", _Static(directory=paths.STATIC))
