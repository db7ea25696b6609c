"""Settings. Each is read from the variable CONVSCOPE_<NAME>; a command's flag overrides it."""

import re
import unicodedata
from contextlib import suppress
from ipaddress import IPv6Address
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AnyHttpUrl,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from convscope.errors import InvalidInput, explain, quoted
from convscope.pictures.fit import Fit
from convscope.pictures.ranges import Range

_PREFIX = "CONVSCOPE_"
OF_A_MODEL = (
    *("weights", "input_shape", "pixels", "mean", "std", "classes", "fit"),
    *("output", "invert", "transpose", "multi_label", "dataset", "checkpoints"),
)


def _split(given: object) -> object:
    """`1,28,28`, also as `(1, 28, 28)` or `1x28x28`."""
    if not isinstance(given, str):
        return given
    return re.findall(r"[^\s,x×()\[\]]+", unicodedata.normalize("NFKC", given).lower())


_Listed = BeforeValidator(_split)


def _range(given: object) -> object:
    """`0..255`, also as `0-255` or `[0, 255]`."""
    text = unicodedata.normalize("NFKC", str(given)).lower().replace("−", "-").strip("()[] '\"")
    return given and re.sub(r"(?<=\d)\s*(\.\.+|[-–,:]|to)\s*\+?", "..", text)


def _entries(given: object) -> list[str]:
    """Of a list, or of text with commas or spaces between them."""
    text = ",".join(given) if isinstance(given, list) else str(given)
    entries = re.split(r"[\s,;]+", unicodedata.normalize("NFKC", text))
    return [entry.strip("'\"[]") for entry in entries if entry.strip("'\"[]")]


def _origins(given: object) -> list[str]:
    """A whole page's address gives its origin."""
    return [_origin(entry) for entry in _entries(given)]


def _hosts(given: object) -> list[str]:
    """A name with a port, or a whole address, gives the name alone."""
    return [_host(entry) for entry in _entries(given)]


def _host(address: str) -> str:
    with suppress(ValueError):  # An entry has lost the brackets at its ends.
        return str(IPv6Address(address.rpartition("[")[2].partition("]")[0]))
    url = AnyHttpUrl(address if "://" in address else f"http://{address}")
    return (url.host or "").rstrip(".")


def _origin(address: str) -> str:
    """As a browser writes it."""
    with suppress(ValidationError):
        url = AnyHttpUrl(address)
        port = "" if url.port == {"http": 80, "https": 443}[url.scheme] else f":{url.port}"
        if re.fullmatch(r"[\w.-]+|\[[\w:]+\]", url.host or ""):
            return f"{url.scheme}://{url.host}{port}"
    if address != "*":
        raise ValueError(f"Write an origin as https://course.example, or *, not {quoted(address)}")
    return address


def _public_url(given: object) -> str | None:
    """It ends in a slash."""
    if given is None:
        return None
    with suppress(ValidationError):
        url = AnyHttpUrl(str(given).strip())
        if not (url.username or url.password or re.search("[?#]", str(url))):
            return str(url).rstrip("/") + "/"
    raise ValueError(f"Write the address as https://course.example/cnn, not {quoted(str(given))}")


_Origins = Annotated[list[str], NoDecode, BeforeValidator(_origins)]


class Access(BaseModel):
    """Who may reach the server from a browser, and where."""

    api_origins: _Origins = []
    """The other sites whose pages may call the API."""

    frame_origins: _Origins = []
    """Those that may show the pages in an iframe."""

    hosts: Annotated[list[str], NoDecode, BeforeValidator(_hosts)] = []
    """Further names for a server on loopback that holds a user's model."""

    public_url: Annotated[str | None, BeforeValidator(_public_url)] = None
    """Where visitors find the site. A link's preview needs the whole address of its picture."""


class Settings(BaseSettings, Access):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(1, ge=1)
    data: Path = Path("~/.cache/convscope")
    mnist_url: str = "https://ossci-datasets.s3.amazonaws.com/mnist"
    models: Path | None = None

    model: str | None = None
    weights: Path | None = None
    input_shape: Annotated[list[Annotated[int, Field(le=4096)]] | None, NoDecode, _Listed] = None
    pixels: Annotated[Range | None, BeforeValidator(_range)] = None
    mean: Annotated[list[float] | None, NoDecode, _Listed] = None
    std: Annotated[list[float] | None, NoDecode, _Listed] = None
    classes: Path | None = None
    fit: Fit | None = None
    output: str | None = None
    invert: bool = False
    transpose: bool = False
    multi_label: bool = False
    dataset: Path | None = None
    """The flag is `--data`. The setting `data` is the folder for downloads."""
    checkpoints: Path | None = None

    @model_validator(mode="after")
    def _describes_a_model(self) -> Self:
        for name in OF_A_MODEL:
            if getattr(self, name) not in (None, False) and self.model is None:
                raise ValueError(f"{flag_of(name)}: it needs --model, as in model.h5 or net.py:Net")
        return self

    def variables(self) -> dict[str, str]:
        """These settings as another process would read them."""
        return {
            _PREFIX + name.upper(): ",".join(
                map(str, value if isinstance(value, list) else [value])
            )
            for name, value in self
            if value is not None
        }


def flag_of(name: str) -> str:
    return "--data" if name == "dataset" else f"--{name.replace('_', '-')}"


def load(**flags: Any) -> Settings:
    """The settings, with every flag that is not None laid over them."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise InvalidInput(f"Bad setting {explain(error.errors()[0])}") from error
