"""The built pages and the other static files, at addresses with a hash of them all."""

import base64
import hashlib
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

import orjson

from convscope import paths
from convscope.errors import ConvscopeError
from convscope.pictures.colours import diverging
from convscope.web.languages import catalogues

# Not from `mimetypes`: Windows' registry may call scripts text/plain, which browsers refuse.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".map": "application/json",
    ".webp": "image/webp",
    ".jpg": "image/jpeg",
    ".png": "image/png",
}
PREVIEW = "preview.png"
"""The picture that other sites show with a link. No page loads it."""
_SWAGGER = ("swagger-ui.css", "swagger-ui-bundle.js")


class Assets:
    def __init__(self, folder: Path) -> None:
        swagger = files("fastapi_swagger") / "resources"
        self.files = {
            **_files_in(folder / "built"),
            PREVIEW: (folder / PREVIEW).read_bytes(),
            **{f"photos/{name}": content for name, content in _files_in(folder / "photos").items()},
            **{f"swagger/{name}": (swagger / name).read_bytes() for name in _SWAGGER},
            **{
                f"{one.language}.js": b"self.translations=%b" % orjson.dumps(one.of_scripts)
                for one in catalogues().values()
                if one.of_scripts
            },
        }
        # Every page has this script, and so need not hold the colour scales itself.
        self.files["display.js"] += b"self.colours=%b" % orjson.dumps(
            {"light": _colours("light"), "dark": _colours("dark")}
        )
        self.digest = digest_of(self.files)

    def url(self, name: str) -> str:
        return f"static/{self.digest}/{name}"


def shipped() -> Assets:
    """They are read again after a build, so a server follows `make watch`."""
    changes = [path.stat().st_mtime_ns for path in (paths.STATIC / "built").glob("*")]
    if not changes:
        raise ConvscopeError("The pages are not built. In the checkout, run: pip install -e .")
    return _as_built(max(changes))


@lru_cache(maxsize=1)
def _as_built(last_change: int) -> Assets:
    return Assets(paths.STATIC)


def digest_of(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(f"{name} {len(content)} ".encode() + content)
    return digest.hexdigest()[:10]


def _colours(theme: Literal["light", "dark"]) -> str:
    return base64.b64encode(diverging(theme).tobytes()).decode()


def _files_in(folder: Path) -> dict[str, bytes]:
    known = (path for path in sorted(folder.iterdir()) if path.suffix in MEDIA_TYPES)
    return {path.name: path.read_bytes() for path in known}
