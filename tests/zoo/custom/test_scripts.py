"""A script gives the network that running it would make, or a refusal that names the line."""

import collections
import datetime
import runpy
import socket

import numpy as np
import pytest
import torch

from convscope import InvalidInput, settings
from convscope.zoo.custom import source
from convscope.zoo.custom.scripts import guard
from convscope.zoo.library import from_settings
from tests.zoo.custom.own_models import CASES, NET, PICTURE, saved, trained

LOOP = """
optimiser = torch.optim.SGD(net.parameters(), 0.1)
for epoch in range(10**9):
    for x, y in loader:
        optimiser.zero_grad()
        nn.functional.cross_entropy(net(x), y).backward()
        optimiser.step()
"""
DATA = "loader = [(torch.ones(4, 1, 12, 12), torch.arange(4))]\n"
NO_DATA = "loader = torch.load('data/mnist.pt')\n"
MADE = NET + "net = Net()\n"
LOAD = "net.load_state_dict(torch.load('best.pt'))\n"


def served(flags):
    named = dict(zip((flag[2:] for flag in flags[::2]), flags[1::2], strict=True))
    return from_settings(settings.load(input_shape="1,12,12", **named)).first


def assert_answers(model, scores):
    answer = model.read(model.input_spec.from_tensor(PICTURE[0].numpy())).prediction.probabilities
    np.testing.assert_allclose(answer, scores.detach().softmax(1)[0], atol=1e-6)


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("case", CASES)
def test_the_cases(workdir, case):
    with torch.no_grad():
        flags, scores = CASES[case](workdir)
    assert_answers(served(flags), scores)


@pytest.fixture
def best(workdir):
    """A Net whose weights are in best.pt."""
    net = trained(workdir)
    torch.save(net.state_dict(), workdir / "best.pt")
    return net


RUN_WHOLE = {
    "an imported function changes it": "from torch.nn.utils import prune\n"
    "prune.l1_unstructured(net.head, 'weight', 0.5)",
    "a part is changed under another name": "head = net.head\nnn.init.zeros_(head.weight)",
    "apply": "net.apply(lambda m: isinstance(m, nn.Linear) and nn.init.ones_(m.bias))",
    "a try": f"try:\n    {LOAD}except FileNotFoundError:\n    pass",
    "the branch that does not train": "TRAIN = False\n"
    f"if TRAIN:\n    net(torch.ones(1, 1, 12, 12)).sum().backward()\nelse:\n    {LOAD}",
    "the main block": f"if __name__ == '__main__':\n    {LOAD}",
    "a later global": "def forward(self, x):\n    return self.head(self.features(x)) * GAIN\n"
    "Net.forward = forward\nGAIN = 3",
}


@pytest.mark.parametrize("how", RUN_WHOLE)
def test_whatever_changes_the_network_counts(workdir, best, how):
    (workdir / "net.py").write_text(MADE + RUN_WHOLE[how])
    expected = runpy.run_path("net.py", run_name="__main__")["net"].eval()(PICTURE)
    assert_answers(served(["--model", "net.py:net"]), expected)


HAZARDS = {
    "trains": DATA + LOOP + "torch.save(net.state_dict(), 'best.pt')",
    "trains without its data": NO_DATA + LOOP + "torch.save(net.state_dict(), 'best.pt')",
    "trains in another file": DATA + "from helpers import improve\nimprove(net, loader)",
    "trains and reloads": f"{NO_DATA}{LOOP}net.load_state_dict(torch.load('last.pt'))",
    "saves": "torch.save(Net().state_dict(), 'best.pt')",
    "saves safetensors": "from safetensors.torch import save_file\n"
    "save_file(net.state_dict(), 'best.pt')",
    "saves a trace": "torch.jit.trace(net, torch.ones(1, 1, 12, 12)).save('best.pt')",
    "writes": "import os, shutil\nos.makedirs('runs')\nopen('best.pt', 'w')\nos.remove('net.py')",
    "starts a program": "import subprocess\nsubprocess.run(['touch', 'marker'])",
    "asks": "name = input('Which picture? ')\nprint(name)",
    "exits": "import sys\nif not torch.cuda.is_available():\n    sys.exit('No GPU')",
    "never ends": "while True:\n    net.eval()",
    "waits for ever": "import threading\nthreading.Event().wait(id(net) and None)",
    "lacks a library": "from torchsummary import summary\nsummary(net, (1, 12, 12))",
    "evaluates without its data": "def evaluate(model):\n    model.eval()\n    scores = []\n"
    "    scores.append(model(torch.load('test.pt')))\nevaluate(net)",
    "moves to a GPU": "net = net.cuda().to(torch.device('cuda:1'))",
    "serves in its main block": "if __name__ == '__main__':\n    open('marker', 'w')",
}


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize("what", HAZARDS)
def test_the_rest_of_a_script_does_no_harm(workdir, best, what, monkeypatch):
    monkeypatch.setattr(guard, "PATIENCE_SECONDS", 0.1 if "ever" in what else 60)
    (workdir / "net.py").write_text(MADE + LOAD + HAZARDS[what])
    (workdir / "helpers.py").write_text(
        "def improve(net, loader):\n    net(loader[0][0]).sum().backward()\n"
        "    net.head.reset_parameters()"
    )
    before = files_in(workdir)
    model = served(["--model", "net.py:net"])
    assert_answers(model, best(PICTURE))
    assert (files_in(workdir), model.trained) == (before, True)


