"""torchvision's classic networks, through ONNX, as the manual describes it."""

import pytest
import torch

from tests.files.checks import assert_agrees, assert_explained, opened

models = pytest.importorskip("torchvision.models", reason="`make vision` runs these")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dynamo", [True, False])
@pytest.mark.parametrize("name", ["alexnet", "googlenet"])
def test_it_opens_with_no_unexplained_layer(tmp_path, name, dynamo):
    torch.manual_seed(0)
    # Its trained weights come with `transform_input`.
    own = {"transform_input": True, "init_weights": False} if name == "googlenet" else {}
    module, batch = models.get_model(name, **own).eval(), torch.randn(1, 3, 224, 224)
    torch.onnx.export(module, (batch,), path := tmp_path / "model.onnx", dynamo=dynamo)
    model = opened(path)
    values = model.network().capture(batch[0].numpy())
    assert_agrees(values[model.network().logits], module(batch)[0].detach().numpy())
    assert_explained(model, values)
    assert model.input_spec.source == "assumed"
