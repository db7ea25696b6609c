"""What every route that takes an input does: read it, fit it to the model, and make a reply."""

import asyncio
from collections.abc import Callable

from fastapi import Request, Response

from convscope.jobs import Job
from convscope.network.capture import Network
from convscope.network.edits import edited
from convscope.pictures.fit import Fitted
from convscope.pictures.transform import Transform
from convscope.web.body import Body, read_input
from convscope.web.parameters import InputQuery, SlowQuery, pool_of
from convscope.web.slow import answer_slowly
from convscope.zoo.inputs import NetworkInput, Upload
from convscope.zoo.model import Model


class Given:
    """The network as the request wants it, and the input before and after its `transform`."""

    def __init__(self, model: Model, step: int | None, body: Body[NetworkInput | Upload]) -> None:
        intake, samples = model.intake, model.samples
        prepared = body.then(lambda sent: sent.prepared(intake, samples))
        transform = prepared.transform
        self.network: Network = edited(model.network(step), prepared.edits)
        self.transform = transform or Transform()
        self.still: Fitted = prepared.still
        self.fitted = intake.transformed(self.still, transform) if transform else self.still


async def answer(
    request: Request,
    model: Model,
    query: InputQuery,
    reply: Callable[[Given], Response],
    slow_reply: bool = False,
) -> Response:
    body = await read_input(request, query)
    await _let_others_catch_up()
    is_slow = body.is_large or body.content.is_slow(model.intake, model.samples)
    if is_slow or slow_reply or model.is_heavy:
        return await pool_of(request).run(lambda: reply(Given(model, query.step, body)))
    await _let_others_catch_up()
    given = Given(model, query.step, body)
    await _let_others_catch_up()
    response = reply(given)
    await _let_others_catch_up()
    return response


async def _let_others_catch_up() -> None:
    """Frames that arrive together then take each step in turn, while its code is in the cache."""
    await asyncio.sleep(0)


async def answer_with_job(
    request: Request, model: Model, query: SlowQuery, work: Callable[[Given], Job[object]]
) -> Response:
    body = await read_input(request, query)

    def job() -> Job[object]:
        return (yield from work(Given(model, query.step, body)))

    return await answer_slowly(request, job(), query.progress)
