"""What every route that takes an input does: read it, fit it to the model, and make a reply."""

from collections.abc import Callable

from fastapi import Request, Response

from convscope.jobs import Job
from convscope.network.capture import Network
from convscope.network.edits import edited
from convscope.pictures.fit import Fitted
from convscope.pictures.transform import Transform
from convscope.web.body import Upload, read_input
from convscope.web.parameters import InputQuery, SlowQuery, pool_of
from convscope.web.slow import answer_slowly
from convscope.zoo.inputs import NetworkInput
from convscope.zoo.model import Model


class Given:
    """The network as the request wants it, and the input before and after its `transform`."""

    def __init__(self, model: Model, step: int | None, sent: NetworkInput | Upload) -> None:
        transform, edits = (None, []) if isinstance(sent, Upload) else (sent.transform, sent.edits)
        self.network: Network = edited(model.network(step), edits or [])
        self.transform = transform or Transform()
        self.still: Fitted = sent.fitted(model)
        self.fitted = model.intake.transformed(self.still, transform) if transform else self.still


async def answer(
    request: Request,
    model: Model,
    query: InputQuery,
    reply: Callable[[Given], Response],
    slow_reply: bool = False,
) -> Response:
    body = await read_input(request, query)
    return await pool_of(request).run(
        lambda: reply(Given(model, query.step, body.content)),
        heavy=body.is_large or body.content.is_slow(model) or slow_reply or model.is_heavy,
    )


async def answer_with_job(
    request: Request, model: Model, query: SlowQuery, work: Callable[[Given], Job[object]]
) -> Response:
    body = await read_input(request, query)

    def job() -> Job[object]:
        return (yield from work(Given(model, query.step, body.content)))

    return await answer_slowly(request, job(), query.progress)
