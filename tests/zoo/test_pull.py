"""The photo model is downloaded by a command, and never by a visitor."""

import shutil
import socket
import subprocess
import sys

import httpx
import pytest

from benchmarks.harness import serving
from tests.support.api import refusal
from tests.support.commands import run_convscope

PULL = [sys.executable, "-m", "convscope", "pull", "resnet18"]


def test_a_server_waits_for_the_command_and_then_needs_no_restart(
    tmp_path, monkeypatch, photo_weights
):
    cache = tmp_path / "hub"
    monkeypatch.setenv("HF_HUB_CACHE", str(cache))
    with socket.create_server(("127.0.0.1", 0)) as hub, monkeypatch.context() as only_server:
        only_server.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
        with serving() as server, httpx.Client(base_url=server.url, trust_env=False) as client:
            only_server.undo()

            def ask():
                return client.post("api/v1/models/resnet18/predict", json={"sample": "cat"})

            listed = client.get("api/v1/models").json()["models"][3]
            assert (listed["available"], listed["command"]) == (False, "convscope pull resnet18")
            assert "convscope pull resnet18" in refusal(ask(), 404)
            assert 'data-command="convscope pull resnet18"' in client.get("?model=resnet18").text

            for repository in photo_weights.parents[3].glob("models--*--resnet[-1]*"):
                shutil.copytree(repository, cache / repository.name, symlinks=True)
            next(cache.glob("*resnet18*/snapshots/*/model.safetensors")).write_bytes(b"damaged")
            assert "damaged; run `convscope pull resnet18`" in refusal(ask(), 404)

            for config in cache.glob("*/snapshots/*/config.json"):
                config.write_bytes(b"{")
            assert "damaged; run `convscope pull resnet18`" in refusal(ask(), 404)

            pulled = subprocess.run(PULL, capture_output=True, text=True, check=True)
            assert "resnet18 is ready" in pulled.stdout
            assert ask().json()["label"] == "Egyptian cat"
            assert client.get("api/v1/models").json()["models"][3]["available"]
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()


def test_without_a_network_it_says_so_in_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    result = run_convscope("pull", "resnet18")
    (line,) = result.stderr.splitlines()
    assert line.startswith("convscope: Cannot download config.json of timm/resnet18.a1_in1k")
    assert result.returncode == 1
