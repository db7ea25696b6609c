"""A model's last layers, whatever they are, give the probabilities that PyTorch does."""

import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.utils.data import TensorDataset

from convscope import InvalidInput
from tests.data.rows import ROWS, X, Y, built, described, served, shares, shown

pytestmark = pytest.mark.usefixtures("workdir")
ONE = ROWS[1:2] * 0.7
TWO_ROWS = torch.maximum(0.8 * X, X.roll(1, 0))


@pytest.mark.parametrize(
    ("count", "end"),
    [
        (1, "z.sigmoid()[:, 0]"),
        (1, "1 / (1 + (-z).exp())"),
        (1, "(z.tanh() + 1) / 2"),
        (2, "z.softmax(1)[:, 1]"),
        (3, "(z.softmax(1) + (2 * z).softmax(1)) / 2"),
        (3, "z.log_softmax(1).exp()"),
        (3, "z.exp() / z.exp().sum(1, keepdim=True)"),
        (3, "z[:, :, None, None].sigmoid().flatten(1)"),
        (3, "(z.sigmoid() + (2 * z).sigmoid()) / 2"),
    ],
)
def test_probabilities_are_left_as_they_are(count, end):
    net, flags = built(count, end=end)
    given = ONE.clone().requires_grad_()
    own = net(given).ravel()
    own = torch.cat([1 - own, own]) if len(own) == 1 else own
    api, body = served(flags), {"tensor": ONE[0].tolist()}
    assert shares(api, **body) == pytest.approx(own.tolist(), abs=1e-6)
    shifts = api.post("shifts?reach=0&target=1", json=body).json()
    assert shifts["probabilities"] == [[pytest.approx(own[1].item(), abs=1e-5)]]

    is_shared = own.sum().item() == pytest.approx(1)
    loss = -own[1].log() - (0 if is_shared else (1 - own[::2]).log().sum())
    found = api.post("gradients?label=1&layers=input", json=body).json()
    assert found["loss"] == pytest.approx(loss.item(), rel=1e-4)
    (slope,) = torch.autograd.grad(loss, given)
    torch.testing.assert_close(torch.tensor(found["layers"][0]["values"]), slope[0])


@pytest.mark.parametrize(
    ("count", "end"),
    [(1, "z / 100 + 0.5"), (1, "(z / 100 + 0.5).relu()"), (3, "z / 20 + 1 / 3"), (3, "z.tanh()")],
)
def test_logits_that_happen_to_lie_between_0_and_1_are_still_logits(count, end):
    net, flags = built(count, end=end)
    own = net(ONE)[0] if count > 1 else functional.pad(net(ONE)[0], (1, 0))
    assert shares(served(flags), tensor=ONE[0].tolist()) == pytest.approx(own.softmax(0).tolist())


def test_the_flag_gives_each_score_a_sigmoid():
    net, flags = built()
    api = served(flags, multi_label=True)
    assert shares(api, tensor=ONE[0].tolist()) == pytest.approx(net(ONE)[0].sigmoid().tolist())
    assert [described(api)[key] for key in ("multi_label", "logits")] == [True, "head"]
    with pytest.raises(InvalidInput, match="probabilities add up to 1"):
        served(built(end="z.softmax(1)")[1], multi_label=True)


def test_multi_hot_labels_are_all_scored():
    net = built()[0]
    labels = (net(TWO_ROWS) > 0).float()
    assert labels.sum(1).eq(2).all()
    labels[3], labels[4] = torch.tensor([1, 1, 1]), 0
    with shown(net, data=TensorDataset(TWO_ROWS, labels), classes=["a", "b", "c"]) as client:
        own = client.predict({"sample": "data-0"}).probabilities
        assert own == pytest.approx(net(TWO_ROWS)[0].sigmoid().tolist())
        accuracy = client.accuracy()
        assert [accuracy[key] for key in ("correct", "total", "confusion")] == [28, 30, []]
        assert [(one["label"], one["read"]) for one in accuracy["misread"]] == [
            *(("a, b, c", "a, c"), ("", "a, b"))
        ]
        assert client.gallery(label="c")["total"] == labels[:, 2].sum()
        worst = client.gallery(sample="data-3")["pictures"][0]
        assert (worst["labels"], worst["reads"]) == ([0, 1, 2], [0, 2])
        assert worst["confidence"] == pytest.approx(1 - net(TWO_ROWS)[3, 1].sigmoid().item())


def test_one_hot_and_smoothed_labels_are_one_label():
    for labels in (functional.one_hot(Y), functional.one_hot(Y) * 0.7 + 0.1):
        with shown(built()[0], data=TensorDataset(X, labels)) as client:
            assert client.accuracy()["confusion"] == (10 * torch.eye(3)).tolist()


def test_a_mask_goes_before_its_smaller_side_output():
    flags = built(end="self.conv(x), self.conv(nn.functional.avg_pool2d(x, 2))")[1]
    assert described(served(flags))["layers"][-1]["shape"] == [1, 12, 12]


class Joined(nn.Module):
    def __init__(self, join):
        super().__init__()
        self.join, self.first, self.head = join, nn.Conv2d(3, 6, 1), nn.LazyLinear(3)
        self.conv2, self.bn2 = nn.Conv2d(6, 6, 1), nn.BatchNorm2d(6)
        self.first.bias.data.fill_(2)
        self.bn2.bias.data = torch.tensor([9.0, -30, 9, -30, -30, 9])

    def forward(self, x):
        x = self.first(x).relu()
        return self.head(self.join(self.bn2(self.conv2(x)), x).mean((2, 3)))


@pytest.mark.parametrize(
    ("join", "dead"),
    [
        (lambda h, x: (h + x).relu(), [1, 3, 4]),
        (lambda h, x: torch.cat([x, h], 1).relu(), [1, 3, 4]),
        (lambda h, x: functional.interpolate(h, scale_factor=2).relu(), [1, 3, 4]),
        (lambda h, x: (h + x).relu() + h, []),  # It also goes round the ReLU.
    ],
)
def test_a_filter_is_dead_behind_a_skip_or_a_concat(join, dead):
    net = Joined(join).eval()
    net(X)
    with shown(net, data=(X, Y)) as client:
        found = {one["layers"][0]: one["dead"] for one in client.survey()["filters"]}
    assert found == {"first": [], "conv2": dead, "head": []}


def test_very_many_classes_are_counted_by_the_pairs_that_occur():
    net = nn.Sequential(built()[0], nn.Linear(3, 3000, bias=False))
    net[1].weight.data = torch.zeros(3000, 3)
    net[1].weight.data[[0, 1000, 2000], [0, 1, 2]] = 1
    with shown(net, data=(X, 1000 * ((Y + 1) % 3))) as client:
        found = client.accuracy(each=0)
        assert found["confusion"] == []
        assert found["pairs"] == [[0, 2000, 10], [1000, 0, 10], [2000, 1000, 10]]
        assert "in another order it would read 100%" in str(client.survey()["findings"])
        assert client.health("0.head")["favourites"] == [[1000], [2000], [0]]
