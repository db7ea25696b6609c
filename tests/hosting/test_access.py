"""Which other sites may call the API or frame the pages."""

import httpx
import pytest
import torch
from fastapi.testclient import TestClient
from torch import nn

import convscope
from convscope import InvalidInput, settings
from convscope.web.app import create_app
from tests.support.api import refusal
from tests.support.hosting import running

COURSE = "https://course.example"
PREDICT = "/api/v1/models/lenet/predict"


def served(client, **flags):
    return TestClient(create_app(client.app.state.library, settings.load(**flags)))


@pytest.mark.parametrize(
    "typed",
    [
        "https://course.example,http://localhost:3000",
        " https://Course.Example/ , http://localhost:3000/ ",
        "https://course.example:443/cs101/week-3?x=1 http://localhost:3000",
        "https://course.example\uff0chttp://localhost:3000,",
        '["https://course.example", "http://localhost:3000"]',
    ],
)
def test_origins_are_read_as_people_type_them(typed, monkeypatch):
    loaded = settings.load(api_origins=typed)
    assert loaded.api_origins == [COURSE, "http://localhost:3000"]
    for name, value in loaded.variables().items():
        monkeypatch.setenv(name, value)
    assert settings.load() == loaded


@pytest.mark.parametrize(
    "flags",
    [
        {"api_origins": "course.example"},
        {"frame_origins": "https://*.example"},
        {"frame_origins": "https://a.example; script-src *"},
        {"frame_origins": "ftp://a.example"},
    ],
)
def test_a_bad_setting_shows_how_to_write_it(flags):
    with pytest.raises(InvalidInput, match=r"https://course\.example"):
        settings.load(**flags)


def test_only_a_listed_origin_may_read_the_api(client):
    def allowed(server, origin, body):
        reply = server.post(PREDICT, json=body, headers={"Origin": origin})
        return reply.headers.get("access-control-allow-origin")

    open_to_course = served(client, api_origins=COURSE)
    for body in ({"sample": "mnist-0"}, {"mistake": 1}):
        assert allowed(client, COURSE, body) is None
        assert allowed(open_to_course, COURSE, body) == COURSE
        assert allowed(open_to_course, "https://other.example", body) is None
        assert allowed(served(client, api_origins="*"), COURSE, body) == "*"


@pytest.mark.parametrize("page", ["/", "/playground", "/experiments", "/learn", "/docs"])
def test_every_page_has_a_strict_policy(client, page):
    def policy(server):
        directives = server.get(page).headers["content-security-policy"].split("; ")
        return dict(directive.split(" ", 1) for directive in directives)

    usual = policy(client)
    assert usual["connect-src"] == "'self' blob:"
    rest = [value for name, value in usual.items() if name not in ("script-src", "connect-src")]
    assert set(" ".join(rest).split()) == {"'none'", "'self'", "data:"}
    assert usual["default-src"] == "'none'"
    assert usual["script-src"] == "'self' 'wasm-unsafe-eval'"
    assert usual["frame-ancestors"] == "'self'"
    framed = policy(served(client, frame_origins=COURSE))
    assert framed == usual | {"frame-ancestors": f"'self' {COURSE}"}
    assert "frame-ancestors" not in policy(served(client, frame_origins="*"))


@pytest.fixture(scope="module")
def private():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONVSCOPE_HOSTS", "Lab.example, http://other.example:9, [fd00::1]")
        viewer = convscope.show(nn.Sequential(nn.Flatten()), torch.ones(1, 1, 2, 2), block=False)
    with viewer:
        yield viewer.url


def answer_as(host, url):
    headers = {"Host": host.format(port=httpx.URL(url).port)}
    return httpx.get(f"{url}api/v1/models", headers=headers, trust_env=False)


@pytest.mark.parametrize(
    "host",
    [
        *("localhost:{port}", "127.0.0.1:{port}", "[::1]:{port}", "cnn.localhost:{port}"),
        *("lab.example:{port}", "OTHER.example.:{port}", "[fd00::1]:{port}"),
        *("localhost:1", "127.0.0.1", "lab.example", "lab.example:8443"),
    ],
)
def test_a_private_model_answers_to_its_own_and_listed_names_on_any_port(private, host):
    assert answer_as(host, private).is_success


@pytest.mark.parametrize("port", [":{port}", ":1", ""], ids=["own", "tunnel", "usual"])
@pytest.mark.parametrize("name", ["page.example", "localhost.example", "127.0.0.1.example"])
def test_it_refuses_another_name_on_any_port(private, name, port):
    assert "CONVSCOPE_HOSTS" in refusal(answer_as(name + port, private), 403)


def test_built_in_models_answer_to_any_name(client):
    with running(create_app(client.app.state.library, is_loopback=True)) as url:
        assert answer_as("page.example:{port}", url).is_success
