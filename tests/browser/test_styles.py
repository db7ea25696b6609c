"""Making the style sheets smaller changes no rule, as the browser reads them."""

import re

from benchmarks.harness import ROOT
from convscope.web.pages.assets import shipped

RULES = """(text) => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return [...sheet.cssRules].map((rule) => rule.cssText.replace(/\\s+/g, " "));
}"""


def as_written(path):
    text = path.read_text("utf-8")
    return re.sub(r'@import "(.+?)";', lambda found: as_written(path.parent / found[1]), text)


def test_served_sheets_hold_the_rules_that_were_written(new_page):
    page = new_page()
    sheets = sorted((ROOT / "static").rglob("*.css"))
    assert sheets
    for path in sheets:
        served = shipped().files[path.relative_to(ROOT / "static").as_posix()].decode()
        rules = page.evaluate(RULES, as_written(path))
        assert rules
        assert page.evaluate(RULES, served) == rules, path
