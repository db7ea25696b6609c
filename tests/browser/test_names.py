"""Names that look like markup or commands stay text, on the page and in what is copied from it."""

import shutil
from collections import OrderedDict

import pytest
import torch
from playwright.sync_api import expect
from torch import nn

import convscope
from convscope import paths, settings
from convscope.web.app import create_app
from convscope.zoo.library import from_settings
from tests.browser.test_exports import assert_copied_code_saves_the_same
from tests.support.drivers.explore import Explore
from tests.support.drivers.navigation import share_more
from tests.support.hosting import running

ODD = "<b id=odd>'\"$(touch made)`touch made`%(name)s&amp;#?\\"
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")


def assert_stayed_text(explore, folder):
    share_more(explore.page)
    for what in explore.page.locator("#what option").all_inner_texts()[:2]:
        assert_copied_code_saves_the_same(explore, what, "JSON", folder)
    expect(explore.page.locator("#odd")).to_have_count(0)
    assert not (folder / "made").exists()


@needs_curl
def test_module_and_class_names(new_page, tmp_path):
    torch.manual_seed(0)
    inner = OrderedDict({ODD: nn.Conv2d(1, 2, 3), "</script>": nn.ReLU()})
    module = nn.Sequential(OrderedDict({ODD: nn.Sequential(inner), "flat": nn.Flatten()}))
    module.add_module("a b", nn.Linear(72, 2))
    classes = [ODD, "</script><b id=odd>"]
    with convscope.show(module, torch.rand(1, 1, 8, 8), classes=classes, block=False) as viewer:
        explore = Explore(new_page(), viewer.url)
        assert explore.page.locator("#bars .name").all_inner_texts() == classes
        expect(explore.page.locator("main")).to_contain_text(ODD)
        explore.go(layer="softmax", unit=0)
        expect(explore.panel).to_contain_text(ODD)
        assert_stayed_text(explore, tmp_path)
        explore.page.goto(f"{viewer.url}experiments?topic=why&model=custom")
        expect(explore.page.locator(".topic")).to_contain_text(ODD)
        explore.settle()
        expect(explore.page.locator("#odd")).to_have_count(0)


@needs_curl
def test_folder_and_file_names_and_a_links_fields(new_page, tmp_path):
    shutil.copytree(paths.MODELS / "mlp", tmp_path / "models" / ODD)
    with running(create_app(from_settings(settings.load(models=tmp_path / "models")))) as url:
        explore = Explore(new_page(), url)
        expect(explore.page.locator("#model")).to_contain_text(ODD)
        explore.upload(b"no picture", f"{ODD}.png")
        expect(explore.notice).to_contain_text(f"{ODD}.png was not opened")
        explore.go(layer="fc1", unit=0, **{ODD: ODD})
        expect(explore.notice).to_contain_text(ODD)
        assert_stayed_text(explore, tmp_path)
