import os
import warnings

import pytest


@pytest.fixture(scope="session")
def keras(tmp_path_factory):
    """The reference, on torch, and without the settings of whoever runs the tests."""
    os.environ |= {"KERAS_BACKEND": "torch", "KERAS_HOME": str(tmp_path_factory.mktemp("keras"))}
    with warnings.catch_warnings(action="ignore"):
        import keras

    return keras
