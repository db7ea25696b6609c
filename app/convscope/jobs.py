"""Long work in short pieces, so that it can report progress, take turns and be abandoned."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

Result = TypeVar("Result")

Job: TypeAlias = Generator[float, None, Result]
"""Yields the share that is done after each piece, and returns its result."""


@dataclass(frozen=True)
class Done(Generic[Result]):
    result: Result


def advance(job: Job[Result]) -> float | Done[Result]:
    try:
        return next(job)
    except StopIteration as end:
        return Done(end.value)
