"""The playground's arithmetic in the page, against the cases and the server."""

import json
import random

import numpy as np
import pytest
import torch
from torch.nn import functional

from convscope import ConvscopeError
from convscope.maths.text.matrix import parse
from tests.engine.page import assert_alike, assert_near
from tests.js.node import in_node
from tests.web.test_playground import CASES, assert_holds

SOLVE = """
const { slide, workingOf } = await import("./engine/playground/solve.ts");
const { tensor } = await import("./engine/playground/rules.ts");
const { shapeOf } = await import("./engine/playground/nested.ts");
const { architectureOf } = await import("./engine/stack/costs.ts");
const { plainMatrix } = await import("./engine/playground/text.ts");
const { Refusal } = await import("./common/errors.ts");
const solve = ({ route, request }) => {
  if (route === "parse") return plainMatrix(request.text) ?? { matrix: null };
  if (route === "architecture") return architectureOf(request.input, request.layers);
  // A tab holds nothing but what passes its rules.
  if (!tensor(shapeOf(request.input).length)(request.input)) throw new Refusal("Not a grid");
  return { ...slide(request), working: request.cell && workingOf(request, request.cell) };
};
console.log(JSON.stringify(given.map((each) => {
  try {
    return solve(each);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { detail: error.message, layer: error.layer };
  }
})));
"""
PLAIN = {
    *("spaces", "spreadsheet cells", "minus signs from a textbook", "Python list", "NumPy print"),
    *("MATLAB", "fractions", "PyTorch repr", "with a notebook's prompt"),
}


def test_the_cases():
    for case, found in zip(CASES, in_node(SOLVE, CASES), strict=True):
        if found == {"matrix": None}:
            assert case["name"] not in PLAIN, "Only unusual text is left to the server."
        elif "status" in case:
            assert "detail" in found, case["name"]
        else:
            assert_holds(found, case["expect"])


def random_problem(chance):
    def numbers(*shape):
        return np.random.default_rng(chance.randrange(2**32)).normal(size=shape).round(3).tolist()

    def size(*options):
        return chance.choice([chance.choice(options), chance.choices(options, k=2)])

    channels, extent, kernel = (
        chance.randint(1, 3),
        chance.choices(range(1, 9), k=2),
        chance.choices(range(1, 5), k=2),
    )
    sliding = {"stride": size(1, 1, 2, 3), "dilation": size(1, 1, 2)}
    sliding["padding"] = chance.choice([size(0, 1, 2), "same", "full"])
    flags = {"flip": chance.random() < 0.5, "relu": chance.random() < 0.5}
    pooling = {"size": chance.choice([size(1, 2, 3)] * 3 + ["global"]), "padding": size(0, 0, 1)}
    pooling |= {"stride": chance.choice([None, size(1, 2)]), "count_padding": flags["flip"]}
    maps, flat = {"input": numbers(channels, *extent)}, {"input": numbers(*extent)}
    filters = {"kernel": numbers(2, channels, *kernel), "bias": numbers(2), "with_partials": True}
    line = {"input": numbers(extent[0]), "kernel": numbers(kernel[0]), "padding": "full"}
    stack = [
        {"kind": "conv", "filters": 4, "kernel": kernel, **sliding},
        {"kind": "pool", **{key: pooling[key] for key in ("size", "stride", "padding")}},
        {"kind": "residual", "kernel": kernel, "skip": flags["flip"]},
        *({"kind": "batchnorm"}, {"kind": "relu"}, {"kind": "flatten"}),
        *({"kind": "linear", "units": 3}, {"kind": "batchnorm"}),
    ]
    layers = chance.choice([stack, chance.choices(stack, k=3)])
    return chance.choice(
        [
            ("convolve", maps | filters | sliding | flags | {"cell": [1, 0, 0]}),
            ("convolve", flat | sliding | {"kernel": numbers(*kernel), "as_matrix": True}),
            (
                "convolve",
                maps
                | sliding
                | {"kernel": numbers(*kernel), "per_channel": True, "cell": [channels - 1, 0, 0]},
            ),
            (
                "convolve",
                sliding
                | {"input": numbers(4, *extent), "kernel": numbers(2 * channels, 2, *kernel)}
                | {"groups": chance.choice([2, 2, 2, 3, 4]), "cell": [channels, 0, 0]},
            ),
            ("convolve", line | flags | {"cell": [extent[0] - 1]}),
            ("pool", flat | pooling | {"mode": "max", "cell": [0, 0]}),
            ("pool", maps | pooling | {"mode": "average", "cell": [0, 0, 0]}),
            ("architecture", {"input": [channels, *(3 * n for n in extent)], "layers": layers}),
        ]
    )


def test_random_problems_have_the_servers_answers_and_refusals(client):
    chance = random.Random(0)
    problems = [random_problem(chance) for _ in range(400)]
    answers = in_node(SOLVE, [{"route": route, "request": request} for route, request in problems])
    refused = 0
    for (route, request), found in zip(problems, answers, strict=True):
        expected = client.post(f"/api/v1/playground/{route}", json=request).json()
        if "detail" in expected:
            expected = {key: expected[key] for key in ("detail", "layer") if key in expected}
            refused += 1
        assert_alike(found, expected, 1e-9, json.dumps(request))
    assert 20 < refused < 150


