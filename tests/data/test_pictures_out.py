"""Networks whose output is a picture, against PyTorch."""

import numpy as np
import pytest
import torch
from torch import nn

import convscope
from convscope import Client, InvalidInput
from tests.support import own_data
from tests.support.arithmetic import by_hand, some_units

NETWORKS = {
    "unet": own_data.UNet,
    "masks": lambda: nn.Sequential(own_data.UNet(), nn.Softmax(1)),
    "stamps": lambda: nn.Sequential(
        nn.ConvTranspose2d(3, 4, (4, 3), 2, 1, output_padding=1),
        nn.ConvTranspose2d(4, 6, 2, (3, 1), groups=2, dilation=2, bias=False),
    ),
    "resized": lambda: nn.Sequential(
        nn.Upsample(scale_factor=2),
        nn.Upsample((21, 30), mode="bilinear", align_corners=True),
        nn.Upsample(scale_factor=(1.5, 0.7), mode="bicubic"),
        nn.Upsample(9, mode="area"),
    ),
}


@pytest.fixture(scope="module", params=NETWORKS)
def shown(request):
    torch.manual_seed(0)
    module, example = NETWORKS[request.param](), torch.rand(1, 3, 16, 16)
    with convscope.show(module, example, block=False) as viewer, Client(viewer.url) as client:
        yield module, example, client


def test_the_maps_are_pytorchs_and_the_last_is_the_output(shown):
    module, example, client = shown
    seen = {}
    for name, part in module.named_modules():
        if isinstance(part, nn.Conv2d | nn.ConvTranspose2d | nn.Upsample):
            part.register_forward_hook(lambda _m, _i, made, name=name: seen.update({name: made[0]}))
    with torch.no_grad():
        output, values = module(example), client.activations(example)
    for name, made in seen.items():
        own = next(key for key in values if key.endswith(name))
        np.testing.assert_allclose(values[own], made, atol=1e-6)
    np.testing.assert_allclose([*values.values()][-1], output[0], atol=1e-6)
    assert (client.describe()["classes"], client.predict(example).label) == ([], None)


def test_every_working_adds_up(shown):
    _, example, client = shown
    for layer in client.describe()["layers"][1:]:
        for unit in some_units(layer["shape"], 6):
            working = client.working(example, layer["name"], unit)
            assert by_hand(working, unit) == pytest.approx(working["value"], abs=2e-5), layer[
                "name"
            ]


def test_a_pixels_field_is_where_its_gradient_is(shown):
    module, example, client = shown
    last = client.describe()["layers"][-1]
    for unit in [*some_units(last["shape"], 4), (0, last["shape"][1] // 2, last["shape"][2] // 2)]:
        inputs = torch.rand(40, 3, 16, 16, requires_grad=True)
        module(inputs)[:, *unit].sum().backward()
        rows, columns = inputs.grad.abs().sum((0, 1)).nonzero().T
        region = client.working(example, last["name"], unit)["region"]
        box = [rows.min(), columns.min(), rows.max(), columns.max()] if len(rows) else []
        assert list((region or {}).values()) == box
    assert last.get("receptive_field") == (
        [box[2] + 1 - box[0], box[3] + 1 - box[1]] if box else None
    )


def test_what_needs_classes_says_so(shown):
    _, example, client = shown
    for ask in (
        lambda: client.attribution(example),
        lambda: client.gradients(example, 0),
        client.accuracy,
    ):
        with pytest.raises(InvalidInput, match="needs classes"):
            ask()


def test_a_flat_autoencoder_gives_a_picture_unless_it_is_told_of_classes():
    module, example = own_data.autoencoder(), torch.rand(1, 784)
    with convscope.show(module, example, block=False) as viewer, Client(viewer.url) as client:
        *_, output = client.activations({"sample": "example-0"}).values()
        np.testing.assert_allclose(output, module(example).detach().view(1, 28, 28), atol=1e-6)
        assert client.describe()["classes"] == []
    with (
        convscope.show(module, example, classes=range(784), block=False) as viewer,
        Client(viewer.url) as client,
    ):
        assert len(client.describe()["classes"]) == 784
