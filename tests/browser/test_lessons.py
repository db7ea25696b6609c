"""A lesson's figures are live, its links open what they promise, and its question is checked."""

import re
from itertools import zip_longest

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from convscope.web.pages.contents import LESSONS
from tests.support.drivers.figures import pixels
from tests.support.drivers.navigation import visit
from tests.support.drivers.pen import write
from tests.support.sweeps import swept_but
from tests.support.waiting import settle

PAINTED = """(all) => all.map((one) => one.innerText
  + [...one.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()))"""


def unit(model, layer, *indices, level="Unit"):
    return {
        "#model option:checked": model,
        "#inspector-name": f"^{re.escape(layer)}$",
        "#inspector .choices label:has(:checked)": level,
        "#panel[aria-busy=false]": r"\w",
    } | {f"#axis-{axis}": index for axis, index in enumerate(indices)}


def problem(tab, example):
    return {
        "#topic :checked": tab,
        "#example :checked": f"^{example}$",
        "#tab-panel:not([aria-busy=true])": r"\d",
    }


def topic(name, more):
    return {".topics [aria-current]": name} | more


def classic(title, last_run):
    return {"#open-ready": title, "#runs li:first-child": last_run}


# For each link, by selector: a pattern for an element's text, or the number in a field.
VIEWS = {
    "dense": [
        unit("Dense", "fc1", 0, level="Weights") | {"#panel": "1×32×32"},
        problem("Architecture", "Dense on a photo") | {"#scene": "150,52"},
    ],
    "convolution": [problem("Convolution", "Vertical edge"), unit("LeNet", "conv1", 3, 11, 20)],
    "sharing": [
        problem("As a matrix", "A 3×3 picture"),
        topic("Move it", {"#dx": 4, "[data-model=lenet] tbody tr:last-child .exact": "^0%"}),
    ],
    "stride": [problem("Convolution", "Stride")],
    "pooling": [
        problem("Pooling", "Strongest or blurred"),
        topic("Move it", {"#dx": 1, "[data-model=lenet] tbody": r"relu1[\s\S]*pool1"}),
    ],
    "fields": [
        unit("LeNet", "pool2", 9, 2, 2) | {"#panel": "rows 8–23"},
        topic("Go deeper", {"#loss .key": "Shallow, wide"}),
    ],
    "pipeline": [
        {"#model option:checked": "LeNet", ".toolbar label:has([name=view]:checked)": "3D"},
        problem("Architecture", "VGG-16") | {"#scene": "512×7×7"},
    ],
    "scribble": [unit("LeNet", "softmax", 4) | {"#prediction": "4", "#confidence": r"99\.9%"}],
    "loss": [unit("LeNet", "fc3", 8) | {"#panel": "target"}, classic("Too low, too high", r"0\.1")],
    "backpropagation": [
        problem("Gradients", "The flipped kernel"),
        unit("LeNet", "pool1", 3, 6, 6) | {"#panel": "flipped"},
        problem("Transposed", "Stamps"),
    ],
    "adversarial": [{"#prediction": "8", ".fool .note": "now reads 8"}],
    "overfitting": [
        classic("Augmentation", "Augmentation"),
        classic("Dense or convolutional", "LeNet"),
    ],
    "dropout": [classic("Dropout", "With dropout") | {".dropped-units": "no dropout"}],
    "initialisation": [classic("Vanishing gradients", "He init") | {".by-layer :checked": "small"}],
    "batchnorm": [classic("Batch norm", "With batch norm") | {".by-layer :checked": "Without"}],
    "skips": [classic("Skip connections", "Eight residual") | {".by-layer :checked": "One plain"}],
    "features": [
        topic("Watch it learn", {"#step": "^Step 0:", "#confidence": r"^1\d\.\d%"}),
        unit("ResNet-18", "conv1", level="Layer") | {"layer-view.large .name": "conv1"},
        unit("ResNet-18", "layer3.1.conv2", 169, level="Filter"),
    ],
    "transfer": [{"label:has([name=data]:checked)": "My photos", "#photo-status": "two bursts"}],
    "history": [
        problem("Architecture", "AlexNet"),
        unit("residual", "block1.add1", 15, 6, 8),
        topic(
            "Go deeper", {"label:has([name=norm]:checked)": "Without", "#loss .key": "Deep, plain"}
        ),
    ],
}

