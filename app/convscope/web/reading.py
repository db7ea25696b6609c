"""What every route that takes an input does: read it, fit it to the model, and make a reply."""

from collections.abc import Callable

from fastapi import Request, Response

from convscope.pictures.fit import Fitted
from convscope.web.body import is_heavy, read_input
from convscope.web.parameters import InputQuery, pool_of
from convscope.zoo.model import Model


async def answer(
    request: Request,
    model: Model,
    query: InputQuery,
    reply: Callable[[Fitted], Response],
    slow_reply: bool = False,
) -> Response:
    pool = pool_of(request)
    given = await read_input(request, query.fit, pool)
    return await pool.run(
        lambda: reply(given.fitted(model)),
        heavy=slow_reply or model.is_heavy or is_heavy(given),
    )
