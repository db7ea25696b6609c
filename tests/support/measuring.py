"""What a page gets wrong: in its layout, for a screen reader, and in translation."""

import os
import re
from pathlib import Path

import pytest

from benchmarks.harness import ROOT

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
# Describing what passes would take axe as long again.
VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
  ({ id, nodes }) => [id, nodes.slice(0, 3).map((node) => node.html + node.failureSummary)])"""
BOXES = """(all) => all.map((each) => each.getBoundingClientRect()).filter((box) => box.width)
  .map(({ left, top, right, bottom }) => [left, top, right, bottom])"""
TEXTS = """() => {
  const texts = [document.title];
  for (const element of document.querySelectorAll("body *")) {
    if (!element.translate || element.matches("noscript, layer-view")) continue;
    texts.push(...["title", "aria-label", "alt"].map((name) => element.getAttribute(name) ?? ""));
    texts.push(...[...element.childNodes].filter((node) => node.nodeType === 3).map((n) => n.data));
  }
  return texts;
}"""
# Names, and words that a Chinese course leaves as they are.
KEPT = re.compile(
    r"convscope pull [a-z0-9-]+|model\.eval\(\)|Kaiming|tanh|"
    r"convscope|MNIST|API|Grad-CAM|logit|[Ss]oftmax|ReLU|Adam|PyTorch|ImageNet|Gabor|dropout|"
    r"(Le|Alex|GoogLe|Res)Net|VGG|Transformer|Hubel|Wiesel|LeCun|JavaScript|PNG|JSON|NPZ|curl|"
    r"Python|lenet(-global)?|mlp|resnet-mini|(conv|relu|pool|fc)\d|input|flatten|\de−?\d|3D|"
    r"layer\d\.\d\.add1|\bfc\b|Chrome|Edge|Firefox|Safari|"
    r"NaN|Shift|Enter|Esc|Tab|Page (Up|Down)|Home|End|"
    r"DenseNet|MobileNetV2|Inception-v3|ViT-(Tiny|B)|torchvision|Russakovsky.*_V1|iframe|HTML|Quarto|CONVSCOPE_FRAME_ORIGINS|WebGL2|"
    r"CC BY-SA|CNN|CSV|LaTeX|MATLAB|Markdown|NumPy|Sobel|Yann|Corinna Cortes|Christopher Burges|"
    r"Fashion-|Han Xiao|Kashif Rasul|Roland Vollgraf|Zalando Research|MIT|"
    r"Leaky|Tanh|Sigmoid|Xavier|\bHe\b|"
    r"block\d|\.(add\d|downsample)|bn\d|avgpool|(?<![a-z])(exp|ln|max|full|global|same)(?![a-z])"
)


def _measure(page, call):
    return page.evaluate(f"() => {{ {SCRIPT}; return {call} }}")


def overlaps(page):
    return _measure(page, "overlaps()")


def scrolling(page, axes=("Width", "Height")):
    return _measure(page, f"scrolling({list(axes)})")


def cell_sizes(page):
    return _measure(page, "cellSizes()")


def shrunken(page, before):
    """The cells that are smaller than in these `cell_sizes`, or are not among them."""
    return {
        key: (before.get(key), size)
        for key, size in cell_sizes(page).items()
        if key not in before or size < before[key]
    }


def assert_nothing_overlaps_or_sticks_out(page):
    parts = "layer-view :is(canvas, .name, .shape, .legend)"
    parts += ", #pad, .verdict, .tools, .controls, #inspector"
    boxes = page.locator(parts).evaluate_all(BOXES)
    width = page.viewport_size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for i, (left, top, right, bottom) in enumerate(boxes):
        assert 0 <= left < right <= width
        for other in boxes[:i]:
            assert min(right - other[0], other[2] - left, bottom - other[1], other[3] - top) < 1.5


def violations(page):
    """Of the rules of accessibility."""
    if not AXE.exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("axe-core is not installed; run npm ci")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    return page.evaluate(VIOLATIONS)


def untranslated(page):
    """The English that is left on a page in Chinese."""
    assert page.get_attribute("html", "lang") == "zh-Hans"
    return [text for text in page.evaluate(TEXTS) if re.search("[a-zA-Z]{2}", KEPT.sub("", text))]


def assert_fits_and_is_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.locator(".masthead nav").evaluate("(nav) => nav.scrollWidth <= nav.clientWidth")
    assert violations(page) == []
