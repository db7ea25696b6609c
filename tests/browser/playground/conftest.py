import pytest

from tests.support.drivers.playground import Playground


@pytest.fixture
def open_playground(new_page, site):
    def make(*size, link="", **options):
        page = new_page(*size, **options)
        return Playground(page, link if "://" in link else f"{site.url}playground{link}")

    return make


@pytest.fixture
def play(open_playground):
    return open_playground()
