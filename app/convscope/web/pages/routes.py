"""Which page each address gives, and what that page is told."""

from pathlib import PurePosixPath
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from convscope import limits
from convscope.errors import NotFound
from convscope.pictures.colours import diverging
from convscope.pictures.strokes import PAD, PEN
from convscope.web.pages.assets import MEDIA_TYPES, shipped
from convscope.web.pages.facts import Facts
from convscope.web.pages.rendering import render
from convscope.web.parameters import find_model, library_of
from convscope.wording import _
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.library import Entry, Library
from convscope.zoo.model import Model

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)

# Links hold these ids, and each has a template of that name.
TOPICS = {
    "move": _("Move it"),
    "break": _("Break it"),
    "why": _("Why 3 and not 8?"),
    "train": _("Watch it learn"),
    "deeper": _("Go deeper"),
}
LESSONS = {
    "dense": _("What a dense layer costs"),
    "convolution": _("What convolution is"),
    "sharing": _("Local connection and shared weights"),
    "stride": _("Stride and padding"),
    "pooling": _("Pooling"),
    "fields": _("Receptive fields, and why deep"),
    "pipeline": _("The whole pipeline"),
    "scribble": _("Why a scribble can score 99%"),
    "features": _("Features are learned"),
    "history": _("From LeNet to transformers"),
}
# A 3 whose strongest rival, to LeNet, is 8.
_A_THREE = "mnist-173"


@router.api_route("/", methods=["GET", "HEAD"])
async def explore(request: Request) -> Response:
    library = library_of(request)
    named, missing = await _asked_for(request)
    model = named or library.first
    config = _config(model) | {"missing": missing}
    return render(request, "explore", model=model, models=library.entries(), config=config)


@router.api_route("/playground", methods=["GET", "HEAD"])
async def playground(request: Request) -> Response:
    return render(request, "playground", config=_config())


@router.api_route("/experiments", methods=["GET", "HEAD"])
async def experiments(request: Request) -> Response:
    library = library_of(request)
    asked = request.query_params.get("topic", "move")
    topic = asked if asked in TOPICS else "move"
    entries = _suited_to(topic, library)
    named, missing = await _asked_for(request)
    suits = named and named.id in [entry.id for entry in entries]
    model = named if named and suits else library.find(entries[0].id)
    extra = {"topic": topic, "missing": missing, "opening": _A_THREE if topic == "why" else None}
    return render(
        request,
        "experiments",
        topics=TOPICS,
        topic=topic,
        is_unknown=asked != topic,
        is_unsuited=named and not suits,
        named=named,
        own=named if named and named.id not in ARCHITECTURES else None,
        model=model,
        models=entries,
        facts=Facts(library),
        config=_config(model) | extra,
    )


@router.api_route("/learn", methods=["GET", "HEAD"])
async def learn(request: Request) -> Response:
    asked = request.query_params.get("lesson", "dense")
    lesson = asked if asked in LESSONS else "dense"
    return render(
        request,
        "learn",
        lessons=LESSONS,
        lesson=lesson,
        is_unknown=asked != lesson,
        facts=Facts(library_of(request)),
        config=_config(),
    )


@router.api_route("/docs", methods=["GET", "HEAD"])
async def api_page(request: Request) -> Response:
    return render(request, "api")


@router.api_route("/static/{digest}/{name:path}", methods=["GET", "HEAD"])
async def static_file(digest: str, name: str) -> Response:
    """A page of another version gets none, so that it never runs a mix of two."""
    assets = shipped()
    if digest != assets.digest or name not in assets.files:
        raise HTTPException(404)
    headers = {
        "Content-Type": MEDIA_TYPES[PurePosixPath(name).suffix],
        "Cache-Control": "max-age=31536000, immutable",
    }
    return Response(assets.files[name], headers=headers)


async def _asked_for(request: Request) -> tuple[Model | None, str | None]:
    """The model that the address names or, if that is not here, its name."""
    name = request.query_params.get("model")
    try:
        return None if name is None else await find_model(request, name), None
    except NotFound:
        return None, name


def _suited_to(topic: str, library: Library) -> list[Entry]:
    entries = library.entries()
    if topic == "why":
        return entries
    if topic != "train":
        return [entry for entry in entries if entry.id == "lenet"]
    digit_models = {e.id: library.find(e.id) for e in entries if not e.is_colour}
    return [e for e in entries if e.id in digit_models and len(digit_models[e.id].steps) > 1]


def _config(model: Model | None = None) -> dict[str, Any]:
    own = model and {
        "model": model.id,
        "fit": model.input_spec.fit,
        "isColour": model.input_spec.is_colour,
    }
    return (own or {}) | {
        "pad": PAD,
        "pen": PEN,
        "bodyBytes": limits.BODY_BYTES,
        "limits": {
            "strokes": limits.STROKES,
            "points": limits.POINTS,
            "coordinate": limits.COORDINATE,
            "width": PAD,
            "edits": limits.EDITS,
            "value": limits.TENSOR_VALUE,
        },
        "colours": {
            "light": diverging("light").ravel().tolist(),
            "dark": diverging("dark").ravel().tolist(),
        },
    }
