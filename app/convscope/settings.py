"""Settings. Each is read from the variable CONVSCOPE_<NAME>; a command's flag overrides it."""

from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from convscope.errors import InvalidInput, explain


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CONVSCOPE_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1)
    data: Path = Path("~/.cache/convscope")
    mnist_url: str = "https://ossci-datasets.s3.amazonaws.com/mnist"


def load(**flags: Any) -> Settings:
    """The settings, with every flag that is not None laid over them."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise InvalidInput(f"Bad setting {explain(error.errors()[0])}") from error
