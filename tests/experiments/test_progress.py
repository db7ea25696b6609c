"""Long work reports its progress, takes turns, and stops when its caller goes."""

import gc
import json
import threading
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import httpx
import pytest
from fastapi import Request

from convscope import InvalidInput
from convscope.web.app import create_app
from convscope.web.serving.progress import answer_with_progress
from tests.support.api import refusal
from tests.support.hosting import running

SEVEN = {"sample": "mnist-0"}


@pytest.mark.parametrize(
    ("route", "given", "query"),
    [("shifts", SEVEN, {}), ("attribution", SEVEN, {"method": "occlusion", "fill": 1})],
)
def test_progress_rises_to_the_same_result(lenet, route, given, query):
    reply = lenet.post(route, given, progress=True, **query)
    assert reply.headers["content-type"] == "application/x-ndjson"
    *lines, last = map(json.loads, reply.text.splitlines())
    shares = [line["progress"] for line in lines]
    assert len(set(shares)) > 2
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert last == {"result": lenet.post(route, given, **query).json()}


def test_a_bad_request_keeps_its_status(lenet):
    assert "no class" in refusal(lenet.post("shifts", SEVEN, progress=True, target="x"), 422)


@pytest.fixture
def endless(client):
    """A server with a job that never ends unless it fails. It says when that begins and ends."""
    app = create_app(client.app.state.library)
    job = SimpleNamespace(pieces=0, begun=threading.Event(), ended=threading.Event())

    def work(fails):
        try:
            while True:
                job.begun.set()
                job.pieces += 1
                yield 0.5
                if fails:
                    raise InvalidInput("It went wrong.")
        finally:
            job.ended.set()

    @app.get("/job")
    async def run(request: Request, progress: bool, fails: bool = False):
        return await answer_with_progress(request, work(fails), progress)

    with running(app) as url, httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        yield http, job


def comes_to_an_end(job):
    """A generator is closed once nothing refers to it, so nothing can run it any more."""
    for _ in range(600):
        if job.ended.wait(0.1):
            return True
        gc.collect()
    return False


def test_other_work_goes_on_beside_a_job_which_stops_when_abandoned(endless):
    http, job = endless
    with http.stream("GET", "job?progress=true") as reply:
        lines = reply.iter_lines()
        assert json.loads(next(lines)) == {"progress": 0.5}
        before = job.pieces
        assert http.post("api/v1/models/mlp/shifts", json=SEVEN).json()["target"] == 7
        assert job.pieces > before
        assert not job.ended.is_set()
    assert comes_to_an_end(job)


def test_a_job_without_progress_stops_too(endless):
    http, job = endless
    with closing(HTTPConnection("127.0.0.1", http.base_url.port)) as connection:
        connection.request("GET", "/job?progress=false")
        assert job.begun.wait(60)
        assert not job.ended.is_set()
    assert comes_to_an_end(job)


def test_a_late_refusal_is_the_last_line(endless):
    lines = endless[0].get("job?progress=true&fails=true").text.splitlines()
    assert json.loads(lines[-1]) == {"detail": "It went wrong."}
