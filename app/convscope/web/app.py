"""The application factory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from convscope import __version__
from convscope.settings import Access
from convscope.web import languages, problems
from convscope.web.openapi import PROBLEMS, DescribedApi
from convscope.web.pages import routes as pages
from convscope.web.pages.policy import security_headers
from convscope.web.routes import (
    attribution,
    data,
    experiments,
    gradients,
    layers,
    models,
    playground,
    preferred,
    readings,
    working,
)
from convscope.web.schemas.network import Health
from convscope.web.serving import json_worker
from convscope.web.serving.hosts import HostCheck
from convscope.web.serving.pool import Pool
from convscope.web.serving.stopping import Stopping
from convscope.web.serving.tasks import run_background_tasks
from convscope.web.serving.traffic import AdmissionControl, Compression
from convscope.zoo.library import Library, with_built_ins

DESCRIPTION = """\
Run a convolutional network on a drawing or picture, and read every layer and weight.

Arrays are channels-first without a batch axis, indices count from 0, and y points down.
"""


def create_app(
    library: Library | None = None,
    access: Access | None = None,
    is_loopback: bool = False,
    is_private: bool = False,
) -> FastAPI:
    """The pages and the API, by default for the built-in models.

    It `is_private` if it holds more of a user's own than the library shows.
    """
    access = access or Access()
    app = DescribedApi(
        title="convscope",
        version=__version__,
        description=DESCRIPTION,
        # Behind a proxy, the server does not know its own address; these two need none.
        servers=[{"url": "."}],
        redirect_slashes=False,
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.library = library or with_built_ins()
    app.state.pool = Pool()
    app.state.is_quiet = False
    app.state.catalogues = languages.catalogues()
    app.state.page_headers = security_headers(access.frame_origins)
    app.state.public_url = access.public_url
    app.add_middleware(Stopping)
    app.add_middleware(AdmissionControl, app.state.pool)
    app.add_middleware(Compression)
    if access.api_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.api_origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After", "Content-Disposition"],
        )
    if is_loopback and (is_private or app.state.library.is_private):
        app.add_middleware(HostCheck, access.hosts)
    problems.install(app)
    for resource in (
        readings,
        gradients,
        models,
        layers,
        working,
        preferred,
        attribution,
        experiments,
        data,
        playground,
    ):
        app.include_router(resource.router, prefix="/api/v1", responses=PROBLEMS)
    app.include_router(pages.router)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", tags=["Server"])
    async def health() -> Health:
        """Answers once the models are loaded."""
        return Health(status="ok")

    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    tasks = run_background_tasks(app.state.library, app.state.pool, app.state.is_quiet)
    background = asyncio.create_task(tasks)
    yield
    background.cancel()
    json_worker.stop()  # First, since the pool's thread may be waiting for it.
    app.state.pool.close()
    app.state.library.close()
