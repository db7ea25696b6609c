"""The base of everything that is read from a user's JSON."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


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
