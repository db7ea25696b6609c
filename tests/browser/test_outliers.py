"""One dead filter leaves the other maps of its layer as they were."""

import numpy as np
from playwright.sync_api import expect

from convscope.web.app import create_app
from convscope.zoo.library import Library
from tests.support.dead_filter import with_dead_filter
from tests.support.drivers.explore import Explore, colours
from tests.support.hosting import running


def test_live_maps_keep_their_colours_and_the_legends_say_what_is_beyond(new_page, truth):
    live = truth["conv1"][1:]
    with running(create_app(Library([with_dead_filter()]))) as url:
        explore = Explore(new_page(), f"{url}#sample=mnist-0&v=1")
        limit = explore.limit("conv1")
        assert np.abs(live).max() <= limit < 2 * np.abs(live).max()
        np.testing.assert_allclose(explore.cells("conv1")[1:], colours(live, limit), atol=4)
        expect(explore.page.locator("[data-layer=conv1] .values.under:not(.over)")).to_have_count(1)
        expect(explore.page.locator("[data-layer=conv2] :is(.under, .over)")).to_have_count(0)

        for index, beyond in ((1, 0), (0, 1)):
            explore.go(layer="conv1", unit=f"{index},0,0", show="filter")
            assert float(explore.panel.locator(".legend .high").last.text_content()) < 2 * limit
            expect(explore.panel.locator(".legend.under")).to_have_count(beyond)
