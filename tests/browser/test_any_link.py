"""Links that are damaged at random: each page opens what it can, with no fault and no NaN.

`tests/js/test_damaged_links.py` reads many more, without showing them.
"""

import re
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.fuzz.spoiling import altered, spliced
from tests.support import links
from tests.support.drivers.experiments import Experiments
from tests.support.drivers.navigation import paste
from tests.support.drivers.playground import Playground
from tests.support.links import packed
from tests.support.sweeps import swept_but

on_one_page = settings(
    max_examples=settings.default.max_examples // 10, suppress_health_check=list(HealthCheck)
)
PIECES = st.sampled_from(links.PIECES)
STROKES = altered(links.STROKES).map(packed)
WEIGHTS = altered(links.WEIGHTS).map(packed)


def damaged(sound, **packed_fields):
    """Up to three of the sound fields are damaged, and the packed ones may be."""

    @st.composite
    def fields(draw):
        chosen = draw(st.lists(st.sampled_from(sorted(sound)), max_size=3))
        spoilt = {name: draw(PIECES | spliced(sound[name], PIECES)) for name in chosen}
        return sound | draw(st.fixed_dictionaries({}, optional=packed_fields)) | spoilt

    return fields()


def assert_opens(page, fields, statuses):
    paste(page, urlencode(fields | {"v": 1}))
    expect(page.locator("main.stale")).to_have_count(0)
    text = page.inner_text("main").replace(page.inner_text("#notice"), "")
    assert not re.search("NaN|undefined|Infinity|\\[object", text)
    assert not re.search("went wrong|not answering", page.inner_text("body"))
    assert max(statuses, default=200) < 500


def watched(page):
    statuses = []
    page.on("response", lambda reply: statuses.append(reply.status))
    return statuses


@pytest.mark.sweep
def test_explore(explore):
    sound = dict(parse_qsl(links.EVERY_FIELD.partition("#")[2])) | {
        "off": "conv2,3",
        "view": "flat",
    }
    statuses = watched(explore.page)

    @settings(on_one_page, max_examples=settings.default.max_examples // 4)
    @given(damaged(sound, strokes=STROKES, weights=WEIGHTS, view=st.sampled_from(["3d", "layer"])))
    def run(fields):
        assert_opens(explore.page, fields, statuses)

    run()


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("topic", "sound"),
    [
        ("move", {"dx": "2", "dy": "-3", "rotate": "15", "scale": "1.2", "digit": "7"}),
        ("why", {"target": "3", "versus": "8", "sample": "mnist-3"}),
        ("train", {"step": "0", "fit": "none"}),
        ("deeper", {"norm": "off", "when": "last"}),
    ],
)
def test_experiments(new_page, server, topic, sound):
    experiments = Experiments(new_page(), f"{server.url}experiments?topic={topic}")
    statuses = watched(experiments.page)

    @on_one_page
    @given(damaged(sound, strokes=STROKES))
    def run(fields):
        assert_opens(experiments.page, fields, statuses)

    run()


@pytest.mark.parametrize("tab", swept_but(links.PROBLEMS, "convolution"))
def test_playground(new_page, server, tab):
    play = Playground(new_page(), f"{server.url}playground")
    statuses = watched(play.page)

    @settings(on_one_page, max_examples=settings.default.max_examples // 4)
    @given(damaged({"cell": "0,0,1", "from": "conv1,2"}), altered(links.PROBLEMS[tab]))
    def run(fields, state):
        assert_opens(play.page, fields | {"tab": tab, "state": packed(state)}, statuses)

    run()
