"""Filling in a template, in the language that the request asks for."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from convscope import paths
from convscope.maths.arguments import dimensions
from convscope.web import languages
from convscope.web.pages.assets import PREVIEW, shipped
from convscope.web.pages.contents import Page
from convscope.web.pages.links import link, packed_strokes
from convscope.wording import translated
from convscope.zoo import imagenet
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
_templates.globals.update(
    packed_strokes=packed_strokes, digit_models=ARCHITECTURES, photo_models=imagenet.MODELS
)
_templates.filters.update(
    percent=_percent,
    rounded=_rounded,
    dimensions=dimensions,
    counted=lambda count: f"{count:,.0f}".replace("-", "−"),
)


def html(
    page: Page,
    catalogue: languages.Catalogue,
    root: str,
    address: Callable[[str], str] = str,
    export: Mapping[str, object] | None = None,
    public_url: str | None = None,
) -> str:
    """`root` leads from the page to the top of the site, whose whole address is `public_url`.

    An export gives an `address` that turns one of the server's into that of a file.
    """
    assets = shipped()
    return _templates.get_template(f"{page.template}.html").render(
        page.context,
        export=export,
        address=lambda to: root + address(to),
        link=lambda to, **fields: link(root + address(to), **fields),
        static=lambda name: root + assets.url(name),
        preview=(public_url or root) + assets.url(PREVIEW),
        page=page.template,
        catalogue=catalogue,
        others=[
            one for one in languages.catalogues().values() if one.language != catalogue.language
        ],
        gettext=catalogue.gettext,
        said=lambda words: translated(words, catalogue.gettext),
    )


def _own_url(request: Request) -> str | None:
    """The socket's address, if the visitor came straight to it. No header's text is ever used.

    Some proxies put that address in `Host`. They speak HTTP/1.0, or say that they forward.
    """
    host, port = request.scope.get("server") or ("", None)
    own = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    is_proxied = request.scope["http_version"] == "1.0" or any(
        name.startswith(("forwarded", "x-forwarded-", "via")) for name in request.headers
    )
    is_direct = request.headers.get("host") == own.removesuffix(":80") and not is_proxied
    return f"http://{own}/" if is_direct else None


def render(request: Request, page: Page, status: int = 200) -> Response:
    chosen = request.query_params.get("lang")
    catalogue = languages.catalogue_for(request, chosen, request.cookies.get(languages.COOKIE))
    # Addresses are relative, since a proxy may add a prefix that is not known here.
    root = "../" * (request.scope["raw_path"].count(b"/") - 1)
    page = replace(page, context=page.context | {"watched_step": request.scope.get("watched_step")})
    text = html(page, catalogue, root, public_url=request.app.state.public_url or _own_url(request))
    headers = {"Vary": "Accept-Language, Cookie", "Cache-Control": "no-cache"}
    response = HTMLResponse(text, status, headers | request.app.state.page_headers)
    if chosen:
        response.set_cookie(languages.COOKIE, catalogue.language, max_age=365 * 24 * 3600)
    return response
