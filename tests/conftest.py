import os
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from convscope import ConvscopeError
from convscope.network.tuning import tune_for_single_inputs
from convscope.web.app import create_app
from convscope.zoo import imagenet
from convscope.zoo.stored import built_in
from tests.api import Served

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
tune_for_single_inputs()


@pytest.fixture(scope="session")
def model():
    return built_in("lenet")


@pytest.fixture(scope="session")
def client():
    with TestClient(create_app()) as client:
        yield client


@pytest.fixture(scope="session")
def lenet(client):
    return Served(client, "lenet")


@pytest.fixture(scope="session")
def photo_weights():
    """The path of ResNet-18's weights, which are downloaded once."""
    try:
        return imagenet.pull()
    except ConvscopeError as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"THE PHOTO MODEL'S TESTS DID NOT RUN: {error}")


@pytest.fixture(scope="session")
def data():
    """The public data sets, which are not in the repository; see docs/development.md."""
    if not os.environ.get("CONVSCOPE_DATA"):
        pytest.skip("CONVSCOPE_DATA does not name a folder with the data sets")
    return Path(os.environ["CONVSCOPE_DATA"])
