"""The menu of models, and the offer of a photo model."""

import shutil

from playwright.sync_api import expect

from convscope import paths, settings
from convscope.web.app import create_app
from convscope.zoo.imagenet import PhotoModel
from convscope.zoo.library import from_settings
from tests.support.drivers.explore import Explore
from tests.support.handwriting import PATHS, SCENES, photo, saved
from tests.support.hosting import running
from tests.support.measuring import assert_nothing_overlaps_or_sticks_out

COFFEE = (paths.STATIC / "photos/coffee.jpg").read_bytes()
GROUPS = """(all) => all.map((one) => [one.label, [...one.children].map(({ text }) => text)])"""


def test_the_menu_groups_what_is_ready_and_says_how_to_get_the_rest(
    new_page, tmp_path, monkeypatch
):
    monkeypatch.setattr(PhotoModel, "is_pulled", lambda one: one.id == "vgg16")
    shutil.copytree(paths.MODELS / "lenet", tmp_path / "mine")
    with running(create_app(from_settings(settings.load(models=tmp_path)))) as url:
        explore = Explore(new_page(320, 568), f"{url}?model=lenet")
        page = explore.page
        groups = dict(page.locator("#model optgroup").evaluate_all(GROUPS))
        assert list(groups) == [
            "For digits",
            "For photos",
            "Your own",
            "For photos, not downloaded",
        ]
        assert [len(titles) for titles in groups.values()] == [3, 1, 1, 6]
        assert groups["For photos"] == ["VGG-16"]
        expect(page.locator("#model")).not_to_contain_text("convscope")

        name = page.locator(".model .button > span")
        expect(name).to_have_text("LeNet-5")
        assert name.evaluate("(one) => one.scrollWidth <= one.clientWidth")
        assert_nothing_overlaps_or_sticks_out(page)

        page.select_option("#model", "resnet50")
        expect(explore.notice).to_contain_text("convscope pull resnet50")
        expect(explore.notice).to_be_in_viewport()
        expect(page.locator("#model")).to_have_value("lenet")


def test_a_photo_on_a_digit_model_opens_in_a_photo_model(explore, client, photo_weights):
    page = explore.page
    for scene in ("hard shadow", "pencil on squared paper", "ruled note on a desk"):
        explore.upload(saved(photo(PATHS["4"], **SCENES[scene]), "JPEG"))
        explore.settle()
        expect(explore.notice).to_be_hidden()
    explore.upload(COFFEE)
    with page.expect_event("load"):
        explore.press("Open it in ResNet-18")
    answer = client.post("/api/v1/models/resnet18/predict", content=COFFEE).json()
    expect(explore.prediction).to_have_text(answer["label"])
    explore.upload(COFFEE)
    explore.settle()
    expect(explore.notice).to_be_hidden()


def test_without_a_photo_model_a_photo_says_how_to_get_one(new_page, monkeypatch):
    monkeypatch.setattr(PhotoModel, "is_pulled", lambda _one: False)
    with running(create_app()) as url:
        explore = Explore(new_page(), url)
        explore.upload(COFFEE)
        expect(explore.notice).to_contain_text("convscope pull resnet18")
        expect(explore.notice.locator(".offer")).to_have_count(0)
