import pytest

from tests.support.drivers.experiments import Experiments


@pytest.fixture
def open_topic(new_page, site):
    def open_(topic, *size, link="", **options):
        url = f"{site.url}experiments?topic={topic}{link}"
        return Experiments(new_page(*size, **options), url)

    return open_