CONCLUSIONS = {
    "dropout": "overfits less",
    "initialisation": "until it vanishes",
    "batchnorm": "learns sooner",
    "skips": "Skips carry the gradient",
}

# Worked out by hand: a wrong answer, and the right one.
ANSWERS = {
    "dense": ("20000", "60000"),
    "convolution": ("3", "7"),
    "sharing": ("216", "224"),
    "stride": ("15", "16"),
    "pooling": ("100", "400"),
    "fields": ("15", "11"),
    "pipeline": ("conv2", "fc1"),
    "scribble": ("almost 0", "exactly the same"),
    "loss": ("0.2", "\N{MINUS SIGN}0.8"),
    "backpropagation": ("9", "36"),
    "adversarial": ("1", "10"),
    "overfitting": ("for longer", "More examples"),
    "dropout": ("6", "8"),
    "initialisation": ("20", "1024"),
    "batchnorm": ("11", "8"),
    "skips": ("It overfits", "harder to optimise"),
    "features": ("copied them", "lowered the loss"),
    "transfer": ("3840", "3843"),
    "history": ("transformer", "small convolutional"),
}


@pytest.mark.parametrize("lesson", swept_but(LESSONS, "convolution", "sharing", "pipeline"))
def test_on_a_phone_every_link_lands_on_its_view(new_page, server, photo_weights, pulled, lesson):
    if lesson == "transfer":
        pulled("mobilenet")
    page = new_page(390, 844, has_touch=True, is_mobile=True, reduced_motion="reduce")
    page.goto(f"{server.url}learn?lesson={lesson}")
    links = page.locator(".views a").evaluate_all("(all) => all.map((one) => one.href)")
    for link, view in zip(links, VIEWS[lesson], strict=True):
        visit(page, link)
        assert_opens(page, view)
        subjects = page.locator(
            "layer-view.large, #inspector, #space, #scene, .topic > .figure, #learning, #photos,"
            " .fool"
        )
        box = subjects.locator("visible=true").first.bounding_box()
        pads = [pad.bounding_box() for pad in page.locator(".input-panel:visible").all()]
        pads = [pad for pad in pads if pad["y"] < box["y"] + box["height"]]
        covered = max([0, *(pad["y"] + pad["height"] for pad in pads)])
        assert covered - 1 <= box["y"] <= 844 - min(250, box["height"]), link


def assert_opens(page, view):
    for selector, wanted in view.items():
        shown = expect(page.locator(selector))
        if isinstance(wanted, int):
            shown.to_have_value(str(wanted), timeout=60_000)
        else:
            shown.to_have_text(re.compile(wanted), timeout=60_000)
    expect(page.locator(".notice:visible")).to_have_count(0)


@pytest.fixture
def without_photos(monkeypatch, tmp_path):
    """A server for which no photo model is pulled."""
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with serving() as server:
        yield server


def answer(page, text):
    if page.locator("#answer").count():
        page.fill("#answer", text)
    else:
        page.get_by_role("radio", name=text).check()
    page.get_by_role("button", name="Check").click()
    return page.locator(".verdicts").inner_text()


@pytest.mark.parametrize(("lesson", "later"), list(zip_longest(LESSONS, list(LESSONS)[1:])))
def test_the_figures_follow_the_pad_and_the_question_is_checked(new_page, request, lesson, later):
    server = request.getfixturevalue("without_photos" if lesson == "adversarial" else "server")
    page = new_page()
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{server.url}learn?lesson={lesson}")
    expect(page.get_by_test_id("prediction")).to_have_text("7")
    settle(page)
    if lesson == "batchnorm":  # Untrained, it gives every drawing the same answer.
        page.click("#start")
        expect(page.locator(".finding")).not_to_be_empty(timeout=120_000)
        settle(page)
    if lesson == "transfer":
        request.getfixturevalue("pulled")("mobilenet")
        page.click("#train-both")
        expect(page.locator(".finding")).to_contain_text("learning reads 12", timeout=120_000)
        settle(page)
    figures = page.get_by_test_id("figure")
    before = figures.evaluate_all(PAINTED)
    write(page, "3")
    settle(page)
    assert figures.evaluate_all(PAINTED) != before
    expect(page.locator("[role=alert]:visible, .live-box:empty")).to_have_count(0)

    for slider in page.get_by_role("slider").all():
        for key in ("Home", "ArrowRight", "End"):
            slider.press(key)
            settle(page)
            assert not re.findall(r"\d\.\d{8,}|NaN|undefined", page.inner_text("main"))

    wrong, right = ANSWERS[lesson]
    assert answer(page, wrong).startswith("Not quite.")
    assert answer(page, right).startswith("Right.")
    if later:
        expect(page.locator("[rel=next]")).to_have_attribute("href", re.compile(f"lesson={later}"))
    else:
        expect(page.locator("#scarcity .run")).to_have_count(6)


