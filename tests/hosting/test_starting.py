"""What `convscope serve` says as it starts, where it listens, and how it stops."""

import io
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import httpx
import numpy as np
import psutil
import pytest
import torch
import zxingcpp

from convscope.web.serving import classroom
from convscope.web.serving.server import _announce
from tests.data import rows
from tests.support.sweeps import swept

SEVEN = {"sample": "mnist-0"}


def scanned(lines):
    """Each character is two squares, one above the other; a block is light."""
    rows = [[[letter in half for letter in line] for half in ("█▀", "█▄")] for line in lines]
    squares = np.array(rows, np.uint8).reshape(-1, len(lines[0])) * 255
    return zxingcpp.read_barcode(squares.repeat(8, 0).repeat(8, 1)).text


@pytest.fixture
def interfaces(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "wlan0": "192.168.1.23",
        "eth0": "169.254.3.4",
        "unplugged": "10.0.0.9",
    }
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in found.items()
    }
    addresses["wlan0"].append(SimpleNamespace(family=socket.AF_INET6, address="fe80::1%wlan0"))
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in found}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)


@pytest.mark.parametrize(
    ("host", "wanted"),
    [
        ("0.0.0.0", ["192.168.1.23", "172.17.0.1"]),
        ("192.168.1.23", ["192.168.1.23"]),
        ("::", []),
        ("127.0.0.1", []),
        ("localhost", []),
    ],
)
def test_a_class_gets_the_address_of_the_real_network_first(interfaces, host, wanted):
    assert classroom.class_hosts(host) == wanted


def test_the_qr_code_holds_that_address(capsys):
    urls = ["http://192.168.1.23:8000/", "http://172.17.0.1:8000/"]
    first, *code, last = classroom.invitation(urls).splitlines()
    assert first == f"Give your class this address: {urls[0]}"
    assert scanned(code) == urls[0]
    assert last.endswith(urls[1])


