"""Which page or file each address gives."""

from contextlib import suppress
from pathlib import PurePosixPath

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from convscope.errors import NotFound
from convscope.experiments import centred
from convscope.web.pages import contents, networks
from convscope.web.pages.assets import MEDIA_TYPES, shipped
from convscope.web.pages.rendering import render
from convscope.web.parameters import library_of, named_model
from convscope.zoo.model import Model

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)

_FOR_GOOD = {"Cache-Control": "max-age=31536000, immutable"}


@router.api_route("/", methods=["GET", "HEAD"])
async def explore(request: Request) -> Response:
    return render(request, contents.explore(library_of(request), *await _asked_for(request)))


@router.api_route("/playground", methods=["GET", "HEAD"])
async def playground(request: Request) -> Response:
    return render(request, contents.playground(library_of(request)))


@router.api_route("/experiments", methods=["GET", "HEAD"])
async def experiments(request: Request, topic: str = "move") -> Response:
    named, missing = await _asked_for(request)
    return render(request, contents.experiments(library_of(request), topic, named, missing))


@router.api_route("/train", methods=["GET", "HEAD"])
async def train(request: Request) -> Response:
    return render(request, contents.train(library_of(request)))


@router.api_route("/learn", methods=["GET", "HEAD"])
async def learn(request: Request, lesson: str = "dense") -> Response:
    if lesson == contents.PHOTO_LESSON:
        with suppress(NotFound):
            await _packed_model(request, networks.PHOTO_MODEL)
    return render(request, contents.learn(library_of(request), lesson))


@router.api_route("/docs", methods=["GET", "HEAD"])
async def api_page(request: Request) -> Response:
    return render(request, contents.Page("api"))


@router.api_route("/static/{digest}/{name:path}", methods=["GET", "HEAD"])
async def static_file(digest: str, name: str) -> Response:
    """A page of another version gets none, so that it never runs a mix of two."""
    assets = shipped()
    if digest != assets.digest or name not in assets.files:
        raise HTTPException(404)
    media_type = MEDIA_TYPES[PurePosixPath(name).suffix]
    return Response(assets.files[name], headers=_FOR_GOOD | {"Content-Type": media_type})


@router.get("/data/{name}")
async def digits_file(name: str) -> Response:
    if name.startswith("fashion-"):
        part = "training" if name.startswith("fashion-training.") else "heldOut"
        return _data(networks.fashion_files()[part], f"data/{name}")
    make = networks.training_file if name.startswith("training.") else networks.digits_file
    return _data(make(), f"data/{name}")


@router.get("/data/{model}/{name}")
async def network_file(request: Request, model: str, name: str) -> Response:
    found = await _packed_model(request, model)
    if networks.obstacle(found):
        raise HTTPException(404)
    if name == "reference":
        return JSONResponse(networks.network_file(found).reference)
    step = next((step for step in found.steps if name.startswith(f"{step}.")), None)
    return _data(networks.network_file(found, step), f"data/{model}/{name}")


@router.get("/data/centred/{model}/{name}")
async def centred_file(model: str, name: str) -> Response:
    if (model_id := f"centred/{model}") not in centred.BUILDS:
        raise HTTPException(404)
    return _data(networks.network_file(centred.model(model_id)), f"data/{model_id}/{name}")


def _data(file: networks.DataFile, asked: str) -> Response:
    if asked != file.path:
        raise HTTPException(404)
    return Response(file.packed, headers=_FOR_GOOD, media_type="application/octet-stream")


async def _asked_for(request: Request) -> tuple[Model | None, str | None]:
    """The model that the address names or, if that is not here, its name."""
    name = request.query_params.get("model")
    await _packed_model(request, library_of(request).first.id)  # Its run may have grown.
    try:
        if name == contents.TRANSFERRED:
            await _packed_model(request, networks.PHOTO_MODEL)
        return None if name is None else await _packed_model(request, name), None
    except NotFound:
        return None, name


async def _packed_model(request: Request, name: str) -> Model:
    """A large network takes a second to pack, for which no other request should wait."""
    model = await named_model(request, name)
    if model.is_heavy and networks.awaits_packing(model):
        await request.app.state.pool.run(lambda: networks.references(model), is_admitted=True)
    return model
