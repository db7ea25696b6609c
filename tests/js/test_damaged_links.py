"""Each field of each page's link, damaged in every way in turn.

Reading never throws. What it keeps is sound: written as a link again, it reads back the same, with
no damage. `tests/browser/test_any_link.py` shows a few such links on the pages.
"""

from urllib.parse import parse_qsl, urlencode

import pytest

from convscope import limits
from convscope.pictures.strokes import PAD
from tests.js.node import in_node
from tests.support.links import EVERY_FIELD, PIECES, PROBLEMS, STROKES, WEIGHTS, packed

ODD_VALUES = [None, True, 0, -1, 0.5, 7, 129, 10**6, 1e308, "", "same", "__proto__", [], {}, [[]]]
VIEW = {
    name: text
    for name, text in parse_qsl(EVERY_FIELD.partition("#")[2])
    if name not in ("fit", "strokes", "v")
}
STEPS = [[3, 0.01, [0] * 32 * 32]]
LIMITS = {
    "strokes": limits.STROKES,
    "points": limits.POINTS,
    "coordinate": limits.COORDINATE,
    "width": PAD,
    "edits": limits.EDITS,
    "value": limits.TENSOR_VALUE,
}

# Each of these defines `read`, from a fragment to a state and its damage, and `write`.
EXPLORE = """
const { fieldsOf, writeLink } = await import("./state/fragment.ts");
const { readState, writeState } = await import("./state/fields.ts");
const { inputFields, readInput } = await import("./components/input/link.ts");
const { site } = await import("./engine/site.ts");
const { tableOf } = await import("./pages/explore/fields.ts");
const { Folds } = await import("./pages/explore/folds.ts");
const { Wiring } = await import("./pages/explore/wiring.ts");
const { graph, limits } = given;
site.networks = { lenet: { "": {} } }; // Only a network that runs in the page can take steps.
const wiring = new Wiring(graph);
const table = tableOf("lenet", wiring, new Folds(wiring), limits);
const usual = { fit: "ink", samples: [{ id: "mnist-0" }, { id: "mnist-1" }], limits };
async function read(fragment) {
  const fields = fieldsOf(fragment);
  const input = await readInput(fields, usual);
  return [{ ...input, state: await readState(table, fields) }, fields.faults.damaged];
}
const write = async ({ fit, sample, strokes, state }) => writeLink({
  ...(await inputFields({ picture: sample && { sample: sample.id }, strokes }, fit)),
  ...(await writeState(table, state)),
});
"""
TRAIN = """
const { fieldsOf, writeLink } = await import("./state/fragment.ts");
const { checked } = await import("./engine/training/settings.ts");
const { TABLE } = await import("./pages/train/fields.ts");
async function read(fragment) {
  const fields = fieldsOf(fragment);
  return [checked(await TABLE.settings.read(fields)), fields.faults.damaged];
}
const write = async (settings) => writeLink(await TABLE.settings.write(settings));
"""
# The other tabs check their problems in modules that need a page.
PLAYGROUND = """
const { readState } = await import("./state/fields.ts");
const { fieldsOf } = await import("./state/fragment.ts");
const { fragmentOf: write, tableOf } = await import("./state/playground-link.ts");
const { checkStack } = await import("./engine/stack/layers.ts");
const { EXAMPLES } = await import("./pages/playground/examples/architecture.ts");
const table = tableOf({ architecture: { examples: EXAMPLES, check: checkStack } });
async function read(fragment) {
  const fields = fieldsOf(fragment);
  return [await readState(table, fields), fields.faults.damaged];
}
"""
EACH_LINK = """
const finite = (key, value) => {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${key} is ${value}`);
  return value;
};
const outcomes = [];
for (const link of given.links) {
  const [state, damaged] = await read(link);
  JSON.stringify(state, finite);
  const written = await write(state);
  const [again, damagedAgain] = await read(written);
  outcomes.push([damaged, written, damagedAgain, await write(again)]);
}
console.log(JSON.stringify(outcomes));
"""


def with_one_change(data):
    """JSON data, with each of its values in turn replaced, removed or repeated."""
    yield from [*ODD_VALUES, [data, data]]
    if isinstance(data, dict):
        for key, value in data.items():
            yield {other: data[other] for other in data if other != key}
            yield from (data | {key: changed} for changed in with_one_change(value))
    elif isinstance(data, list):
        for at, value in enumerate(data[:4]):  # The later numbers of a row are like these.
            yield data[:at] + data[at + 1 :]
            yield from ([*data[:at], one, *data[at + 1 :]] for one in with_one_change(value))


def with_one_piece(text):
    """Text, with each piece in its place, at either end and over its middle; and cut short."""
    half = len(text) // 2
    yield text[:half]
    for piece in PIECES:
        yield from (piece, piece + text, text + piece, text[:half] + piece + text[half + 1 :])


def assert_keeps_what_is_sound(page, plain, data, **given):
    sound = plain | {name: packed(value) for name, value in data.items()}
    changes = [(name, one) for name, text in sound.items() for one in with_one_piece(text)]
    changes += [(name, packed(one)) for name in data for one in with_one_change(data[name])]
    spoilt = [sound | {name: text} for name, text in changes]
    links = [urlencode(fields | {"v": 1}) for fields in (sound, *spoilt)]
    (damaged, written, *_), *rest = in_node(page + EACH_LINK, given | {"links": links})
    assert damaged == []
    assert dict(parse_qsl(written)).items() >= plain.items()
    named = set()
    for change, (damaged, written, *again) in zip(changes, rest, strict=True):
        assert again == [[], written], change
        named |= set(damaged) & {change[0]}
    assert named == sound.keys()


@pytest.mark.parametrize(
    ("plain", "data"),
    [
        (VIEW | {"weight": "7", "focus": "pool1", "tour": "relu"}, {}),
        ({"fit": "none"}, {"strokes": STROKES}),
        ({"off": "conv2,3", "sample": "mnist-1"}, {"weights": WEIGHTS}),
        (
            {"label": "3", "fool": "2", "nudge": "9", "rate": "0.01", "shows": "values"},
            {"steps": STEPS},
        ),
    ],
    ids=["view", "drawing", "edits", "backwards"],
)
def test_explore(lenet, plain, data):
    assert_keeps_what_is_sound(EXPLORE, plain, data, graph=lenet.get().json(), limits=LIMITS)


def test_train():
    plain = {"network": "lenet", "optimiser": "sgd", "rate": "0.1", "seed": "3", "augment": "0"}
    layers = PROBLEMS["architecture"]["layers"]
    assert_keeps_what_is_sound(TRAIN, plain, {"layers": layers})


def test_playground():
    plain = {"tab": "architecture", "cell": "0,0,1", "from": "conv1,2", "hide": "1"}
    assert_keeps_what_is_sound(PLAYGROUND, plain, {"state": PROBLEMS["architecture"]})
