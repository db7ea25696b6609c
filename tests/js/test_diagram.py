"""What a diagram makes of a graph, and the sketches of the history lesson."""

import re

import pytest
import torch
from torch import nn

from convscope.network.capture import Network
from convscope.web.description import describe
from convscope.zoo.architectures import unfilled
from convscope.zoo.custom.model import custom_model
from convscope.zoo.inception import inception_v3
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.mobilenet import mobilenet_v2
from tests.js.node import in_node
from tests.support import attending, students

START = """
const { partsOf } = await import("./components/diagram/parts.ts");
const { layOut } = await import("./components/diagram/layout.ts");
const { costOf, factsOf, nameOf } = await import("./components/diagram/words.ts");
const { LANDMARKS } = await import("./pages/learn/figures/landmarks.ts");
const brief = ({ type, main, inner }) =>
  type === "step" ? main.kind : type === "repeat" ? `${brief(inner[0])}×${inner.length}` : type;
"""


def in_page(body, given=None):
    return in_node(f"{START} console.log(JSON.stringify((() => {{{body}}})()));", given or {})


def layers_of(module, shape):
    return [
        one.model_dump(exclude_none=True) for one in Network(module.eval(), shape).layers.values()
    ]


# Parameters are as torchvision counts them, and GoogLeNet's as Caffe's model of the paper has them.
@pytest.mark.parametrize(
    ("name", "parameters", "depth", "parts"),
    [
        ("lenet", 61_706, 5, "conv pool conv pool linear linear linear"),
        ("alexnet", 61_100_840, 8, "conv pool conv pool conv conv×2 pool linear×2 linear"),
        ("vgg", 138_357_544, 16, "conv×2 pool " * 2 + "conv×3 pool " * 3 + "linear×2 linear"),
        (
            "googlenet",
            6_998_552,
            22,
            "conv pool conv conv pool branches×2 pool branches×5 pool branches×2 pool linear",
        ),
        (
            "resnet",
            60_192_808,
            152,
            "conv pool residual×3 residual×8 residual×36 residual×3 pool linear",
        ),
        (
            "densenet",
            7_978_856,
            121,
            "conv pool " + "dense conv pool " * 3 + "dense batchnorm pool linear",
        ),
        ("vit", 86_567_656, 50, "conv classtoken arithmetic transformer×12 layernorm linear"),
    ],
)
def test_a_landmark_is_the_published_network(client, name, parameters, depth, parts):
    body = """const layers = LANDMARKS[given.name]();
    const depths = new Map();
    for (const { name, kind, sources } of layers) {
      const before = Math.max(0, ...sources.map((one) => depths.get(one)));
      depths.set(name, before + ["conv", "linear"].includes(kind));
    }
    const parts = partsOf(layers).slice(1, -1).map(brief).join(" ");
    return [costOf({ layers }).parameters, Math.max(...depths.values()), parts];"""
    assert in_page(body, {"name": name}) == [parameters, depth, parts]
    button = (
        client.get("/learn?lesson=history").text.split(f'value="{name}"')[1].split("</button>")[0]
    )
    assert f"Layers with weights</span> {depth}<" in button


@pytest.mark.parametrize(
    ("made", "parts"),
    [
        (lambda: students.made("residual"), "conv residual×2 pool linear"),
        (lambda: students.made("inception"), "conv pool branches pool linear"),
        (
            lambda: attending.made("ours"),
            "conv classtoken arithmetic transformer×3 layernorm linear",
        ),
        (lambda: attending.made("encoder"), "linear arithmetic transformer×2 mean linear"),
    ],
)
def test_blocks_and_repeats_are_found_in_a_users_model(made, parts):
    module, example = made()
    body = "return partsOf(given.layers).slice(1, -1).map(brief).join(' ');"
    assert in_page(body, {"layers": layers_of(module, example.shape[1:])}) == parts


def test_mobilenet_has_the_stages_of_its_paper():
    body = """const parts = partsOf(given.layers).filter(({ inner }) => inner);
    const stages = parts.map((part) =>
      [nameOf(part), part.output.shape[0], part.type === "repeat" ? part.inner.length : 1]);
    return [stages, parts[1].inner.map(({ inner }) => inner.map(nameOf).join(" "))];"""
    stages, blocks = in_page(body, {"layers": layers_of(mobilenet_v2(), (3, 64, 64))})
    later = [(24, 2), (32, 3), (64, 4), (96, 3), (160, 3), (320, 1)]
    assert stages == [["separable", 16, 1], *(["inverted", *one] for one in later)]
    assert blocks == ["conv depthwise conv", "conv depthwise conv sum"]


class Nested(nn.Module):
    """Like torchvision's inverted residual, it keeps its convolutions in a module of their own."""

    def __init__(self):
        super().__init__()
        depthwise = nn.Conv2d(6, 6, 3, padding=1, groups=6)
        self.conv = nn.Sequential(nn.Conv2d(3, 6, 1), depthwise, nn.Conv2d(6, 3, 1))

    def forward(self, x):
        return x + self.conv(x)