def test_an_output_without_block_characters_gets_the_address_alone(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert classroom.invitation(["http://10.0.0.2/"]).endswith("address: http://10.0.0.2/")


def test_the_teachers_browser_opens_at_the_address_that_links_should_have(
    server, monkeypatch, capsys
):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    _announce([server.url, "http://192.168.1.23:8000/"], open_browser=True)
    assert opened == ["http://192.168.1.23:8000/"]
    assert scanned(capsys.readouterr().out.splitlines()[2:]) == opened[0]


@contextmanager
def started(*flags, **options):
    command = [sys.executable, "-m", "convscope", "serve", "--port", "0", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes, **options) as process:
        try:
            yield process, process.stdout.readline().split()[4]
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("workers", "stop"),
    [
        (1, lambda process: process.terminate()),
        swept(1, lambda process: os.killpg(process.pid, signal.SIGINT)),
        swept(2, lambda process: os.killpg(process.pid, signal.SIGINT)),
    ],
    ids=["SIGTERM", "Ctrl+C", "Ctrl+C with two workers"],
)
def test_it_finishes_its_work_and_leaves_nothing_behind(workers, stop, tmp_path):
    home = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    with (
        started("--workers", str(workers), cwd=tmp_path, env=os.environ | home) as (process, url),
        httpx.Client(base_url=f"{url}api/v1/models/lenet/", trust_env=False, timeout=60) as client,
    ):
        listening = psutil.Process(process.pid).net_connections()
        assert {one.laddr.ip for one in listening if one.status == "LISTEN"} == {"127.0.0.1"}
        client.post("predict", json={"pixels": [[0] * 300] * 300}).raise_for_status()
        picture = client.get("samples/mnist-0").content + bytes(2**22)
        assert client.post("predict", files={"file": picture}).json()["label"] == "7"
        family = psutil.Process(process.pid).children(recursive=True)
        assert family
        with client.stream("POST", "shifts?reach=20&progress=true", json=SEVEN) as reply:
            lines = reply.iter_lines()
            assert "progress" in next(lines)
            stop(process)
            assert "result" in json.loads(list(lines)[-1])
        assert process.communicate(timeout=60) == ("", "")
        assert process.returncode in (0, -signal.SIGTERM)
    _gone, alive = psutil.wait_procs(family, timeout=10)
    assert [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == []
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@pytest.mark.sweep
def test_it_leaves_no_copy_of_a_checkpoint_behind(workdir, tmp_path_factory):
    net, flags = rows.built()
    torch.save(net.state_dict(), "epoch1.pt")
    own = ("--model", flags["model"], "--input-shape", "3,12,12", "--checkpoints", ".")
    temporary = tmp_path_factory.mktemp("temporary")
    with started(*own, cwd=workdir, env=os.environ | {"TMPDIR": str(temporary)}) as (process, _url):
        assert [*temporary.rglob("*.pt")]
        process.terminate()
        process.communicate(timeout=60)
    assert [*temporary.rglob("*.pt")] == []


@pytest.mark.sweep
def test_a_replaced_worker_serves_the_checkpoints_that_the_others_do(workdir):
    net, flags = rows.built()
    own = ("--model", flags["model"], "--input-shape", "3,12,12", "--checkpoints", ".")
    with (
        started("--workers", "2", *own, cwd=workdir) as (process, url),
        httpx.Client(
            base_url=f"{url}api/v1/models/custom/",
            headers={"Connection": "close"},
            trust_env=False,
            timeout=120,
        ) as client,
    ):
        expected = {}
        for step in (1, 2):
            net.head.bias[1] = step
            torch.save(net.state_dict(), f"epoch{step}.pt")
            expected[step] = pytest.approx(net(rows.X[:1]).softmax(1)[0].tolist())
        deadline = time.monotonic() + 60
        while client.get("run").json()["steps"] != [1, 2]:
            assert time.monotonic() < deadline
        net.head.bias[1] = 9
        torch.save(net.state_dict(), "epoch2.pt")
        (workdir / "epoch1.pt").unlink()
        for child in psutil.Process(process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        given = {"tensor": rows.X[0].tolist()}
        assert client.post("predict", json=given).json()["probabilities"] == expected[2]
        assert client.post("predict?step=1", json=given).json()["probabilities"] == expected[1]


@pytest.mark.parametrize("stop", [swept(signal.SIGTERM), signal.SIGINT])
def test_work_that_outlasts_the_stop_is_refused_without_a_traceback(stop):
    path = "/api/v1/models/resnet-mini/shifts?reach=64"
    with (
        started() as (process, url),
        closing(HTTPConnection("127.0.0.1", httpx.URL(url).port)) as plain,
    ):
        plain.request("POST", path, json.dumps(SEVEN), {"Content-Type": "application/json"})
        streaming = f"{url}{path[1:]}&progress=true"
        with httpx.stream("POST", streaming, json=SEVEN, trust_env=False, timeout=60) as stream:
            lines = stream.iter_lines()
            assert "progress" in next(lines)
            process.send_signal(stop)
            with suppress(httpx.RemoteProtocolError):  # It is cut short, or ends with a refusal.
                assert "detail" in json.loads(list(lines)[-1])
        reply = plain.getresponse()
        assert (reply.status, reply.getheader("Retry-After")) == (503, "1")
        assert "stopping" in json.load(reply)["detail"]
        assert "Traceback" not in process.communicate(timeout=60)[1]


@pytest.mark.parametrize("workers", ["1", swept("2")])
def test_no_process_outlives_a_killed_server(workers):
    with started("--workers", workers) as (process, url):
        long = {"pixels": [[0] * 300] * 300}
        httpx.post(f"{url}api/v1/models/lenet/predict", json=long, trust_env=False, timeout=60)
        family = psutil.Process(process.pid).children(recursive=True)
        assert family
        process.kill()
        process.communicate(timeout=60)  # Each of them holds its output open.
    _gone, alive = psutil.wait_procs(family, timeout=10)
    assert [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == []
