"""Watching changes nothing, and leaves nothing behind."""

import copy
import gc
import io
import random

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only
from torch.utils.data import DataLoader, Dataset, TensorDataset

from convscope.watching import hooks
from convscope.watching.findings import findings
from convscope.watching.recorder import Recorder
from convscope.zoo.custom.given import model_given
from tests.support.slips import dense, digits

X, Y = digits()[0][:320], digits()[1][:320]
DATA = (digits()[2][:40], digits()[3][:40])


def noise():
    return 0.01 * (torch.rand(()).item() + np.random.rand() + random.random())


class Augmented(Dataset):
    def __init__(self):
        self.own = np.random.default_rng(0)

    def __len__(self):
        return len(DATA[0])

    def __getitem__(self, index):
        return DATA[0][index] + noise() + 0.01 * self.own.random(), DATA[1][index]


class Noisy(nn.Module):
    """It draws random numbers and counts its calls in eval mode too."""

    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(
            *(nn.Conv2d(1, 4, 5, 3), nn.BatchNorm2d(4), nn.ReLU(inplace=True)),
            *(nn.Conv2d(4, 4, 3), nn.BatchNorm2d(4), nn.Dropout(), nn.Flatten()),
            nn.Linear(144, 10),
        )
        self.register_buffer("calls", torch.zeros(()))

    def forward(self, x):
        self.calls += 1
        self.kept = self.body(functional.dropout(x + noise(), 0.1))
        return self.kept


def outcome(is_watched, is_scaled):
    for seed in (torch.manual_seed, np.random.seed, random.seed):
        seed(0)
    model, generator = Noisy(), torch.Generator().manual_seed(1)
    model.body[4].eval()
    training = DataLoader(TensorDataset(X, Y), 16, shuffle=True, generator=generator)
    validation = DataLoader(Augmented(), 16, shuffle=True, generator=generator)
    optimiser = torch.optim.Adam(model.parameters())
    scaler = torch.amp.GradScaler("cpu", enabled=is_scaled)
    recorder = Recorder(model, validation) if is_watched else None
    own = []
    for _epoch in range(2):
        for x, y in training:
            optimiser.zero_grad()
            with torch.autocast("cpu", enabled=is_scaled):
                loss = functional.cross_entropy(model(x), y)
            scaler.scale(loss).backward()
            if recorder and recorder.update(loss):
                recorder.module_at(0)
            scaler.step(optimiser)
            scaler.update()
        own += [model(x).sum().item() for x, _y in validation]
        if recorder:
            recorder.flush()
    assert not recorder or len(recorder.points) == 4
    state = {name: one.tolist() for name, one in model.state_dict().items()}
    return state, own, [one.training for one in model.modules()], noise()


@pytest.mark.parametrize("is_scaled", [False, True])
def test_a_run_comes_out_bit_for_bit(is_scaled):
    assert outcome(True, is_scaled) == outcome(False, is_scaled)


def train(model, recorders, steps, x=X, y=Y):
    for step in range(steps):
        model.zero_grad()
        batch = slice(step % 20 * 16, step % 20 * 16 + 16)
        loss = functional.cross_entropy(model(x[batch]), y[batch])
        loss.backward()
        for recorder in recorders:
            recorder.update(loss)
        with torch.no_grad():
            for weight in model.parameters():
                weight -= 0.1 * weight.grad


def hooks_on(model):
    found = [hook for one in model.modules() for hook in one._forward_hooks.values()]
    found += [hook for one in model.parameters() for hook in (one._backward_hooks or {}).values()]
    return found + list(vars(model._forward_hooks))


def own_hook(_module, _inputs, _output):
    pass


def test_copies_and_files_carry_nothing_of_it():
    model = dense()
    model.register_forward_hook(own_hook)
    recorders = [Recorder(model, DATA), Recorder(model, DATA)]
    train(model, recorders, 1)
    recorders[0].close()
    file = io.BytesIO()
    torch.save(model, file)
    assert b"convscope" not in file.getvalue()
    assert hooks_on(copy.deepcopy(model)) == hooks_on(recorders[1].module_at(0)) == [own_hook]
    assert len(model_given(model, X[:1], None, None, {}).classes) == 10
    model._forward_hooks.pop(next(iter(model._forward_hooks)))
    file = io.BytesIO()
    torch.save(model, file)
    loaded = torch.load(io.BytesIO(file.getvalue()), weights_only=False)
    assert hooks_on(loaded) == []
    assert torch.equal(loaded(X), model(X))


def test_closing_or_dropping_removes_every_hook():
    model = dense()
    closed, dropped, kept = (Recorder(model, DATA) for _ in range(3))
    train(model, [closed, dropped], 9)
    closed.close()
    closed.close()
    del dropped
    gc.collect()
    train(model, [closed, kept], 10)
    assert [point.step for point in closed.points] == [0]
    assert kept.points[-1].accuracy is not None
    assert findings(kept) == []
    kept.close()
    assert hooks_on(model) == []


