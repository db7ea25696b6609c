"""The page's logic, without a browser."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from benchmarks.harness import NODE
from convscope.network.capture import Network
from convscope.network.wiring import region
from tests.js.node import in_node
from tests.network.test_working import Awkward
from tests.support import students
from tests.support.arithmetic import some_units

WIRING = """
const { Wiring } = await import("./pages/explore/wiring.ts");
const wiring = new Wiring(given.graph);
console.log(JSON.stringify(given.units.map((each) => wiring.unitAt(...each)).map((unit) => [
  wiring.fieldOf(unit).get("input") ?? null,
  wiring.inputsOf(unit).map((one) => one && [one.layer, wiring.indicesOf(one)]),
])));
"""


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda f: f.name
)
def test_in_node(file):
    run = subprocess.run([NODE, "--test", file], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("build", [Awkward, students.Excited])
def test_the_page_and_the_server_agree_on_what_each_unit_reads_and_sees(build):
    torch.manual_seed(0)
    first = nn.Conv2d(1, 2, (14, 16)) if build is Awkward else nn.Conv2d(1, 1, 5)
    layers = Network(nn.Sequential(first, build()).eval(), (1, 32, 32)).layers
    graph = {"layers": [layer.model_dump(exclude_none=True) for layer in layers.values()]}
    units = [(layer, unit) for layer in layers.values() for unit in some_units(layer.shape, 20)]
    found = in_node(WIRING, {"graph": graph, "units": [(one.name, unit) for one, unit in units]})
    for (layer, unit), (field, inputs) in zip(units, found, strict=True):
        box = region(layers, layer, unit)
        ends = field and (field[1][0], field[2][0], field[1][-1], field[2][-1])
        assert ends == (box and (box.top, box.left, box.bottom, box.right))
        named = [
            (cells.layer, [axis[i] for axis, i in zip(cells.indices, at, strict=True)])
            for cells in layer.cells_read(unit)
            for at in np.ndindex(*map(len, cells.indices))
        ]
        assert inputs == [
            [name, at] if min(at) >= 0 and np.less(at, layers[name].shape).all() else None
            for name, at in named
        ]
