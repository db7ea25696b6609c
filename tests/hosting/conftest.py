import os
import shutil

import pytest


@pytest.fixture(scope="session")
def nginx():
    path = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not path:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("THE PROXY'S TESTS DID NOT RUN: nginx is not installed")
    return path
