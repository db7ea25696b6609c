import gc
import gzip
import hashlib
import os
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from benchmarks.harness import serving
from convscope import ConvscopeError
from convscope.network.tuning import tune_for_single_inputs
from convscope.training import mnist
from convscope.web.app import create_app
from convscope.zoo import imagenet
from convscope.zoo.stored import built_in
from tests.support import own_data
from tests.support.api import Served
from tests.support.handwriting import PATHS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=2000, deadline=None, database=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))
tune_for_single_inputs()


def pytest_collection_finish():
    gc.freeze()  # Every later collection of garbage would walk through all of torch.


@pytest.fixture(scope="session")
def model():
    return built_in("lenet")


@pytest.fixture(scope="session")
def client():
    with TestClient(create_app()) as client:
        yield client


@pytest.fixture(scope="session")
def server():
    """The real command, in a process of its own."""
    with serving() as server:
        yield server


@pytest.fixture(scope="session")
def lenet(client):
    return Served(client, "lenet")


@pytest.fixture(scope="session")
def photo_weights():
    """The path of ResNet-18's weights, which are downloaded once."""
    try:
        return imagenet.MODELS["resnet18"].pull()
    except ConvscopeError as error:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"THE PHOTO MODEL'S TESTS DID NOT RUN: {error}")


@pytest.fixture(scope="session")
def pulled():
    """Gives one of the larger photo models. CI downloads it; elsewhere it must be there already."""

    def find(model_id):
        entry = imagenet.MODELS[model_id]
        if not entry.is_pulled():
            if os.environ.get("CI") != "true":
                pytest.skip(f"This test needs `{entry.command}`")
            entry.pull()
        return entry

    return find


@pytest.fixture(scope="session")
def data():
    """The public data sets, which are not in the repository; see docs/contributing.md."""
    if not os.environ.get("CONVSCOPE_DATA"):
        pytest.skip("CONVSCOPE_DATA does not name a folder with the data sets")
    return Path(os.environ["CONVSCOPE_DATA"])


@pytest.fixture
def small_mnist(tmp_path, model, monkeypatch):
    """The shipped samples in MNIST's file format, with checksums to match."""
    folder = tmp_path / "small-mnist"
    folder.mkdir()
    samples = list(model.samples.values())
    for part, chosen in (("train", samples[100:]), ("t10k", samples[:100])):
        images = np.stack([sample.pixels for sample in chosen]).tobytes()
        labels = bytes(int(sample.label) for sample in chosen)
        for name, content in (
            (f"{part}-images-idx3-ubyte", struct.pack(">4I", 2051, len(chosen), 28, 28) + images),
            (f"{part}-labels-idx1-ubyte", struct.pack(">2I", 2049, len(chosen)) + labels),
        ):
            (folder / f"{name}.gz").write_bytes(gzip.compress(content))
            monkeypatch.setitem(mnist.MD5, name, hashlib.md5(content).hexdigest())
    return folder


@pytest.fixture
def small_pendigits(tmp_path):
    """Five writers' worth of made-up digits in UNIPEN text."""
    lines = [".INCLUDE dene.doc", ".HIERARCHY DIGIT", ""]
    for writer in range(1, 6):
        for label, paths in PATHS.items():
            lines += [f'.SEGMENT DIGIT    0 ? "{label}"', f".COMMENT {label} {writer:2}  224"]
            for path in paths:
                points = [f" {x * 500 / 280:.0f}  {500 - y * 500 / 280:.0f}" for x, y in path]
                lines += [".PEN_DOWN", *points, ".PEN_UP", ".DT 100", ""]
    file = tmp_path / "pens.tra"
    file.write_text("\n".join(lines))
    return file


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A student's folder, with `val` and `run` in it, and their trained network."""
    folder = tmp_path_factory.mktemp("project")
    return folder, own_data.project(folder)


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    """An empty working directory. What a script imports from it is forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield tmp_path
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
