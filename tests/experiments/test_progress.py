"""Long work reports its progress, takes turns, and stops when its caller goes."""

import json
import time

import httpx
import pytest
from fastapi import Request

from convscope import InvalidInput
from convscope.web.app import create_app
from convscope.web.serving.progress import answer_with_progress
from tests.api import refusal
from tests.browser.hosting import running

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


@pytest.fixture(scope="module")
def endless():
    """A server with a job that never ends unless it fails, and a list that grows as it runs."""
    app, pieces = create_app(), []

    def job(fails):
        while True:
            pieces.append(None)
            yield 0.5
            if fails:
                raise InvalidInput("It went wrong.")
            time.sleep(0.01)

    @app.get("/job")
    async def run(request: Request, progress: bool, fails: bool = False):
        return await answer_with_progress(request, job(fails), progress)

    with running(app) as url, httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        yield client, pieces


def comes_to_rest(pieces):
    for _ in range(20):
        count = len(pieces)
        time.sleep(1)
        if count == len(pieces):
            return True
    return False


def test_other_work_goes_on_beside_a_job_which_stops_when_abandoned(endless):
    client, pieces = endless
    with client.stream("GET", "job?progress=true") as reply:
        lines = reply.iter_lines()
        assert json.loads(next(lines)) == {"progress": 0.5}
        before = len(pieces)
        assert client.post("api/v1/models/mlp/shifts", json=SEVEN).json()["target"] == 7
        assert len(pieces) > before
    assert comes_to_rest(pieces)


def test_a_job_without_progress_stops_too(endless):
    client, pieces = endless
    before = len(pieces)
    with pytest.raises(httpx.ReadTimeout):
        client.get("job?progress=false", timeout=2)
    assert comes_to_rest(pieces)
    assert len(pieces) > before


def test_a_late_refusal_is_the_last_line(endless):
    lines = endless[0].get("job?progress=true&fails=true").text.splitlines()
    assert json.loads(lines[-1]) == {"detail": "It went wrong."}
