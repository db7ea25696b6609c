"""Heavy work: what counts as it, and that too much of it is turned away while drawing goes on."""

import asyncio
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from convscope import Busy, limits
from convscope.jobs import advance
from convscope.web.app import create_app
from convscope.web.serving import progress
from convscope.web.serving.json_worker import run_in_worker
from convscope.web.serving.pool import Pool
from tests.support.api import BASE, refusal
from tests.support.handwriting import strokes

PLAYGROUND = "/api/v1/playground"
GRID = [[0] * 200] * 200


def run(scenario):
    """On a thread of its own, because Playwright keeps a loop running on this one."""
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, scenario()).result()


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (f"{BASE}/predict", {"image": "AAAA"}),
        (f"{BASE}/predict", {"pixels": GRID}),
        (f"{BASE}/predict", {"sample": "mnist-0", "retouch": [{"points": [[1, 1]] * 2000}]}),
        (f"{BASE}/predict", {"strokes": [{"points": [[0, 0], [280, 280]] * 100}]}),
        (f"{BASE}/predict", {"strokes": [{"points": [[9, 9]] * 200, "width": 280}]}),
        (f"{BASE}/predict", {"strokes": strokes("2"), "placement": [0.1, 0.01, 0, 0.1, 0, 0]}),
        (f"{BASE}/attribution", {"sample": "mnist-0"}),
        (f"{PLAYGROUND}/convolve", {"input": GRID, "kernel": [[1]]}),
        (f"{PLAYGROUND}/convolve", {"input": [[1]], "kernel": [[1]], "padding": 500}),
        (f"{PLAYGROUND}/parse", {"text": "1 " * 5000}),
        (f"{PLAYGROUND}/architecture", {"input": [1, 8, 8], "layers": [{"x" * 70_000: 1}]}),
    ],
)
def test_a_full_pool_turns_away_heavy_work_but_no_drawing(client, lenet, monkeypatch, path, body):
    monkeypatch.setattr(client.app.state.pool, "capacity", 0)
    response = client.post(path, json=body)
    assert "busy" in refusal(response, 503)
    assert response.headers["retry-after"] == "1"
    assert lenet.predict({"strokes": strokes("2") * 3})["label"] == "2"


def test_a_job_that_asks_a_closed_pool_for_its_next_piece_is_refused():
    pool = Pool()
    pool.close()
    with pytest.raises(Busy, match="stopping"):
        run(lambda: pool.run(int, is_admitted=True))


def test_the_pool_has_room_again_once_work_ends():
    async def scenario():
        pool, gate = Pool(capacity=1), threading.Event()
        first = asyncio.create_task(pool.run(gate.wait))
        await asyncio.sleep(0)
        with pytest.raises(Busy):
            await pool.run(int)
        gate.set()
        await first
        with pytest.raises(ZeroDivisionError):
            await pool.run(lambda: 1 / 0)
        assert await pool.run(lambda: 7) == 7
        pool.close()

    run(scenario)


def test_work_that_waits_too_long_is_refused_and_never_done():
    async def scenario():
        pool, gate, done = Pool(patience=0.05), threading.Event(), []
        started = threading.Event()
        first = asyncio.create_task(
            pool.run(lambda: started.set() or gate.wait(), is_admitted=True)
        )
        admitted = asyncio.create_task(pool.run(lambda: done.append("piece"), is_admitted=True))
        await asyncio.to_thread(started.wait)
        with pytest.raises(Busy):
            await pool.run(lambda: done.append("late"))
        gate.set()
        await asyncio.gather(first, admitted)
        pool.close()
        assert done == ["piece"]

    run(scenario)


def test_bodies_in_hand_are_bounded_and_a_stalled_one_is_let_go(client, monkeypatch):
    monkeypatch.setattr(limits, "HELD_BYTES", 300_000)
    monkeypatch.setattr(limits, "STALL_SECONDS", 1)
    padded = json.dumps({"sample": "mnist-0"}).encode() + b" " * 200_000

    async def scenario():
        app, has_stalled = create_app(client.app.state.library), asyncio.Event()

        async def stalling():
            yield padded
            has_stalled.set()
            await asyncio.Event().wait()

        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url=f"http://test{BASE}") as own:
            stalled = asyncio.create_task(own.post("predict", content=stalling()))
            await has_stalled.wait()
            assert "busy" in refusal(await own.post("predict", content=padded), 503)
            assert (await own.post("predict", json={"strokes": strokes("2")})).is_success
            assert "stopped arriving" in refusal(await stalled, 408)
            assert (await own.post("predict", content=padded)).json()["label"] == "7"
        app.state.pool.close()

    run(scenario)


def asgi_post(app, path, receive):
    """The status of the answer to a request whose messages `receive` gives."""
    scope = {"type": "http", "method": "POST", "path": path, "query_string": b"", "headers": []}
    sent = []

    async def send(message):
        sent.append(message)

    run(lambda: app(scope, receive, send))
    return sent[0]["status"]


def test_a_body_that_never_starts_is_let_go(client, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0)
    assert asgi_post(client.app, f"{BASE}/predict", lambda: asyncio.Event().wait()) == 408


@pytest.mark.parametrize(
    ("route", "settings"),
    [("convolve", {"kernel": [[1] * 100] * 100}), ("pool", {"size": 100, "stride": 1})],
)
def test_a_long_convolution_ends_when_its_caller_goes(client, monkeypatch, route, settings):
    body = json.dumps({"strokes": strokes("2")} | settings).encode()
    messages, pieces = [{"type": "http.request", "body": body}], []
    monkeypatch.setattr(progress, "advance", lambda job: pieces.append(advance(job)) or pieces[-1])

    async def receive():
        return messages.pop() if messages else {"type": "http.disconnect"}

    assert asgi_post(client.app, f"{PLAYGROUND}/{route}", receive) == 400
    assert len(pieces) == 1
    assert pieces[0] < 0.1


def test_long_json_is_read_in_a_process_without_torch(client, lenet):
    assert lenet.predict({"pixels": GRID, "edits": []})["blank"]
    client.post(f"{PLAYGROUND}/pool", json={"input": GRID}).raise_for_status()
    ragged = {"input": [*GRID, [0]], "kernel": [[1]]}
    reply = client.post(f"{PLAYGROUND}/convolve", json=ragged, headers={"Accept-Language": "zh"})
    assert "input[200] 是" in reply.json()["detail"]
    loaded = run_in_worker(lambda: set(sys.modules))
    assert "convscope.web.schemas.playground" in loaded
    assert "torch" not in loaded


def test_that_process_is_replaced_if_it_dies():
    with pytest.raises(Busy):
        run_in_worker(lambda: os._exit(1))
    assert run_in_worker(os.getpid) != os.getpid()
