"""Filling in a template, in the language that the request asks for."""

from functools import cache

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from convscope import paths
from convscope.maths.arguments import dimensions
from convscope.web import languages
from convscope.web.pages.assets import shipped
from convscope.web.pages.links import link, packed_strokes
from convscope.wording import translated
from convscope.zoo.architectures import ARCHITECTURES


def _percent(share: float, decimals: int = 0) -> str:
    """Rounding is not allowed to say that a share short of all is all."""
    most = 1 - 10 ** (-2 - decimals)
    return f">{most:.{decimals}%}" if most < round(share, 2 + decimals) else f"{share:.{decimals}%}"


def _rounded(value: float) -> str:
    """Two figures, but all those of a whole part."""
    if 0 < abs(value) < 1e-3:
        return f"{value:.0e}".replace("e-0", "e-").replace("-", "−")
    return f"{value:,.0f}" if abs(value) >= 9.95 else f"{value:#.2g}"


@cache
def _scripts(page: str, catalogue: languages.Catalogue) -> dict[str, object]:
    """The modules that a page starts with, and the text of all that it may come to run."""
    main = f"{page}/main.js"
    messages: dict[str, str] = {}
    if main not in shipped().files:
        return {"modules": [], "messages": messages}
    for name in shipped().used_by(main):
        messages |= catalogue.by_file.get(f"static/{name}", {})
    return {"modules": shipped().needed_by(main), "messages": messages}


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(paths.TEMPLATES),
    autoescape=True,
    extensions=["jinja2.ext.i18n"],
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# Escaped, each Chinese character would take six bytes.
_templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
_templates.globals.update(link=link, packed_strokes=packed_strokes, digit_models=ARCHITECTURES)
_templates.filters.update(
    percent=_percent,
    rounded=_rounded,
    dimensions=dimensions,
    counted=lambda count: f"{count:,.0f}".replace("-", "−"),
)


def render(request: Request, page: str, status: int = 200, **context: object) -> Response:
    chosen = request.query_params.get("lang")
    catalogue = languages.catalogue_for(request, chosen, request.cookies.get(languages.COOKIE))
    # Addresses are relative, since a proxy may add a prefix that is not known here.
    root = "../" * (request.scope["raw_path"].count(b"/") - 1)
    text = _templates.get_template(f"{page}.html").render(
        context | _scripts(page, catalogue),
        root=root,
        static=lambda name: root + shipped().url(name),
        page=page,
        catalogue=catalogue,
        others=[one for one in request.app.state.catalogues.values() if one is not catalogue],
        gettext=catalogue.gettext,
        said=lambda words: translated(words, catalogue.gettext),
    )
    headers = {"Vary": "Accept-Language, Cookie", "Cache-Control": "no-cache"}
    response = HTMLResponse(text, status, headers | request.app.state.page_headers)
    if chosen:
        response.set_cookie(languages.COOKIE, catalogue.language, max_age=365 * 24 * 3600)
    return response