def test_the_loops_own_evaluation_is_not_taken_for_training():
    def points(evaluates):
        torch.manual_seed(0)
        model = dense()
        recorder = Recorder(model, DATA)
        for _ in range(10):
            train(model, [recorder], 1)
            if evaluates:
                model(255 * X)
                with torch.inference_mode():
                    model(255 * X)
        return recorder.points, findings(recorder)

    assert points(evaluates=True) == points(evaluates=False)


def test_a_failing_hook_does_not_stop_the_training(monkeypatch):
    model = dense()
    plain, recorder = copy.deepcopy(model), Recorder(model, DATA)
    for name in ("scores_in", "_length"):
        monkeypatch.setattr(hooks, name, None)
    train(model, [recorder], 3)
    train(plain, [], 3)
    assert torch.equal(model(X), plain(X))


def test_a_failing_validation_leaves_the_model_as_it_was():
    class Failing(nn.Sequential):
        fails = False

        def forward(self, x):
            if self.fails and not self.training:
                raise MemoryError(noise())
            return super().forward(x)

    model = Failing(*dense())
    recorder = Recorder(model, DATA)
    train(model, [recorder], 2)
    model.fails, state = True, torch.get_rng_state()
    with pytest.raises(MemoryError):
        recorder.flush()
    assert all(one.training for one in model.modules())
    assert torch.is_grad_enabled()
    assert torch.equal(state, torch.get_rng_state())


def test_data_parallel_is_watched_under_its_own_names():
    model = nn.DataParallel(dense())
    recorder = Recorder(model, DATA)
    train(model, [recorder], 10)
    assert list(recorder.points[-1].layers) == ["linear1", "linear3", "linear5"]
    assert recorder.points[-1].layers["linear1"].gradient > 0


@pytest.mark.parametrize("is_wrapper_watched", [True, False])
def test_a_compiled_model_is_compiled_once(is_wrapper_watched):
    graphs = []
    torch.compiler.reset()
    model = dense()
    plain = copy.deepcopy(model)
    compiled = torch.compile(model, backend=lambda g, _: graphs.append(g) or g, fullgraph=True)
    recorder = Recorder(compiled if is_wrapper_watched else model, DATA)
    train(compiled, [recorder], 20)
    train(plain, [], 20)
    assert len(graphs) == 1
    assert torch.equal(model(X), plain(X))
    point = recorder.points[-1]
    assert point.validation_accuracy > 0
    assert point.layers["linear1"].update > 0
    assert (point.accuracy is not None) == is_wrapper_watched


class Elsewhere(torch.Tensor):
    """Stands for a tensor on a GPU: it mixes with no other, and reading it is counted."""

    reads = 0
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, values):
        return torch.Tensor._make_wrapper_subclass(
            cls, values.shape, values.stride(), dtype=values.dtype, device="lazy"
        )

    def __init__(self, values):
        self.held = values

    def __deepcopy__(self, memo):
        return nn.Parameter(self.detach().clone(), self.requires_grad)

    def tolist(self):
        return self.cpu().tolist()

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        return OtherDevice().__torch_dispatch__(func, types, args, kwargs)


class OtherDevice(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs, places = dict(kwargs or {}), set()

        def plain(one):
            if one.ndim or isinstance(one, Elsewhere):
                places.add(one.device.type)
            return getattr(one, "held", one)

        args = tree_map_only(torch.Tensor, plain, args)
        assert len(places) < 2, f"{func} mixes devices"
        source = places.pop() if places else "cpu"
        target = (kwargs.get("device") or torch.device(source)).type
        if kwargs.get("device"):
            kwargs["device"] = torch.device("cpu")
        made = func(*args, **kwargs)
        is_number = isinstance(made, int | float)
        Elsewhere.reads += source != "cpu" and (target == "cpu" or is_number)
        return made if target == "cpu" else tree_map_only(torch.Tensor, Elsewhere, made)


def test_a_model_on_another_device_is_followed_and_seldom_waited_for():
    model = dense()
    plain = copy.deepcopy(model)
    expected = Recorder(plain, DATA)
    train(plain, [expected], 40)
    with OtherDevice():
        recorder = Recorder(model.to("lazy"), DATA)
        x, y = X.to("lazy"), Y.to("lazy")
        train(model, [recorder], 20, x, y)
        reads = Elsewhere.reads
        train(model, [recorder], 15, x, y)
        assert Elsewhere.reads == reads > 0
    assert recorder.points == expected.points[:3]
    assert torch.equal(recorder.module_at(20)(X), expected.module_at(20)(X))
