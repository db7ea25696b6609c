"""A server's background tasks, which take turns with the requests."""

import asyncio
import sys
from contextlib import suppress
from functools import partial

from convscope.errors import Busy, ConvscopeError, listed, quoted
from convscope.experiments.comparison import history
from convscope.experiments.diagnosis import diagnosis
from convscope.experiments.survey import surveyed
from convscope.jobs import Done, Job, advance
from convscope.web.serving.pool import Pool
from convscope.zoo.library import Library
from convscope.zoo.model import Model


async def run_background_tasks(library: Library, pool: Pool) -> None:
    """Until it is cancelled."""
    with suppress(Busy):  # The server is stopping.
        if library.first.data:
            turn = partial(advance, _survey(library.first))
            while not isinstance(await pool.run(turn, is_admitted=True), Done):
                pass
        while True:
            await asyncio.sleep(60)
            await pool.run(library.unload_idle, is_admitted=True)


def _survey(model: Model) -> Job[None]:
    """The pass over a user's data, and then one for each checkpoint."""
    try:
        survey = yield from surveyed(model)
        if names := [quoted(one.name) for one in survey.skipped]:
            _say(f"skipped {listed(names, 3)}. The page says why.")
        for words in (yield from diagnosis(model, model.network(), survey)):
            _say(words)
        yield from history(model)
    except ConvscopeError as error:
        _say(f"the pass over the data has stopped. {error}")


def _say(words: str) -> None:
    print(f"convscope: {words}", file=sys.stderr, flush=True)
