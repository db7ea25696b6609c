"""ONNX files give what ONNX Runtime gives, in every layer."""

import numpy as np
import onnx
import pytest
import torch
from torch import nn
from torch.nn import functional

from tests.files import onnx_models
from tests.files.checks import assert_agrees, assert_explained, opened
from tests.files.onnx_models import Graph
from tests.support.sweeps import swept_but


def logits(model, picture):
    return model.network().capture(picture)[model.network().steps[-1].layer.name]


@pytest.mark.parametrize("seed", swept_but(range(150), *range(50)))
def test_a_random_graph(tmp_path, seed):
    graph, picture = onnx_models.random_graph(seed)
    model = opened(graph.saved(tmp_path / "model.onnx"))
    values = model.network().capture(picture)
    nodes = [n for n in graph.nodes if n.op_type not in ("Shape", "Gather", "Unsqueeze")]
    nodes = [node for node in nodes if node.name in values or node.op_type != "Concat"]
    names = [node.name for node in nodes]
    theirs = dict(zip(names, graph.run(picture, *names), strict=True))
    for node, after in zip(nodes, [*nodes[1:], nodes[-1]], strict=True):
        if node.name not in values:
            assert node.op_type not in ("Conv", "Gemm", "MaxPool", "Relu", "BatchNormalization")
            continue
        has_bias = after.op_type == "Add" and after.name not in values
        is_last = node.op_type in ("MatMul", "LayerNormalization")
        ours = np.moveaxis(values[node.name], 0, 2) if is_last else values[node.name]
        assert_agrees(ours, theirs[after.name if has_bias else node.name][0], node.name)
    views = [name for name, layer in model.network().layers.items() if layer.kind == "reshape"]
    assert all(name.startswith("Slice") for name in views)
    assert_explained(model, values)


class Varied(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 8, 3, 1, 1, padding_mode="reflect"), nn.SiLU())
        self.norm, self.slope = nn.GroupNorm(2, 8), nn.PReLU(8)
        self.up, self.head = nn.ConvTranspose2d(2, 4, 3, 2, 1, 1), nn.Linear(4, 5)
        nn.init.normal_(self.norm.weight)
        nn.init.normal_(self.norm.bias)

    def forward(self, x):
        x = functional.pixel_shuffle(self.slope(self.norm(self.stem(x))), 2)
        x = functional.interpolate(functional.gelu(x), scale_factor=0.5, mode="bilinear")
        left, right = functional.hardswish(self.up(functional.pad(x, (1, 0, 1, 0)))).chunk(2, 1)
        x = functional.adaptive_avg_pool2d(torch.cat([right, left], 1), 1).squeeze(3).squeeze(2)
        return self.head(x.view(x.size(0), -1)).log_softmax(1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "how",
    [
        {"dynamo": False, "opset_version": 11},
        {"dynamo": False, "input_names": ["x"], "dynamic_axes": {"x": {0: "n", 2: "h", 3: "w"}}},
        {"dynamo": True, "verbose": False, "external_data": True},
    ],
)
def test_an_export_of_pytorch(tmp_path, how):
    torch.manual_seed(0)
    module, batch = Varied().eval(), torch.rand(4, 3, 10, 12)
    torch.onnx.export(module, (batch,), path := tmp_path / "model.onnx", **how)
    model = opened(path, input_shape="3,10,12")
    assert_agrees(logits(model, batch[0].numpy()), module(batch)[0].detach().numpy())
    assert_explained(model, model.network().capture(batch[0].numpy()))
    _input, _pad, *layers = model.network().layers.values()
    assert [one.kind for one in layers[:4]] == ["conv", "activation", "groupnorm", "prelu"]
    assert how["dynamo"] or [one.name for one in layers[1:4]] == ["stem.1", "norm", "slope"]


class Homemade(nn.Module):
    def forward(self, x):
        x = functional.local_response_norm(x.repeat(1, 3, 1, 1).flip(1) * self.tint, 3, 0.5)
        return (x * x.mean((2, 3), keepdim=True).sigmoid().expand_as(x)).mean(3).flatten(1)

    tint = torch.tensor([1.0, 2, 3]).view(3, 1, 1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [True, False])
def test_repeats_flips_and_expansions_in_a_fixed_batch(tmp_path, dynamo):
    batch = torch.rand(4, 1, 8, 9)
    torch.onnx.export(Homemade().eval(), (batch,), path := tmp_path / "model.onnx", dynamo=dynamo)
    assert_agrees(logits(opened(path), batch[0].numpy()), Homemade()(batch)[0].numpy())


def test_a_layer_that_is_read_twice_takes_in_no_bias(tmp_path):
    g = Graph([1, 1, 8, 8])
    maps = g.add("Conv", "picture", g.learned(2, 1, 3, 3))
    g.add("Flatten", g.add("Mul", g.add("Add", maps, g.learned(2, 1, 1)), g.add("Identity", maps)))
    picture, model = g.noise.random((1, 8, 8), np.float32), opened(g.saved(tmp_path / "m.onnx"))
    assert_agrees(logits(model, picture), g.run(picture)[0][0])
    assert model.network().layers["Conv_0"].bias is None


def test_a_class_beside_the_scores_is_left_out(tmp_path):
    g = Graph([1, 1, 8, 8])
    scores = g.add("Gemm", g.add("Flatten", "picture"), g.learned(64, 3))
    stored = g.model(g.add("ArgMax", scores, axis=1), scores)
    stored.graph.output[0].type.tensor_type.elem_type = onnx.TensorProto.INT64
    onnx.save(stored, path := tmp_path / "model.onnx")
    assert len(opened(path).classes) == 3


@pytest.mark.parametrize(
    ("about", "expected"),
    [
        ({"Image.NominalPixelRange": "Normalized_1_1"}, [-1, 0, 1]),
        (
            {"Image.NominalPixelRange": "NominalRange_0_255", "Image.BitmapPixelFormat": "Bgr8"},
            [255, 127.5, 0],
        ),
    ],
)
def test_a_file_may_state_its_pixels(tmp_path, about, expected):
    g = Graph([1, 3, 8, 8])
    g.add("Flatten", "picture")
    onnx.helper.set_model_props(stored := g.model(), about)
    onnx.save(stored, path := tmp_path / "model.onnx")
    colour = np.float32([0, 0.5, 1])[:, None, None]
    found = opened(path).input_spec.normalised(colour)[:, 0, 0]
    np.testing.assert_allclose(found, expected, 1e-6)
