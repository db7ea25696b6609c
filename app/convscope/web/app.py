"""The application factory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from convscope import __version__
from convscope.experiments.accuracy import Examiner
from convscope.experiments.patches import PatchFinder
from convscope.web import pages, problems
from convscope.web.openapi import PROBLEMS, DescribedApi
from convscope.web.pool import Pool
from convscope.web.routes import (
    attribution,
    experiments,
    layers,
    models,
    playground,
    readings,
    working,
)
from convscope.web.schemas import Health
from convscope.zoo.library import Library, with_built_ins

DESCRIPTION = """\
Run a convolutional network on a drawing or picture, and read every layer and weight.

Arrays are channels-first without a batch axis, indices count from 0, and y points down.
"""


def create_app(library: Library | None = None) -> FastAPI:
    """The pages and the API, by default for the built-in models."""
    app = DescribedApi(
        title="convscope",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.library = library or with_built_ins()
    app.state.pool = Pool()
    app.state.patches = PatchFinder()
    app.state.examiner = Examiner()
    problems.install(app)
    for resource in (readings, models, layers, working, attribution, experiments, playground):
        app.include_router(resource.router, prefix="/api/v1", responses=PROBLEMS)
    pages.install(app)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", tags=["Server"])
    async def health() -> Health:
        """Answers once the models are loaded."""
        return Health(status="ok")

    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.pool.close()
