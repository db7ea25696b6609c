"""The base of everything that is read from a user's JSON."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from convscope.errors import TooLarge


def number(low: float, high: float, **more: Any) -> Any:
    """A field that takes no text, NaN or infinity."""
    return Field(ge=low, le=high, strict=True, allow_inf_nan=False, **more)


def at_most(count: int, refusal: Callable[[], TooLarge]) -> BeforeValidator:
    """Refuses a longer list before any of its items is looked at."""

    def check(given: Any) -> Any:
        if isinstance(given, list) and len(given) > count:
            raise refusal()
        return given

    return BeforeValidator(check)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _keeps_one_unknown_field(cls, given: Any) -> Any:
        """Pydantic would make an error for each of a million."""
        known = cls.__pydantic_fields__
        if isinstance(given, dict) and len(given) > len(known):
            return next({name: None} for name in given if name not in known)
        return given
