"""Several servers behind nginx."""

import asyncio
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import yaml

import convscope
from benchmarks.crowd import Tally, student, together
from benchmarks.harness import ROOT, serving
from convscope import limits
from tests.support.api import refusal
from tests.support.proxy import SHIPPED, proxying


def test_no_request_fails_when_a_replica_is_killed(server, tmp_path):
    students, seconds, rate, tally = 20, 4, 15, Tally()

    def draw(*others):
        jobs = [
            *others,
            *(student(proxy.port, n, seconds / 2, tally, rate) for n in range(students)),
        ]
        with ThreadPoolExecutor() as thread:  # Playwright may keep a loop running on this one.
            thread.submit(together, jobs).result()

    async def kill(count):
        while tally.count() < count:
            await asyncio.sleep(0.01)
        os.kill(victim.pid, signal.SIGKILL)

    with serving() as victim, proxying(tmp_path, [victim, server]) as proxy:
        draw()
        # Stopped while idle, it dies with requests in hand, but with no reply half sent.
        os.kill(victim.pid, signal.SIGSTOP)
        draw(kill(tally.count() + 30))
        assert psutil.Process(victim.pid).status() == psutil.STATUS_ZOMBIE
    assert {status: len(times) for status, times in tally.times.items()} == {
        200: students * seconds * rate
    }
    assert "while reading response header from upstream" in (tmp_path / "log").read_text()


def test_under_a_prefix(server, tmp_path):
    with (
        proxying(tmp_path, [server], "/course/cnn") as proxy,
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
