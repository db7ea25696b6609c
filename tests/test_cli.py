import json
import signal
import socket
import subprocess
import sys

import httpx
import numpy as np
import psutil
import pytest
import torch
from PIL import Image
from typer.testing import CliRunner

from benchmarks.harness import serving
from convscope import Client
from convscope.cli import app
from tests.support import students
from tests.support.commands import run_convscope
from tests.support.handwriting import drawn, saved

SERVE = ("serve", "--port", "0")
CIFAR = ("--model", "tests/support/students.py:Cifar")


@pytest.fixture
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "[red] 七.dat").write_bytes(saved(drawn("7"), "WEBP"))
    (tmp_path / "empty.png").write_bytes(saved(Image.new("L", (90, 90))))
    (tmp_path / "notes.png").write_text("not a picture")
    return tmp_path


def test_predict_prints_a_line_for_each_file_and_goes_on_after_a_bad_one(pictures):
    result = CliRunner().invoke(
        app, ["predict", "notes.png", "[red] 七.dat", "gone.png", ".", "empty.png"]
    )
    read, blank = result.stdout.splitlines()
    assert read.startswith("[red] 七.dat: 7 (")
    assert blank == "empty.png: blank"
    assert [line.partition(":")[0] for line in result.stderr.splitlines()] == [
        "notes.png",
        "gone.png",
        ".",
    ]
    assert result.exit_code == 1


def test_predict_as_json_is_the_apis_reply_plus_the_file(pictures, lenet):
    names = ["[red] 七.dat", "empty.png"]
    result = CliRunner().invoke(app, ["predict", "--json", *names])
    assert result.exit_code == 0
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        lenet.predict((pictures / name).read_bytes()) | {"file": name} for name in names
    ]


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["serve"], {"CONVSCOPE_PORT": "eighty"}, "port"),
        (["serve", "--workers", "0"], {}, "workers"),
        (["serve", "--weights", "net.pt"], {}, "--weights: it needs --model"),
        ([*SERVE, *CIFAR], {}, "--input-shape"),
        ([*SERVE, "--models", "gone"], {}, "gone: No such file"),
        (
            [*SERVE, *CIFAR, "--workers", "2"],
            {"CONVSCOPE_INPUT_SHAPE": "3,28,28"},
            "Cifar cannot take an input of shape 3,28,28",
        ),
        (["pull", "lenet"], {}, "Only resnet18"),
        (["evaluate", "vgg"], {}, "lenet"),
        (["evaluate", "lenet", "--pendigits", "gone.tra"], {}, "gone.tra: No such file"),
    ],
)
def test_a_mistake_gets_one_line(arguments, variables, words):
    result = run_convscope(*arguments, **variables)
    (line,) = result.stderr.splitlines()
    assert words in line
    assert result.returncode == 1


def test_a_process_prints_that_line_and_nothing_else():
    command = [sys.executable, "-m", "convscope", *SERVE, *CIFAR]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    (line,) = result.stderr.splitlines()
    assert "--input-shape" in line
    assert result.returncode == 1


def test_a_port_in_use_is_said_in_words():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_convscope(
            "serve", "--host", "127.0.0.1", CONVSCOPE_PORT=str(taken.getsockname()[1])
        )
    assert "--port" in result.stderr
    assert result.returncode == 1


def test_several_workers_serve_and_guard_the_users_model_as_the_flags_describe_it(tmp_path):
    module, _ = students.made("cifar")
    torch.save(module.state_dict(), tmp_path / "net.pt")
    (tmp_path / "names.txt").write_text("\n".join("abcdefghij"))
    flags = (
        *(*CIFAR, "--input-shape", "3,32,32", "--workers", "2"),
        *("--weights", str(tmp_path / "net.pt"), "--classes", str(tmp_path / "names.txt")),
        *("--mean", "0.4,0.5,0.6", "--std", "0.25", "--fit", "none"),
    )
    photo = np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype=np.uint8)
    given = (torch.tensor(photo) / 255 - torch.tensor([0.4, 0.5, 0.6])) / 0.25
    expected = module(given.permute(2, 0, 1)[None]).detach().softmax(1)[0]
    with serving(("convscope", "serve", *flags)) as server, Client(server.url, "custom") as client:
        answer = client.predict(photo)
        assert len(psutil.Process(server.pid).children()) >= 2
        foreign = {"Host": f"page.example:{server.port}"}
        assert httpx.get(server.url, headers=foreign, trust_env=False).status_code == 403
    np.testing.assert_allclose(answer.probabilities, expected, atol=1e-6)
    assert answer.label == "abcdefghij"[expected.argmax()]


def test_show_in_a_script_serves_until_interrupted():
    code = (
        "import convscope, signal; from tests.support.students import made;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "convscope.show(*made('residual'), open_browser=False); print('after')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
    ) as script:
        try:
            with Client(script.stdout.readline().split()[4], "custom") as client:
                assert client.describe()["title"] == "Residual"
        finally:
            script.send_signal(signal.SIGINT)
        assert (script.stdout.read(), script.wait()) == ("after\n", 0)


def test_importing_the_package_or_its_command_leaves_torch_alone():
    code = "import sys, convscope.cli, convscope.maths.window; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