BACKWARDS = """
const { passOf } = await import("./engine/playground/backward.ts");
const { shapeOf } = await import("./engine/playground/nested.ts");
const doubles = (own) => own && { shape: shapeOf(own), values: Float64Array.from(own.flat(3)) };
const cells = (own) => Array.isArray(own)
  ? own.flatMap((part, i) => cells(part).map((rest) => [i, ...rest])) : [[]];
console.log(JSON.stringify(given.map(({ input, kernel, upstream, ...rest }) => {
  const problem = { ...rest, input: doubles(input), kernel: doubles(kernel) };
  const { gradients, inputWorking, weightWorking } = passOf(problem, doubles(upstream));
  const sum = (terms) => terms.reduce((total, term) => total + term, 0);
  return {
    ...gradients,
    inputSums: cells(input).map((cell) => sum(inputWorking(cell).products)),
    kernelSums: kernel && cells(kernel).map((place) => sum(weightWorking(place).products)),
  };
})));
"""


def test_gradients_and_their_workings_are_autograds():
    chance, problems, expected = random.Random(0), [], []
    torch.manual_seed(0)
    for _ in range(60):
        x, w, b = (
            torch.randn(shape, dtype=torch.float64, requires_grad=True)
            for shape in [(2, 6, 7), (3, 2, chance.randint(1, 3), chance.randint(1, 3)), (3,)]
        )
        how = {"stride": chance.choices([1, 2, 3], k=2), "padding": chance.choices([0, 1], k=2)}
        mode, relu = chance.choice(["conv", "conv", "max", "average"]), chance.random() < 0.5
        if mode == "conv":
            how["dilation"] = chance.choices([1, 2], k=2)
            y = functional.conv2d(x, w, b, **how)
            y = y.relu() if relu else y
            own = {"kernel": w.tolist(), "bias": b.tolist(), "relu": relu}
        else:
            y = (functional.max_pool2d if mode == "max" else functional.avg_pool2d)(x, 3, **how)
            own = {"mode": mode, "size": 3}
        upstream = torch.randn_like(y)
        y.backward(upstream)
        problems.append({"input": x.tolist(), "upstream": upstream.tolist()} | own | how)
        grads = {"input": x, "inputSums": x, "kernel": w, "kernelSums": w, "bias": b}
        expected.append({key: one.grad for key, one in grads.items() if one.grad is not None})
    for found, grads in zip(in_node(BACKWARDS, problems), expected, strict=True):
        for key, grad in grads.items():
            assert_near(found[key], grad.numpy(), 1e-12, key)


def random_text(chance):
    cells = [
        "0",
        "1",
        "2",
        "-3",
        "+4",
        "0.5",
        "1.000",
        "12.",
        ".25",
        "1e-3",
        "1/4",
        "−2",
        "100",
        "234",
    ]
    odd = ["", "05", "000", "1,5", "x", "1/0", "-", "1 2", "[1]", ";", "nan", "\n"]
    commas = ["0,5", "-1,25", "2", "0,05", "-0,5", "1,234", "3,0", "1,5e-3"]
    cells = chance.choice([cells, cells[:3], cells + odd, commas, commas[:3]])
    rows = [chance.choices(cells, k=chance.randint(1, 3))]
    rows += [chance.choices(cells, k=len(rows[0])) for _ in range(chance.randrange(3))]
    between = chance.choice([" ", "  ", "\t", ",", ", "])
    lines = [between.join(row) for row in rows]
    bracketed = chance.choice([", ", ",\n ", "\n ", " "]).join(f"[{line}]" for line in lines)
    forms = ["\n".join(lines), "\r\n".join(lines), f"[{'; '.join(lines)}]", f"[{';'.join(lines)}]"]
    forms += [f"[{bracketed}]", f"[[{bracketed}], [{bracketed}]]", bracketed, f"[{forms[0]}]"]
    forms += [f"[{bracketed},\n]", f"[{'; '.join(lines)};]", ",\n".join(lines) + ","]
    forms += [f"array([{bracketed}])", f"k = torch.tensor([{bracketed}], dtype=torch.int8);"]
    forms += [f"Out[2]: np.array([{bracketed}]).T", f"K = [{'; '.join(lines)}];", f"k={lines[0]}"]
    return (
        chance.choice(["", "", " ", "\n", "\ufeff"])
        + chance.choice(forms)
        + chance.choice(["", "\n", " "])
    )


def test_text_that_the_page_reads_is_read_the_same_by_the_server():
    chance = random.Random(0)
    texts = [random_text(chance) for _ in range(4000)]
    answers = in_node(SOLVE, [{"route": "parse", "request": {"text": text}} for text in texts])
    read = {text: one for text, one in zip(texts, answers, strict=True) if one != {"matrix": None}}
    assert len(read) > 1000
    differing = []
    for text, answer in read.items():
        try:
            parsed = parse(text)
            expected = {"matrix": parsed.matrix.tolist(), "notes": parsed.notes}
        except ConvscopeError as error:
            expected = {"detail": str(error)}
        if answer != expected:
            differing.append((text, answer, expected))
    assert differing == []


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n3,4",
        "1, 2\n3, 4\n",
        "[[1,2],[3,4]]",
        "[1,2;3,4]",
        "[[1,2],[3,4],]",
        "[1 2;3 4;]",
        "1,2,\n3,4,",
        "\ufeff1\t2\r\n3\t4\r\n",
        "1,0\t2,0\n3,0\t4,0",
        "array([[1, 2], [3, 4]])",
        repr(np.array([[1, 2], [3, 4]], np.float32)),
        repr(torch.tensor([[1.0, 2], [3, 4]], requires_grad=True) * 1),
        "kernel = np.array([\n    [1, 2],\n    [3, 4],\n])",
        "K = [1 2; 3 4];",
    ],
)
def test_usual_text_needs_no_server(text):
    cases = [{"route": "parse", "request": {"text": text}}]
    assert in_node(SOLVE, cases)[0]["matrix"] == [[1, 2], [3, 4]]
