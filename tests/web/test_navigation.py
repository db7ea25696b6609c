"""Where each page leads, on a server that holds a user's own model."""

import html
import re

import pytest
from fastapi.testclient import TestClient

from convscope.settings import Settings
from convscope.web.app import create_app
from convscope.zoo.library import from_settings
from tests.support import own_data

COURSE = ["learn", "experiments", "train"]


def serving(project, **other):
    return TestClient(create_app(from_settings(Settings(**own_data.flags(project[0], **other)))))


@pytest.fixture(scope="module")
def own(project):
    with serving(project) as client:
        yield client


def links(client, address, within):
    """Those in the first element that has this attribute."""
    text = client.get(address).raise_for_status().text
    part = re.search(rf"<(\w+) [^>]*?{within}.*?</\1>", text, re.DOTALL)
    return re.findall(r'href="(.*?)"', html.unescape(part[0])) if part else []


def topics(client, address):
    return [one.removeprefix("experiments?topic=") for one in links(client, address, 'id="topics"')]


@pytest.mark.parametrize("address", ["/", "/playground", "/experiments?topic=why&model=custom"])
def test_its_pages_keep_the_course_in_the_menu(own, address):
    pages = links(own, address, 'id="pages"')
    assert pages[1:] == ["playground", "experiments?topic=data&model=custom"]
    assert links(own, address, 'id="course"') == COURSE


@pytest.mark.parametrize("address", ["/?model=lenet", "/learn", "/train", "/experiments"])
def test_a_built_in_model_brings_the_course_back(own, address):
    assert set(COURSE) < set(links(own, address, 'id="pages"'))
    assert links(own, address, 'id="course"') == []


def test_only_the_topics_that_can_use_it_are_offered(own, project):
    offered = topics(own, "/experiments?topic=data")
    assert offered == ["data", "why&model=custom", "train&model=custom"]
    with serving(project, dataset=None, checkpoints=None) as bare:
        assert topics(bare, "/experiments?topic=why") == []  # One topic needs no list.
        assert links(bare, "/", 'id="pages"')[-1] == "experiments?topic=why&model=custom"
        assert "3 and not 8" not in bare.get("/experiments?topic=why").text


def test_a_link_to_a_digit_topic_opens_and_the_course_stays_with_lenet(own):
    assert "cannot use the model" in own.get("/experiments?topic=break&model=custom").text
    assert topics(own, "/experiments?topic=break")[1:] == [
        f"{topic}&model=lenet" for topic in ("move", "break", "why", "train", "deeper")
    ]
    assert "experiments?topic=train&amp;model=lenet#" in own.get("/learn?lesson=features").text
