"""Components on their own, with the pages' styles."""

from tests.support.bundling import with_modules

OVERPRINTED = """async (limits) => {
  const { legend, mount, signedScale, unsignedScale } = modules;
  const overprints = (scale, limit) => {
    const element = document.body.appendChild(document.createElement("div"));
    mount(element, () => legend({ scale, limit }));
    const [low, high] = [...element.querySelectorAll(".low, .high")].map((end) => {
      const text = new Range();
      text.selectNodeContents(end);
      return text.getBoundingClientRect();
    });
    return low.right > high.left;
  };
  return limits.filter((one) => overprints(signedScale(), one) || overprints(unsignedScale(), one));
}"""


def test_a_legends_ends_keep_apart_at_any_size_of_number(new_page, server):
    page = new_page()
    page.goto(server.url)
    with_modules(page, "components/legend.ts", "components/view.ts", "common/palette.ts")
    assert page.evaluate(OVERPRINTED, [8.8 * 10.0**power for power in range(-30, 31)]) == []
