"""What a recorder measures, against PyTorch's own numbers, and what it keeps and refuses."""

import copy
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

from convscope import InvalidInput, limits
from convscope.watching.findings import findings
from convscope.watching.recorder import Recorder
from tests.support.slips import ENDINGS, LOSSES, dense, digits, lenet, resnet

X, Y = digits()[0][:1000], digits()[1][:1000]
DATA = (digits()[2][:100], digits()[3][:100])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def train(model, recorder, steps, loss_of=functional.cross_entropy, x=X, y=Y, rate=0.01):
    """Each step's loss, output and labels."""
    optimiser, seen = torch.optim.Adam(model.parameters(), rate), []
    for chosen in torch.randint(len(x), (steps, 16)):
        optimiser.zero_grad()
        output = model(x[chosen])
        loss = loss_of(output, y[chosen])
        loss.backward()
        recorder.update(loss)
        optimiser.step()
        seen.append((loss.item(), output.detach(), y[chosen]))
    return seen


def divided(output, labels):
    return functional.cross_entropy(output, labels) / 4


def penalised(output, labels):
    return functional.cross_entropy(output, labels) + 0.3


@pytest.mark.parametrize(
    ("loss_of", "ending", "outputs", "is_repeated"),
    [
        (LOSSES["cross_entropy"], "", 10, True),
        (LOSSES["smoothed"], "", 10, True),
        (LOSSES["nll"], "log_softmax", 10, True),
        (LOSSES["cross_entropy"], "softmax", 10, True),
        (LOSSES["logit"], "", 1, True),
        (LOSSES["share"], "sigmoid", 1, True),
        (divided, "", 10, True),
        (LOSSES["weighted"], "", 10, False),
        (penalised, "", 10, False),
    ],
)
def test_scores_are_those_of_the_loop(loss_of, ending, outputs, is_repeated):
    model = nn.Sequential(dense(outputs=outputs), ENDINGS.get(ending, nn.Identity()))
    classes = max(2, outputs)
    recorder = Recorder(model, (DATA[0], DATA[1] % classes))
    seen = train(model, recorder, 90, loss_of, y=Y % classes)
    assert recorder.flush()
    assert not recorder.flush()

    def accuracy(output, labels):
        answers = output.argmax(1) if outputs > 1 else output[:, 0] > (0.5 if ending else 0)
        return (answers == labels).float().mean().item()

    assert [point.step for point in recorder.points] == [0, 10, 20, 40, 80, 90]
    for before, point in pairwise(recorder.points):
        losses, made, labels = zip(*seen[before.step : point.step], strict=True)
        assert point.loss == pytest.approx(np.mean(losses))
        assert point.accuracy == pytest.approx(accuracy(torch.cat(made), torch.cat(labels)))
    for point in recorder.points:
        output, labels = recorder.module_at(point.step)(DATA[0]), DATA[1] % classes
        assert point.validation_accuracy == pytest.approx(accuracy(output, labels))
        expected = pytest.approx(loss_of(output, labels).item(), rel=1e-4) if is_repeated else None
        assert point.validation_loss == expected


def test_a_summed_loss_is_compared_for_one_batch():
    model = dense()
    recorder = Recorder(model, DATA)
    expected = 16 * functional.cross_entropy(model(DATA[0]), DATA[1]).item()
    train(model, recorder, 10, LOSSES["sum"])
    assert recorder.points[0].validation_loss == pytest.approx(expected)


class Backwards(nn.Module):
    """Its layers are defined in another order than they run, and its ReLU is a function."""

    def __init__(self):
        super().__init__()
        self.last = nn.Linear(4 * 13 * 13, 10)
        self.conv = nn.Conv2d(1, 4, 3)

    def forward(self, x):
        return self.last(functional.relu(functional.max_pool2d(self.conv(x), 2)).flatten(1))


