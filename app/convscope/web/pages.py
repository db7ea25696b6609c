"""The HTML pages and their static files."""

from typing import Any

import jinja2
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from convscope import limits, paths
from convscope.errors import NotFound
from convscope.pictures.colours import diverging
from convscope.pictures.strokes import PAD, PEN
from convscope.web import languages
from convscope.web.parameters import find_model, library_of
from convscope.wording import translated

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)


class _Static(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        # Revalidating keeps a browser from mixing the modules of two versions.
        response.headers["Cache-Control"] = "no-cache"
        if str(full_path).endswith(".js"):
            # Windows' registry may call scripts text/plain, which browsers refuse as a module.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(paths.TEMPLATES),
    autoescape=True,
    extensions=["jinja2.ext.i18n"],
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def install(app: FastAPI) -> None:
    app.state.catalogues = languages.catalogues()
    app.include_router(router)
    app.mount("/static/swagger", _Static(packages=[("fastapi_swagger", "resources")]))
    app.mount("/static", _Static(directory=paths.STATIC))


@router.api_route("/", methods=["GET", "HEAD"])
async def explore(request: Request) -> Response:
    library = library_of(request)
    try:
        model = await find_model(request, request.query_params.get("model", library.first.id))
    except NotFound:  # The page says so.
        model = library.first
    intake = model.intake
    own = {"model": model.id, "fit": intake.fit, "isColour": intake.is_colour}
    return _render(
        request, "explore", model=model, models=library.entries(), config=_config() | own
    )


@router.api_route("/playground", methods=["GET", "HEAD"])
async def playground(request: Request) -> Response:
    return _render(request, "playground", config=_config())


@router.api_route("/docs", methods=["GET", "HEAD"])
async def api_page(request: Request) -> Response:
    return _render(request, "api")


def _config() -> dict[str, Any]:
    return {
        "pad": PAD,
        "pen": PEN,
        "bodyBytes": limits.BODY_BYTES,
        "limits": {
            "strokes": limits.STROKES,
            "points": limits.POINTS,
            "coordinate": limits.COORDINATE,
            "width": PAD,
        },
        "colours": {
            "light": diverging("light").ravel().tolist(),
            "dark": diverging("dark").ravel().tolist(),
        },
    }


def _render(request: Request, page: str, **context: object) -> Response:
    chosen = request.query_params.get("lang")
    catalogue = languages.catalogue_for(request, chosen, request.cookies.get(languages.COOKIE))
    text = _templates.get_template(f"{page}.html").render(
        context,
        page=page,
        catalogue=catalogue,
        others=[one for one in request.app.state.catalogues.values() if one is not catalogue],
        gettext=catalogue.gettext,
        said=lambda words: translated(words, catalogue.gettext),
    )
    response = HTMLResponse(text, headers={"Vary": "Accept-Language, Cookie"})
    if chosen:
        response.set_cookie(languages.COOKIE, catalogue.language, max_age=365 * 24 * 3600)
    return response
