"""Each figure holds the numbers that plain PyTorch gives."""

import numpy as np
import pytest
import torch
from torch import nn

import convscope
from convscope.plots.showing import png_of
from tests.support import students
from tests.support.plots import assert_tidy, images_in, picture_in, texts_in, tiles_in, words_in
from tests.support.sweeps import swept

NAMES = ["$5 or $6", "猫", "a_b"]


def test_maps_are_labelled_and_a_wide_layer_is_cut_to_its_most_active(net, batch):
    figure = convscope.plot_maps(net, batch)
    with torch.no_grad():
        first = net.eval().conv1(batch)
        second = net.conv2(nn.functional.max_pool2d(net.norm(first).relu(), 4))[0]
    best = second.flatten(1).std(1).topk(16).indices.sort().values
    np.testing.assert_allclose(tiles_in(figure, "conv1"), first[0], atol=1e-5)
    np.testing.assert_allclose(tiles_in(figure, "conv2"), second[best], atol=1e-5)
    assert "the 16 most active of 20 maps " + " ".join(map(str, best.tolist())) in words_in(figure)
    assert len(images_in(figure, "legend")) == 6
    assert_tidy(figure)
    alone = convscope.plot_maps(net, batch, "conv2")
    np.testing.assert_allclose(tiles_in(alone, "conv2"), second, atol=1e-5)


def test_a_colour_input_is_shown_as_before_it_was_normalised(colour_net):
    picture = torch.rand(3, 28, 28)
    figure = convscope.plot_maps(colour_net, (picture - 0.4) / 0.2, mean=0.4, std=0.2)
    np.testing.assert_allclose(picture_in(figure, "input"), picture.permute(1, 2, 0), atol=1e-5)


def test_one_huge_map_is_left_off_the_scale(net, batch):
    net.conv1.bias.data[0] = -1000
    figure = convscope.plot_maps(net, batch, "conv1")
    peak = net.conv1(batch)[0, 1:].abs().max().item()
    (image,) = images_in(figure, "conv1")
    assert peak <= image.norm.vmax <= 1.1 * peak
    assert f"≤ −{image.norm.vmax:.2g}" in texts_in(figure)


def test_dead_filters_are_marked_by_both_tests(net):
    net.conv1.bias.data[1] = -100
    net.conv1.weight.data[3] *= 1e-3
    net.conv1.bias.data[[0, 2, 3]] = 0.5
    figure = convscope.plot_filters(net)
    np.testing.assert_array_equal(tiles_in(figure, "conv1"), net.conv1.weight.detach()[:, 0])
    assert "marked with a cross: 2 of 4." in words_in(figure)
    assert "strongest filter’s: 3." in words_in(figure)
    assert "sample digits of 28×28 (pixels 0..1): 1." in words_in(figure)
    left, right, *_ = images_in(figure, "conv1")[0].get_extent()
    crossed = {
        int(4 * (np.mean(one.get_xdata()) - left) / (right - left)) for one in figure.axes[0].lines
    }
    assert crossed == {1, 3}
    assert_tidy(figure)


def test_first_filters_are_in_colour_and_later_ones_have_a_kernel_for_each_channel(colour_net):
    weight = colour_net.conv1.weight.detach().permute(0, 2, 3, 1).numpy()
    drawn = 2 * tiles_in(convscope.plot_filters(colour_net), "conv1") - 1
    limit = np.quantile(np.abs(weight), 0.98)
    np.testing.assert_allclose(drawn, (weight / limit).clip(-1, 1), atol=0.1)
    figure = convscope.plot_filters(colour_net, "conv2")
    kernels = colour_net.conv2.weight.detach().transpose(0, 1).flatten(0, 1)
    np.testing.assert_array_equal(tiles_in(figure, "conv2"), kernels)
    assert "was not tested" in words_in(figure)


def test_a_first_dense_layer_is_drawn_as_pictures():
    module = nn.Sequential(nn.Linear(784, 130), nn.ReLU(), nn.Linear(130, 10))
    figure = convscope.plot_filters(module)
    expected = module[0].weight.detach().view(-1, 28, 28)[:128]
    np.testing.assert_array_equal(tiles_in(figure, "linear0"), expected)
    assert "the first 128×1×28×28 are shown" in words_in(figure)


def test_filters_need_no_input_size():
    module = nn.Sequential(nn.Conv2d(1, 2, 3), nn.Flatten(), nn.Linear(2 * 9 * 15, 2))
    figure = convscope.plot_filters(module)
    np.testing.assert_array_equal(tiles_in(figure, "0"), module[0].weight.detach()[:, 0])