@pytest.mark.parametrize("is_scaled", [False, True])
def test_layer_statistics_are_torchs(is_scaled):
    model = Backwards()
    model.conv.bias.data = torch.tensor([-100.0, 0.1, 0.1, 0.1])
    recorder = Recorder(model, (DATA[0][:30], DATA[1][:30]))
    optimiser = torch.optim.SGD(model.parameters(), 0.1)
    scaler = torch.amp.GradScaler("cpu", enabled=is_scaled)
    for _ in range(10):
        optimiser.zero_grad()
        with torch.autocast("cpu", enabled=is_scaled):
            loss = functional.cross_entropy(model(X[:32]), Y[:32])
            scaler.scale(loss).backward()
            if recorder.update(loss):
                break
        before = model.conv.weight.detach().clone()
        scaler.step(optimiser)
        scaler.update()
    scaler.unscale_(optimiser)
    layers, weight = recorder.points[-1].layers, model.conv.weight
    assert list(layers) == ["conv", "last"]
    assert (layers["conv"].dead, layers["last"].dead) == (0.25, None)
    expected = [
        model.conv(DATA[0][:30]).std(),
        weight.grad.square().mean().sqrt(),
        (weight - before).norm() / before.norm(),
    ]
    own = layers["conv"]
    assert [own.spread, own.gradient, own.update] == pytest.approx(
        [one.item() for one in expected], rel=1e-3
    )
    first = recorder.snapshots[10].first_layer
    assert first.name == "conv"
    assert np.array_equal(first.picture, recorder.inputs[0])
    assert np.array_equal(first.filters, weight.detach())
    assert np.allclose(first.maps, model.conv(recorder.inputs[:1])[0].detach(), atol=1e-5)
    assert findings(recorder) == []


def test_both_branches_of_a_residual_block_have_its_dead_share():
    model = resnet()
    model[3].bn2.bias.data[:6] = -100
    model[3].bn2.bias.data[6:] = 100
    layers = Recorder(model, DATA).points[0].layers
    assert layers["3.conv2"].dead == layers["3.downsample.0"].dead == 0.25


def test_a_large_first_layer_is_cut_down():
    model = nn.Sequential(nn.Conv2d(3, 20, 3), nn.AdaptiveAvgPool2d(1), nn.Flatten())
    first = Recorder(model, (torch.rand(4, 3, 100, 200), torch.arange(4))).snapshots[0].first_layer
    shapes = first.picture.shape, first.filters.shape, first.maps.shape
    assert shapes == ((3, 32, 64), (16, 3, 3, 3), (16, 31, 64))


def test_a_diverged_run_has_no_values_that_are_not_finite():
    model = dense()
    recorder = Recorder(model, DATA)
    train(model, recorder, 30, rate=1e30)
    recorder.flush()
    point = recorder.points[-1]
    assert (point.loss, point.validation_loss, point.validation_accuracy) == (None, None, None)
    assert {layer.spread for layer in point.layers.values()} == {None}


def test_a_long_run_is_thinned_evenly(monkeypatch):
    monkeypatch.setattr(limits, "WATCHED_POINTS", 12)
    monkeypatch.setattr(limits, "WATCHED_SNAPSHOTS", 5)
    model = dense(1)
    recorder, losses = Recorder(model, (DATA[0][:10], DATA[1][:10])), []
    first = model[1].weight.detach().clone()
    for _ in range(50):
        points, snapshots = recorder.points, recorder.snapshots
        before = list(points), list(snapshots)
        losses += [loss for loss, *_ in train(model, recorder, 4)]
        recorder.flush()
        assert (list(points), list(snapshots)) == before
    steps = [point.step for point in recorder.points]
    assert (len(steps), len(recorder.snapshots)) == (12, 5)
    assert {0, 200} <= set(recorder.snapshots) <= set(steps)
    assert max(np.diff(steps)) <= 2 * 200 / 11
    assert max(np.diff(list(recorder.snapshots))) <= 2 * 200 / 4
    for before, point in pairwise(recorder.points):
        assert point.loss == pytest.approx(np.mean(losses[before.step : point.step]))
    recorder.module_at(0)[1].weight.data.zero_()
    assert torch.equal(recorder.module_at(0)[1].weight, first)
    with pytest.raises(KeyError):
        recorder.module_at(3)


def test_a_run_that_ends_on_a_point_keeps_its_last_update_too():
    model = dense()
    recorder = Recorder(model, DATA)
    train(model, recorder, 10)
    loss = recorder.points[-1].loss
    assert recorder.flush()
    assert ([point.step for point in recorder.points], recorder.points[-1].loss) == (
        [0, 10],
        loss,
    )
    assert torch.equal(recorder.module_at(10)(X), model(X))


def test_a_large_model_keeps_its_first_and_newest_weights(monkeypatch):
    monkeypatch.setattr(limits, "WATCHED_SNAPSHOT_BYTES", 1000)
    model = dense()
    recorder = Recorder(model, DATA)
    train(model, recorder, 20)
    assert list(recorder.snapshots) == [0, 20]


class Named(list):
    classes = tuple("abcdefghij")


