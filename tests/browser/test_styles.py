"""Components on their own, with the pages' styles."""

from tests.support.bundling import with_modules

OVERPRINTED = """async (limits) => {
  const { legend, mount, signedScale, unsignedScale } = modules;
  const overprints = (scale, limit, range) => {
    const element = document.body.appendChild(document.createElement("div"));
    mount(element, () => legend({ scale, limit, range }));
    const [low, high] = [...element.querySelectorAll(".low, .high")].map((end) => {
      // Its own width then holds the signs that the style sheet adds.
      Object.assign(end.style, { width: "max-content", contain: "none" });
      return end.getBoundingClientRect();
    });
    return low.right > high.left;
  };
  return limits.filter((one) =>
    [signedScale(), unsignedScale()].some((scale) =>
      overprints(scale, one) || overprints(scale, one, [scale.signed ? -2 * one : 0, 2 * one])));
}"""


def test_a_legends_ends_keep_apart_at_any_size_of_number(new_page, server):
    page = new_page()
    page.goto(server.url)
    with_modules(page, "components/legend.ts", "components/view.ts", "common/palette.ts")
    assert page.evaluate(OVERPRINTED, [8.8 * 10.0**power for power in range(-30, 31)]) == []
