"""An export's pages: a file for each model, topic and lesson, in each language."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qsl

from convscope.web.languages import catalogues
from convscope.web.pages import contents
from convscope.web.pages.contents import Page
from convscope.web.pages.networks import PHOTO_MODEL, photo_model
from convscope.web.pages.policy import POLICY
from convscope.web.pages.rendering import html
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.library import Library

# An export makes most sample digits' pictures in the page.
_POLICY = "; ".join(POLICY).replace("img-src", "img-src blob:")
# No template has preformatted text.
_INDENT = re.compile(r"^ +", re.MULTILINE)
_BUILT_IN = (*ARCHITECTURES, PHOTO_MODEL)


@dataclass(frozen=True)
class Variant:
    """One file for each language stands for the server's `address` with the query `keys`."""

    address: str
    keys: Mapping[str, str]
    path: str
    """Within its language's folder. A folder's own path stands for its `index.html`."""
    page: Page


def variants(library: Library) -> Iterator[Variant]:
    """Of those that share an address or a topic, the first is what the server shows by default."""
    for model in library.loaded:
        path = "" if model is library.first else f"model-{model.id}.html"
        yield Variant("./", {"model": model.id}, path, contents.explore(library, model))
    for name in [contents.TRAINED, *([contents.TRANSFERRED] if photo_model(library) else [])]:
        trained = contents.explore(library, missing=name)
        yield Variant("./", {"model": name}, f"model-{name}.html", trained)
    yield Variant("train", {}, "train/", contents.train(library))
    yield Variant("playground", {}, "playground/", contents.playground(library))
    own = [model.id for model in library.loaded if model.id not in _BUILT_IN]
    for place, topic in enumerate(contents.TOPICS):
        suited = [entry.id for entry in contents.suited_to(topic, library) if entry.available]
        for rank, model_id in enumerate(dict.fromkeys([*suited, *own])):
            name = f"{topic}-{model_id}.html" if rank else f"{topic}.html" if place else ""
            page = contents.experiments(library, topic, library.find(model_id))
            keys = {"topic": topic, "model": model_id}
            yield Variant("experiments", keys, f"experiments/{name}", page)
    for place, lesson in enumerate(contents.LESSONS):
        path = f"learn/{lesson}.html" if place else "learn/"
        yield Variant("learn", {"lesson": lesson}, path, contents.learn(library, lesson))
    yield Variant("docs", {}, "docs/", Page("lost"))


def rendered(
    every: Sequence[Variant], data: Mapping[str, object], public_url: str | None
) -> dict[str, bytes]:
    """By path. `data` tells the pages' scripts where the export's answers lie."""
    folders = {code: f"{code}/" if place else "" for place, code in enumerate(catalogues())}

    def route(variant: Variant, code: str) -> dict[str, object]:
        return {"path": folders[code] + variant.path, "keys": {"lang": code, **variant.keys}}

    files = {}
    for variant in every:
        alike = [
            route(one, code) for code in folders for one in every if one.address == variant.address
        ]
        for code, folder in folders.items():
            path = folder + variant.path + ("" if variant.path.endswith(".html") else "index.html")
            root = "../" * path.count("/")
            routes = {"root": root, "own": route(variant, code), "all": alike}
            export = {"policy": _POLICY, "routes": routes, "data": data}
            address = partial(_address, every, folder)
            text = html(variant.page, catalogues()[code], root, address, export, public_url)
            files[path] = _INDENT.sub("", text).encode()
    return files


def _address(every: Sequence[Variant], folder: str, to: str) -> str:
    """The file for one of the server's addresses. A topic with no page for its model drops it."""
    address, mark, query = to.partition("?")
    wanted = dict(parse_qsl(query))
    found = next(
        (one for one in every if one.address == address and wanted.items() <= one.keys.items()),
        None,
    )
    if found is None:
        return _address(every, folder, f"{address}?topic={wanted['topic']}")
    return (folder + found.path or "./") + mark + query