def test_grad_cam_is_that_of_autograd(net, batch):
    kept = []
    figure = convscope.plot_attribution(net, batch, "a_b", classes=NAMES)
    net.eval().act.register_forward_hook(lambda _m, _i, out: kept.append(out))
    (slopes,) = torch.autograd.grad(net(batch)[0, 2], kept)
    coarse = (slopes.mean((2, 3), keepdim=True) * kept[0]).sum(1, keepdim=True).relu()
    expected = nn.functional.interpolate(coarse, (28, 28), mode="bilinear").detach()[0, 0]
    assert expected.max() > 0
    np.testing.assert_allclose(picture_in(figure, "evidence"), expected, atol=1e-6)
    assert "the evidence for “a_b”" in words_in(figure)
    assert_tidy(figure)


def test_integrated_gradients_of_a_linear_model_are_its_products(batch):
    module = nn.Sequential(nn.Flatten(), nn.Linear(784, 3))
    names = ["1", "2", "3"]
    for target, index in ((None, module(batch).argmax()), (torch.tensor(1), 1), ("1", 0)):
        figure = convscope.plot_attribution(
            module, batch, target, "integrated-gradients", classes=names
        )
        expected = module[1].weight.detach()[index].view(28, 28) * batch[0, 0]
        np.testing.assert_allclose(picture_in(figure, "evidence"), expected, atol=1e-5)


def test_mistakes_are_counted_and_the_surest_come_first(net, capsys):
    inputs, labels = torch.rand(60, 1, 28, 28) * torch.rand(60, 1, 1, 1), torch.arange(60) % 3
    net.fc.bias.data -= net.eval()(inputs).detach().mean(0)
    figure = convscope.plot_mistakes(net, (inputs, labels), classes=NAMES)
    sure, answers = net(inputs).detach().softmax(1).max(1)
    counts = torch.bincount(3 * labels + answers, minlength=9).view(3, 3).float()
    assert f"{counts.trace():.0f} of 60 pictures" in words_in(figure)
    assert " ".join(f"{n:.0f}" for n in counts.flatten() if n) in words_in(figure)
    np.testing.assert_array_equal(picture_in(figure, "confusion"), counts.fill_diagonal_(np.nan))
    worst = (sure * (answers != labels)).topk(16).indices
    drawn = [image.get_array() for image in images_in(figure, "mistake")]
    np.testing.assert_allclose(drawn, inputs[worst, 0], atol=1e-6)
    assert f"true: {NAMES[0]}" in texts_in(figure)
    assert not capsys.readouterr().err
    assert_tidy(figure)


def test_of_many_classes_those_with_the_most_mistakes_are_shown():
    labels = torch.arange(196)
    inputs = torch.eye(196)[torch.where(labels == 150, 170, labels)].view(-1, 1, 14, 14)
    figure = convscope.plot_mistakes(nn.Flatten(), (inputs, labels), classes=[*range(196)])
    assert "the 26 of 196 classes with the most mistakes" in words_in(figure)
    assert picture_in(figure, "confusion")[-2, -1] == 1
    assert {"150", "170"} <= {*texts_in(figure)}
    assert_tidy(figure)


def test_a_network_that_has_diverged_is_drawn_and_says_so(net, batch):
    net.conv2.weight.data[:2] = np.nan
    net.conv2.weight.data[2] = 1e38
    figures = [
        convscope.plot_maps(net, batch, ["conv2", "fc"]),
        convscope.plot_filters(net, "conv2", data=[(batch[0], 0)]),
        convscope.plot_mistakes(net, [(batch[0], 0)]),
    ]
    for figure in figures:
        assert "NaN" in words_in(figure)
        assert_tidy(figure)


@pytest.mark.parametrize("name", [swept(name) for name in students.ALL])
def test_every_layer_of_any_architecture_can_be_drawn(name):
    make, shape = students.ALL[name]
    module, batch = make(), torch.rand(1, *shape)
    for layers in (None, [*convscope.activations(module, batch)]):
        assert_tidy(convscope.plot_maps(module, batch, layers))
    assert png_of(convscope.plot_filters(module, data=[(batch[0], 0)]))


@pytest.mark.parametrize("size", [(200, 6), (6, 200)])
def test_narrow_maps_keep_their_numbers(size):
    figure = convscope.plot_maps(nn.Conv2d(1, 16, 3), torch.rand(1, *size))
    assert " ".join(map(str, range(16))) in words_in(figure)
    assert_tidy(figure)