x, y = DATA
FORMS = {
    "data set": TensorDataset(x, y),
    "loader": DataLoader(TensorDataset(x, y), 7, shuffle=True),
    "arrays": (x.double().numpy(), y.numpy()),
    "bytes": ((255 * x[:, 0]).round().byte(), y),
    "channels last": (x.movedim(1, -1).numpy(), functional.one_hot(y).numpy()),
    "columns": {"image": x, "label": y[:, None].float()},
    "dictionaries": [{"image": a, "label": int(b)} for a, b in zip(x, y, strict=True)],
    "names": Named((a, Named.classes[b]) for a, b in zip(x, y, strict=True)),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_data_gives_the_same_sample(form):
    model = lenet()
    recorder, plain = Recorder(model, FORMS[form]), Recorder(model, DATA)
    assert torch.equal(recorder.inputs, plain.inputs)
    assert recorder.labels.tolist() == plain.labels.tolist()
    assert recorder.classes == (list("abcdefghij") if form == "names" else None)


@pytest.mark.parametrize("inputs", [x, x.flatten(1)], ids=["pictures", "flat"])
def test_a_model_may_take_flat_inputs(inputs):
    model = dense()[1:]
    recorder = Recorder(model, (inputs, y))
    train(model, recorder, 10, x=X.flatten(1))
    first = recorder.snapshots[10].first_layer
    assert (first.filters.shape, first.maps) == ((16, 1, 28, 28), None)
    assert recorder.module_at(10)(recorder.inputs).shape == (100, 10)


@pytest.mark.parametrize("order", [slice(None), Y.argsort()], ids=["in turn", "sorted"])
def test_the_sample_is_bounded_and_has_every_class(order):
    counts = Recorder(dense(), (X[order], Y[order])).labels.bincount()
    assert counts.sum() == limits.WATCHED_EXAMPLES
    assert counts.min() > 12


def test_other_models_have_what_can_be_known():
    autoencoder = nn.Sequential(nn.Conv2d(1, 2, 3), nn.ReLU(), nn.ConvTranspose2d(2, 1, 3))
    lazy = nn.Sequential(nn.Flatten(), nn.LazyLinear(10))
    several = torch.stack([Y % 2, Y // 5, Y % 2], 1).float()
    cases = [
        (autoencoder, functional.mse_loss, X, DATA, (False, False)),
        (lazy, functional.cross_entropy, Y, DATA, (True, True)),
        (dense(outputs=3), nn.BCEWithLogitsLoss(), several, (X, several), (True, False)),
    ]
    for model, loss_of, targets, data, known in cases:
        recorder = Recorder(model, data)
        train(model, recorder, 20, loss_of, y=targets)
        point = recorder.points[-1]
        assert (point.validation_loss is not None, point.accuracy is not None) == known
        assert all(layer.gradient > 0 for layer in point.layers.values())
        assert findings(recorder) == []


Keras = type("Model", (nn.Module,), {"__module__": "keras.src.models", "to_json": str})


@pytest.mark.parametrize(
    ("model", "data", "words"),
    [
        (Keras(), DATA, "serve --checkpoints"),
        (nn.Linear, DATA, "not the class Linear"),
        ("lenet", DATA, "not str"),
        (nn.ReLU(), DATA, "weights to train"),
        (dense().to("meta"), DATA, "with values"),
        (dense(), None, "validation set"),
        (dense(), [], "cannot be empty"),
        (dense(), "folder", "ImageFolder"),
        (dense(), x, "no labels"),
        (dense(), [(Image.new("L", (28, 28)), 1)], "ToTensor"),
        (dense(), [(x[0], "cat")], "in place of 'cat'"),
        (dense(), [(x[0], 1), (x[0, :, 1:], 1), (x[0], 1)], "one size"),
        (dense(), (x / 0, y), "NaN"),
        (dense(), (x, y + 1), "label 10"),
        (dense(), (x[..., 1:], y), "1×28×27"),
    ],
)
def test_a_bad_argument_says_what_was_expected(model, data, words):
    with pytest.raises(InvalidInput, match=words):
        Recorder(model, data)


def test_a_bad_loss_says_what_was_expected():
    model = dense()
    loss_of = partial(functional.cross_entropy, target=y)
    loss_of(model(x)).backward()  # Gradients from before do not count.
    recorder = Recorder(model, DATA)
    loss = loss_of(model(x))
    for wrong, words in [(loss.item(), r"\.item"), (model(x), "one number"), (loss, "after loss")]:
        with pytest.raises(InvalidInput, match=words):
            recorder.update(wrong)
    other = loss_of(copy.deepcopy(model)(x))
    other.backward()
    with pytest.raises(InvalidInput, match="the model that is trained"):
        recorder.update(other)
    loss.backward()
    assert recorder.update(loss.detach()) is False
