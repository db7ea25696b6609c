"""Links that are damaged at random: each page opens what it can, with no fault and no NaN."""

import re
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.browser.playground.test_addresses import VERSION_1 as DOCUMENTS
from tests.browser.test_links import VERSION_1
from tests.fuzz.spoiling import altered, spliced
from tests.support.drivers.experiments import Experiments
from tests.support.drivers.playground import Playground
from tests.support.links import packed
from tests.support.waiting import settle

on_one_page = settings(
    max_examples=settings.default.max_examples // 4, suppress_health_check=list(HealthCheck)
)
PIECES = st.sampled_from(["", *",-.%&= 09", "1e308", "NaN", "0x1", "Infinity", "constructor", "\0"])
STROKES = altered([[20, 0, 700, 600, 1400, 0, -900, 1700], [30, 1, 700, 600]]).map(packed)
WEIGHTS = altered([["conv1", 1, [0.5] * 25]]).map(packed)


def damaged(sound, **packed_fields):
    """Up to three of the sound fields are damaged, and the packed ones may be."""

    @st.composite
    def fields(draw):
        chosen = draw(st.lists(st.sampled_from(sorted(sound)), max_size=3))
        spoilt = {name: draw(PIECES | spliced(sound[name], PIECES)) for name in chosen}
        return sound | draw(st.fixed_dictionaries({}, optional=packed_fields)) | spoilt

    return fields()


def follow(page, fields):
    page.evaluate("(hash) => { location.hash = hash }", urlencode(fields | {"v": 1}))
    settle(page)


def assert_sound(page, statuses):
    text = page.inner_text("main").replace(page.inner_text("#notice"), "")
    assert not re.search("NaN|undefined|Infinity|\\[object", text)
    assert not re.search("went wrong|not answering", page.inner_text("body"))
    assert max(statuses, default=200) < 500


def watched(page):
    statuses = []
    page.on("response", lambda reply: statuses.append(reply.status))
    return statuses


def test_explore(explore):
    sound = dict(parse_qsl(VERSION_1.partition("#")[2])) | {"off": "conv2,3", "view": "flat"}
    statuses = watched(explore.page)

    @settings(on_one_page, max_examples=settings.default.max_examples)
    @given(damaged(sound, strokes=STROKES, weights=WEIGHTS, view=st.sampled_from(["3d", "layer"])))
    def run(fields):
        follow(explore.page, fields)
        expect(explore.page.locator("main.stale")).to_have_count(0)
        assert_sound(explore.page, statuses)

    run()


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
        follow(experiments.page, fields)
        expect(experiments.page.locator("main.stale")).to_have_count(0)
        assert_sound(experiments.page, statuses)

    run()


@pytest.mark.parametrize(("tab", "doc"), [pytest.param(*row[:2], id=row[0]) for row in DOCUMENTS])
def test_playground(new_page, server, tab, doc):
    play = Playground(new_page(), f"{server.url}playground")
    statuses = watched(play.page)

    @on_one_page
    @given(damaged({"cell": "0,0,1", "from": "conv1,2"}), altered(doc))
    def run(fields, state):
        follow(play.page, fields | {"tab": tab, "state": packed(state)})
        assert_sound(play.page, statuses)

    run()