@pytest.mark.parametrize("lesson", swept_but(LESSONS, "convolution", "backpropagation"))
def test_a_lesson_opens_on_its_title_its_sentence_and_its_figure(new_page, server, lesson):
    page = new_page(390, 664, has_touch=True, reduced_motion="reduce")
    visit(page, f"{server.url}learn?lesson={lesson}")
    for selector in ("h1", ".lede", "#pad"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    expect(page.locator(".live-box").first).to_be_in_viewport(ratio=0.6)
    expect(page.locator("#lessons")).to_be_hidden()
    page.get_by_role("button", name=f"of {len(LESSONS)}").click()
    expect(page.locator("#lessons a:visible")).to_have_text(list(LESSONS.values()))


@pytest.mark.exported
def test_a_photo_is_nudged_towards_a_class_that_is_searched_for(new_page, site, pulled):
    pulled("mobilenet")
    page = new_page()
    visit(page, f"{site.url}learn?lesson=adversarial")
    answers = page.locator(".fooling .answer b")
    expect(answers).to_have_text(["Egyptian cat", re.compile(r"\w"), "toaster"], timeout=60_000)
    page.get_by_label("Largest change").fill("6")
    page.get_by_label("Search for the target class").fill("banan")
    page.keyboard.press("Enter")
    expect(answers.last).to_have_text("banana", timeout=60_000)
    before, _nudge, after = map(pixels, page.locator(".fooling .map-view").all())
    assert abs(after.astype(int) - before).max() == 6
    expect(page.locator(".finding")).to_contain_text("more than 6 of 255")


def test_a_link_to_the_list_of_lessons_opens_it(new_page, server):
    (page := new_page()).goto(f"{server.url}learn#lessons")
    expect(page.locator("#lessons [aria-current]")).to_be_in_viewport(ratio=1)


def test_a_number_is_read_as_people_type_it(new_page, server):
    page = new_page()
    page.goto(f"{server.url}learn?lesson=dense")
    full_width = "".join(chr(ord(letter) + 0xFEE0) for letter in "60,000")
    for text in (" 60,000 ", "60 000", "60\u202f000", "60.000", "60000.0", "60000.", full_width):
        assert answer(page, text).startswith("Right."), text
    for text in ("", "lots", "6e4x", "60,00,0"):
        assert answer(page, text) == "Type one whole number.", text


def test_resnet18s_filters_stand_beside_the_cells(new_page, server, photo_weights):
    page = new_page()
    page.goto(f"{server.url}learn?lesson=features")
    for mosaic in ("#cells", "#learned"):
        expect(page.locator(f"{mosaic} canvas")).to_have_count(64, timeout=60_000)


@pytest.mark.parametrize("lesson", swept_but(CONCLUSIONS, "batchnorm"))
def test_a_lesson_trains_its_runs_and_repeats_them_with_another_seed(new_page, server, lesson):
    page = new_page(reduced_motion="reduce")
    visit(page, f"{server.url}learn?lesson={lesson}")
    finding, said = page.locator(".finding"), []
    for button in ("Start", "Try another seed"):
        page.get_by_role("button", name=button).click()
        expect(finding).to_be_empty()
        expect(finding).to_contain_text(CONCLUSIONS[lesson], timeout=120_000)
        said.append(finding.inner_text())
    assert said[0] != said[1]
    assert not re.findall("NaN|Infinity", page.inner_html(".live-box"))