def test_a_data_set_is_not_downloaded(workdir, capsys):
    with socket.create_server(("127.0.0.1", 0)) as host:
        address = f"http://127.0.0.1:{host.getsockname()[1]}"
        text = f"from urllib.request import urlopen\ndata = net(urlopen('{address}').read())\n"
        (workdir / "net.py").write_text(MADE + text)
        assert not served(["--model", "net.py:net"]).trained
        host.setblocking(False)
        with pytest.raises(BlockingIOError):
            host.accept()
    assert "of net.py, which uses the network" in capsys.readouterr().err


def test_a_first_batch_leaves_no_trace_in_a_batch_norm(workdir):
    (workdir / "net.py").write_text(
        NET + "net = nn.BatchNorm2d(1)\nnet(torch.ones(2, 1, 3, 3)).sum().backward()"
    )
    assert source.Built("net.py:net").module.running_mean.tolist() == [0]


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        ("net.load_state_dict(torch.load('gone.pt'))", "gone.pt"),
        ("state = torch.load('gone.pt')\nif state:\n    net.load_state_dict(state)", "gone.pt"),
        ("def restore(m):\n    m.load_state_dict(torch.load('gone.pt'))\nrestore(net)", "gone.pt"),
        ("head = net.head\nhead.weight.data = torch.load('gone.pt')", "gone.pt"),
        (
            "import absent\nfor part in net.children():\n    part.bias = absent.bias()",
            "import absent",
        ),
        (NO_DATA + "net = nn.Linear(144, len(loader))", "mnist.pt"),
        (
            NO_DATA + "try:\n    n = len(loader)\nexcept Exception:\n    n = 2\nnet.n = n",
            "mnist.pt",
        ),
    ],
)
def test_what_the_network_needs_and_cannot_have_is_refused_by_its_line(workdir, text, blamed):
    (workdir / "net.py").write_text(MADE + text)
    line = (MADE + text).partition(blamed)[0].count("\n") + 1
    with pytest.raises(InvalidInput, match=f"net needs line {line} of net.py, which fails"):
        source.Built("net.py:net")


def test_a_script_in_a_sub_folder_imports_from_the_working_directory(workdir, best):
    (workdir / "net.py").rename(workdir / "layers.py")
    (workdir / "week3").mkdir()
    (workdir / "week3/run.py").write_text("from layers import Net")
    assert_answers(served(["--model", "week3/run.py:Net", "--weights", "best.pt"]), best(PICTURE))


@pytest.mark.parametrize(
    ("last_line", "is_trained"),
    [
        ("nn.init.xavier_normal_(self.head.weight)", False),
        ("self.load_state_dict(torch.load('best.pt'))", True),
        ("self.head.weight.data = torch.load('best.pt')['head.weight']", True),
    ],
)
def test_only_random_weights_are_called_untrained(workdir, best, last_line, is_trained):
    text = NET.replace("\n    def forward", f"        {last_line}\n\n    def forward")
    (workdir / "net.py").write_text(text)
    assert served(["--model", "net.py:Net"]).trained == is_trained


class Settings:
    def __init__(self):
        self.rate = 0.1

    def __setstate__(self, state):
        raise AssertionError("A checkpoint's code was run")


@pytest.mark.parametrize("is_zip", [True, False])
def test_what_is_saved_beside_the_weights_is_passed_over(workdir, is_zip):
    net = trained(workdir)
    checkpoint = {
        "settings": Settings(),
        "model": net.state_dict(),
        "history": collections.defaultdict(list, loss=[np.float16(1), np.arange(3)]),
        "saved": datetime.datetime(2020, 1, 1),
        "random": np.random.RandomState(0).get_state(),
    }
    flags, scores = saved(workdir, net, checkpoint, _use_new_zipfile_serialization=is_zip)
    assert_answers(served(flags), scores)


@pytest.mark.parametrize(
    ("returned", "flags", "taken", "size"),
    [
        ("self.head(x), self.side(x)", [], "1", 2),
        ("self.head(x), self.side(x)", ["--output", "0"], "0", 10),
        ("{'kind': self.side(x), 'digit': self.head(x)}", ["--output", "digit"], "digit", 10),
        ("{'kind': self.side(x), 'digit': self.head(x)}", ["--output", "1"], "digit", 10),
    ],
)
def test_the_output_that_was_taken_is_named(workdir, capsys, returned, flags, taken, size):
    (workdir / "net.py").write_text(NET.replace("self.head(x)", returned))
    model = served(["--model", "net.py:Net", *flags])
    assert (model.output, len(model.classes)) == (taken, size)
    assert f"this shows {taken}; --output chooses another" in capsys.readouterr().err
    with pytest.raises(InvalidInput, match="has no output '2'; it has"):
        served(["--model", "net.py:Net", "--output", "2"])
