"""The shipped nginx configuration, in a real nginx before two real servers."""

import asyncio
import os
import signal
import subprocess
import time
from contextlib import contextmanager

import httpx
import psutil
import pytest
import yaml

import convscope
from benchmarks.crowd import FRAMES_A_SECOND, Tally, student, together
from benchmarks.harness import ROOT, Server, free_port, is_healthy, serving
from convscope import limits
from tests.api import refusal

SHIPPED = (ROOT / "deploy/nginx.conf").read_text("utf-8")
KINDS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def proxying(nginx, folder, servers, prefix=""):
    """Only the addresses differ from those under Compose."""
    port = free_port()
    line = next(line for line in SHIPPED.splitlines() if "server app:8000" in line)
    lines = "\n".join(line.replace("app:8000", f"127.0.0.1:{one.port}") for one in servers)
    site = SHIPPED.replace(line, lines).replace("listen 80;", f"listen 127.0.0.1:{port};")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in KINDS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ {paths}\n{site.replace('${URL_PREFIX}', prefix)} }}"
    )
    command = [nginx, "-p", folder, "-e", folder / "log", "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            proxy = Server(port, process.pid, prefix)
            while not is_healthy(proxy):
                assert process.poll() is None, (folder / "log").read_text()
                time.sleep(0.05)
            yield proxy
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def survivor(nginx):
    with serving() as server:
        yield server


def test_no_request_fails_when_a_replica_is_killed(nginx, survivor, tmp_path):
    students, seconds, tally = 20, 4, Tally()
    with serving() as victim, proxying(nginx, tmp_path, [victim, survivor]) as proxy:

        async def kill():
            while tally.count() < 300:
                await asyncio.sleep(0.01)
            # Stopped first, it is sure to die with requests in hand.
            os.kill(victim.pid, signal.SIGSTOP)
            await asyncio.sleep(0.3)
            os.kill(victim.pid, signal.SIGKILL)

        together([kill(), *(student(proxy.port, n, seconds, tally) for n in range(students))])
        assert psutil.Process(victim.pid).status() == psutil.STATUS_ZOMBIE
    assert {status: len(times) for status, times in tally.times.items()} == {
        200: students * seconds * FRAMES_A_SECOND
    }
    assert "while reading response header from upstream" in (tmp_path / "log").read_text()


def test_under_a_prefix(nginx, survivor, tmp_path):
    with (
        proxying(nginx, tmp_path, [survivor], "/course/cnn") as proxy,
        httpx.Client(base_url=proxy.url, trust_env=False) as client,
        convscope.Client(proxy.url) as api,
    ):
        assert client.get(proxy.url.rstrip("/")).headers["location"] == "/course/cnn/"
        assert "<title>Explore" in client.get("").text
        assert api.predict({"sample": "mnist-0"}).label == "7"
        for size, words in ((limits.BODY_BYTES, "32 MB"), (limits.PLAYGROUND_BYTES, "80 MB")):
            reply = client.post("api/v1/models/lenet/predict", content=bytes(size + 1))
            assert words in refusal(reply, 413)


def test_compose_gives_nginx_what_its_configuration_names():
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text("utf-8"))["services"]
    assert "app" in services
    assert "CONVSCOPE_PORT=8000" in (ROOT / "Dockerfile").read_text("utf-8")
    assert "URL_PREFIX" in services["proxy"]["environment"]
    assert f"client_max_body_size {limits.PLAYGROUND_BYTES >> 20}m;" in SHIPPED
