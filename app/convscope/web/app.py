"""The application factory."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from fastapi import FastAPI

from convscope import __version__
from convscope.experiments.patches import PatchFinder
from convscope.network.tuning import tune_for_single_inputs
from convscope.web import pages, problems
from convscope.web.openapi import PROBLEMS, DescribedApi
from convscope.web.pool import Pool
from convscope.web.routes import layers, models, playground, readings, working
from convscope.web.schemas import Health
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.model import Model, built_in

DESCRIPTION = """\
Run a convolutional network on a drawing or picture, and read every layer and weight.

Arrays are channels-first without a batch axis, indices count from 0, and y points down.
"""


def create_app(served: Mapping[str, Model] | None = None) -> FastAPI:
    """The pages and the API, for the models `served`: by default, the built-in ones."""
    tune_for_single_inputs()
    app = DescribedApi(
        title="convscope",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.models = dict(served or {name: built_in(name) for name in ARCHITECTURES})
    app.state.pool = Pool()
    app.state.patches = PatchFinder()
    problems.install(app)
    for resource in (readings, models, layers, working, playground):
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
