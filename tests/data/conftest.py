from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from convscope import settings
from convscope.web.app import create_app
from convscope.zoo.library import from_settings
from tests.support import own_data


@pytest.fixture
def serve(project):
    """Gives a client for the model `custom`, as the project's flags and any others describe it."""
    with ExitStack() as stack:

        def start(**other):
            library = from_settings(settings.load(**own_data.flags(project[0], **other)))
            address = "http://testserver/api/v1/models/custom/"
            return stack.enter_context(TestClient(create_app(library), address))

        yield start
