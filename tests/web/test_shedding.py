import asyncio

import httpx
from fastapi import FastAPI

from convscope.web.serving.shedding import CROWD, Shedding
from tests.web.test_pool import run


def test_only_a_crowded_worker_sends_a_client_away_and_one_at_a_time():
    async def closed(clients):
        app, everyone = FastAPI(), asyncio.Barrier(clients)

        @app.get("/")
        async def wait():
            await everyone.wait()

        transport = httpx.ASGITransport(Shedding(app, pause=1000))
        async with httpx.AsyncClient(transport=transport) as client:
            replies = await asyncio.gather(*(client.get("http://test/") for _ in range(clients)))
        assert all(reply.is_success for reply in replies)
        return sum(reply.headers.get("connection") == "close" for reply in replies)

    async def scenario():
        assert [await closed(clients) for clients in (CROWD - 1, CROWD, 5 * CROWD)] == [0, 1, 1]

    run(scenario)
