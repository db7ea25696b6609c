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
from convscope.zoo.custom.run import LOOK_SECONDS, Checkpoints
from convscope.zoo.library import Library
from convscope.zoo.model import Model


async def run_background_tasks(library: Library, pool: Pool, is_quiet: bool) -> None:
    """Until it is cancelled. If it `is_quiet`, findings are only on the pages."""
    run = library.first.run
    tasks = [_unload_idle(library, pool), _survey_each(library, pool, is_quiet)]
    if run and run.is_deciding:
        tasks.append(_look(run, pool))
    with suppress(Busy):  # The server is stopping.
        await asyncio.gather(*tasks)


async def _unload_idle(library: Library, pool: Pool) -> None:
    while True:
        await asyncio.sleep(60)
        await pool.run(library.unload_idle, is_admitted=True)


async def _look(run: Checkpoints, pool: Pool) -> None:
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        await pool.run(run.look, is_admitted=True)


async def _survey_each(library: Library, pool: Pool, is_quiet: bool) -> None:
    """The user's model, and each newer one that its run gives."""
    said: set[str] = set()
    while library.first.data:
        turn = partial(advance, _survey(library, said, is_quiet))
        while not isinstance(state := await pool.run(turn, is_admitted=True), Done):
            pass
        if not library.first.run:
            return
        await asyncio.sleep(LOOK_SECONDS)
        while library.if_loaded(state.result.id) is state.result:
            await asyncio.sleep(LOOK_SECONDS)


def _survey(library: Library, said: set[str], is_quiet: bool) -> Job[Model]:
    """The pass over a user's data, and then one for each checkpoint."""

    def say(words: str, lead: str = "") -> None:
        """As a run grows, the same is not said again with other figures."""
        if (kind := getattr(words, "template", words)) not in said and not is_quiet:
            said.add(kind)
            print(f"convscope: {lead}{words}", file=sys.stderr, flush=True)

    model = library.first
    try:
        model = library.find(model.id)
        survey = yield from surveyed(model)
        if names := [quoted(one.name) for one in survey.skipped]:
            say(f"skipped {listed(names, 3)}. The page says why.")
        for words in (yield from diagnosis(model, None, survey)).findings:
            say(words, "" if model.own_step is None else f"at step {model.own_step}: ")
        yield from history(model)
    except ConvscopeError as error:
        say(f"the pass over the data has stopped. {error}")
    return model
