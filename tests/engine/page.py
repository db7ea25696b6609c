"""Asks the page's engine, in Node, and compares its answers with others."""

import base64

import numpy as np

from convscope.web.pages.networks import digits_file, network_file
from tests.js.node import in_node

START = """
const net = await import("./engine/network/network.ts");
const { backward, forward } = await import("./engine/network/pass.ts");
const { NeedsServer } = await import("./common/errors.ts");
const { readDigits } = await import("./engine/digits.ts");
const inputs = await import("./engine/pictures/input.ts");
const bytes = (text) => new Uint8Array(Buffer.from(text, "base64")).buffer;
const network = net.readNetwork(bytes(given.file));
const digits = given.digits && readDigits(bytes(given.digits));
const remote = { fitted: () => Promise.reject(new NeedsServer()) };
const page = (await import("./engine/page.ts")).pageEngine(bytes(given.file), remote);
const tensor = (nested) => ({
  shape: network.layers[0].shape, values: Float32Array.from(nested.flat(2)), placement: [],
});
const finish = (job) => {
  for (let state = job.next(); ; state = job.next()) if (state.done) return state.value;
};
const plain = (_key, value) =>
  value instanceof Map ? Object.fromEntries(value) : ArrayBuffer.isView(value) ? [...value] : value;
"""


def ask(model, function, cases, with_digits=False, step=None):
    """What the JavaScript `function` gives for each case, or the sentence of its refusal."""
    files = {"file": network_file(model, step)} | ({"digits": digits_file()} if with_digits else {})
    given = {name: base64.b64encode(file.content).decode() for name, file in files.items()}
    program = f"""{START}
    const answers = [];
    for (const each of given.cases)
      answers.push(await (async () => ({function})(each))().catch((error) => error.message));
    console.log(JSON.stringify(answers, plain));"""
    return in_node(program, given | {"cases": cases})


def assert_near(found, expected, share=1e-4, name=""):
    """To a share of the largest expected value."""
    room = share * np.abs(expected).max() + 1e-12
    np.testing.assert_allclose(np.ravel(found), np.ravel(expected), 0, room, err_msg=name)


def assert_alike(found, expected, room, path="reply"):
    """Of JSON: the same fields, lengths and text, and numbers within `room`."""
    if isinstance(expected, dict):
        assert isinstance(found, dict), (path, found)
        assert found.keys() == expected.keys(), path
        for key, value in expected.items():
            assert_alike(found[key], value, room, f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), path
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_alike(*pair, room, f"{path}[{index}]")
    elif isinstance(expected, float) and found is not None:
        assert abs(found - expected) <= room * max(1, abs(expected)), (path, found, expected)
    else:
        assert found == expected, (path, found, expected)


def fitted_in_page(model, pictures):
    """Each of Pillow's pictures as a camera's frame: its `values` and `placement`."""
    cases = [
        [base64.b64encode(one.convert("RGBA").tobytes()).decode(), *one.size] for one in pictures
    ]
    fitting = """([text, width, height]) =>
      inputs.fromFrame(network, { data: new Uint8Array(bytes(text)), width, height })"""
    return ask(model, fitting, cases)
