"""Requests that come as a notebook's messages."""

import asyncio
import json
from base64 import b64decode, b64encode

import pytest
from starlette.responses import StreamingResponse

from convscope import ConvscopeError
from convscope.web.app import create_app
from convscope.web.serving import channel as channels
from convscope.web.serving.background import Background
from convscope.web.serving.channel import Channel


def part(body=b"", is_last=True):
    return {"body": b64encode(body).decode(), "is_last": is_last}


def opening(path, method="GET", **headers):
    return {"head": {"method": method, "url": f"https://site.invalid/{path}", "headers": headers}}


def test_a_request_in_parts_gets_the_servers_own_answer_with_no_port(client):
    background = Background(create_app())
    channel = Channel(background.app)
    path, body = "api/v1/models/le%6Eet/activations?layers=conv1", b'{"sample": "mnist-3"}'

    def ask(**message):
        return background.run(channel.answer({"id": "a", **message}))

    head = opening(path, "POST", **{"content-type": "application/json"})
    assert "status" not in ask(**head, **part(body[:5], False))
    replies = [ask(**part(body[5:]))]
    while not replies[-1]["is_last"]:
        replies.append(ask())
    assert (replies[-1]["status"], replies[-1]["type"]) == (200, "application/json")
    answer = json.loads(b"".join(b64decode(reply["body"]) for reply in replies))
    assert answer == client.post(path, json=json.loads(body)).json()
    assert ask() == {"id": "a", "body": "", "is_last": True}
    assert background.known_url is None
    background.stop()
    with pytest.raises(ConvscopeError, match="closed"):
        _ = background.url


def test_long_work_comes_in_parts_and_ends_when_nobody_waits_for_it(monkeypatch):
    monkeypatch.setattr(channels, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(channels, "MOST_OPEN", 2)
    ended = asyncio.Queue()

    async def app(scope, receive, send):
        async def lines():
            try:
                yield b"begun"
                await asyncio.Event().wait()
            finally:
                ended.put_nowait(scope["path"])

        await StreamingResponse(lines())(scope, receive, send)

    async def use():
        channel = Channel(app)
        for name in "abc":
            reply = await channel.answer({"id": name, **opening(name), **part()})
            while not reply["body"]:
                reply = await channel.answer({"id": name})
            assert (b64decode(reply["body"]), reply["is_last"]) == (b"begun", False)
        assert await ended.get() == "/a"
        await channel.answer({"id": "c", "is_abandoned": True})
        assert await ended.get() == "/c"

    asyncio.run(asyncio.wait_for(use(), 60))