def test_an_inverted_block_shows_its_steps_wherever_they_are_kept():
    body = "const [, block] = partsOf(given.layers); return [block, ...block.inner].map(nameOf);"
    names = in_page(body, {"layers": layers_of(nn.Sequential(Nested()), (3, 8, 8))})
    assert names == ["inverted", "conv", "depthwise", "conv", "sum"]


def test_each_branch_of_an_inception_module_keeps_a_lane_of_its_own():
    body = """const block = partsOf(given.layers).findLast(({ inner }) => inner).inner[0];
    const { nodes } = layOut(block.inner, () => ({ width: 10, above: 5, below: 5 }), 5);
    const lanes = Map.groupBy(nodes.filter(({ part }) => part.main.window), ({ y }) => y);
    return [...lanes].sort(([a], [b]) => a - b).map(([, own]) =>
      own.map(({ part }) => part.main.window.size.join("×")).join(" "));"""
    lanes = in_page(body, {"layers": layers_of(unfilled(inception_v3), (3, 75, 75))})
    assert lanes == ["1×1", "1×3", "1×1", "3×1", "1×3", "1×1 3×3", "3×1", "3×3 1×1"]


@pytest.mark.parametrize("name", [*students.ALL, *attending.ALL])
def test_every_layer_is_in_one_part_and_every_wire_is_drawn(name):
    module, example = (students if name in students.ALL else attending).made(name)
    layers = layers_of(module, example.shape[1:])
    body = """const parts = partsOf(given.layers);
    const { wires } = layOut(parts, () => ({ width: 10, above: 5, below: 5 }), 5);
    return [
      parts.flatMap(({ layers }) => layers.map(({ name }) => name)).sort(),
      parts.flatMap(({ id, sources }) => sources.map((source) => [source, id])).sort(),
      wires.map(({ from, to }) => [from.part.id, to.part.id]).sort(),
    ];"""
    held, read, drawn = in_page(body, {"layers": layers})
    assert held == sorted(
        one["name"] for one in layers if one["kind"] not in ("reshape", "flatten")
    )
    assert drawn == read


class Loose(nn.Module):
    """Branches that no module holds, a list with its ReLUs outside, and a layer used twice."""

    def __init__(self):
        super().__init__()
        self.narrow, self.wide = nn.Conv2d(3, 2, 1), nn.Conv2d(3, 2, 5, padding=2)
        unlike = [{}, {}, {"groups": 4}, {"dilation": 2}]
        self.chain = nn.ModuleList(nn.Conv2d(4, 4, 3, padding="same", **one) for one in unlike)
        self.twice = nn.Linear(4, 4)

    def forward(self, x):
        x = torch.cat([self.narrow(x), self.wide(x)], 1)
        for conv in self.chain:
            x = conv(x).relu()
        return self.twice(self.twice(x.mean((2, 3))))


def test_a_loosely_written_model_is_drawn_as_a_tidy_one_is():
    module = Loose()
    model = custom_model(module, InputSpec((3, 8, 8)))
    layers = describe(model, model.network()).model_dump(exclude_none=True)["layers"]
    body = "return [partsOf(given.layers).slice(1, -1).map(brief), costOf(given).parameters];"
    parts, parameters = in_page(body, {"layers": layers})
    assert parts == ["branches", "conv×2", "conv", "conv", "pool", "linear×2"]
    assert parameters == sum(one.numel() for one in module.parameters())


def test_a_norms_parameters_are_never_given_to_a_layer_that_has_none():
    module = nn.Sequential(
        *(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.MaxPool2d(2), nn.BatchNorm2d(4)),
        *(nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4, 2)),
    )
    body = "return partsOf(given.layers).slice(1, -1).map(factsOf);"
    facts = in_page(body, {"layers": layers_of(module, (3, 8, 8))})
    assert [re.search(r": (.*), giving.*Parameters: (\d+)", one).groups() for one in facts] == [
        ("conv 3×3 + norm", str(4 * 3 * 9 + 4 + 2 * 4)),
        ("max pool 2×2 stride 2", "0"),
        ("norm", "8"),
        ("avg pool 3×3", "0"),
        ("dense", "10"),
    ]


class Unlearned(nn.Module):
    """A fixed blur, and parameters that are spread over whole maps."""

    def __init__(self):
        super().__init__()
        self.register_buffer("blur", torch.ones(3, 1, 3, 3) / 9)
        self.gain, self.floor, self.shift = (nn.Parameter(torch.ones(3, 1, 1)) for _ in range(3))

    def forward(self, x):
        x = nn.functional.conv2d(x, self.blur, groups=3)
        x = torch.maximum(x * self.gain.expand_as(x), self.floor.expand(3, 6, 6))
        return (x + self.shift.expand(3, 6, 6)).mean((2, 3))


def test_only_learned_numbers_count_as_parameters():
    module = Unlearned()
    counts = [one["parameters"] for one in layers_of(module, (3, 8, 8))]
    assert [count for count in counts if count] == [one.numel() for one in module.parameters()]
