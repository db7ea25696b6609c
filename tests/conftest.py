import os
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from convscope.web.app import create_app
from convscope.zoo.model import built_in
from tests.api import Lenet

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def model():
    return built_in("lenet")


@pytest.fixture(scope="session")
def client():
    with TestClient(create_app()) as client:
        yield client


@pytest.fixture(scope="session")
def lenet(client):
    return Lenet(client)


@pytest.fixture(scope="session")
def data():
    """The public data sets, which are not in the repository; see docs/development.md."""
    if not os.environ.get("CONVSCOPE_DATA"):
        pytest.skip("CONVSCOPE_DATA does not name a folder with the data sets")
    return Path(os.environ["CONVSCOPE_DATA"])
