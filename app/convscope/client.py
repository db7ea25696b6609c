"""A client for the JSON API, which takes pictures and arrays and gives NumPy arrays."""

import io
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeAlias
from urllib.parse import quote

import httpx
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from convscope.arrays import Floats
from convscope.errors import (
    Busy,
    ConvscopeError,
    InvalidInput,
    NotAPicture,
    NotFound,
    TooLarge,
    failure,
)
from convscope.pictures.fit import Fit
from convscope.pictures.ranges import Range

Input: TypeAlias = (
    str | os.PathLike[str] | bytes | io.IOBase | Image.Image | Mapping[str, Any] | ArrayLike
)
"""A picture file (its path, its bytes or itself), a PIL image, the API's own JSON, or an array.

An array of H×W is grey, and one of H×W×3 or 4 is colour: 0–255, or 0–1 when no value exceeds 1.
Floats of C×H×W or 1×C×H×W are the network's input itself.
"""

_ERRORS = {404: NotFound, 413: TooLarge, 415: NotAPicture, 422: InvalidInput, 503: Busy}
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
_ARRAYS = ("inputs", "weight", "products", "channel_sums", "exponentials")


@dataclass(frozen=True, eq=False)
class Prediction:
    """With no ink, `blank` is true and the rest is None. A picture has only a `placement`."""

    label: str | None
    index: int | None
    probabilities: Floats | None
    blank: bool
    placement: list[float] | None


class Client:
    """For one model of one server: by default, the one that the page at `url` opens with.

    `range` is that of each request.
    A refusal is raised as a `ConvscopeError`, in the server's own words.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        model: str | None = None,
        timeout: float = 60,
        *,
        range: Range | None = None,
    ) -> None:
        address = httpx.URL(url if "://" in url else f"http://{url}")
        self._model: str | None = model or address.params.get("model")
        self._range = range
        address = address.copy_with(query=None, fragment=None)
        # A proxy named in the environment could not reach this computer's own server.
        is_local = address.host in ("127.0.0.1", "localhost", "::1")
        self._http = httpx.Client(base_url=address, timeout=timeout, trust_env=not is_local)

    @property
    def model(self) -> str:
        self._model = self._model or str(self.models()[0]["id"])
        return self._model

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def models(self) -> list[dict[str, Any]]:
        return list(self._ask([]).json()["models"])

    def describe(self) -> dict[str, Any]:
        """The model's classes and its graph of layers."""
        return dict(self._ask([self.model]).json())

    def predict(
        self, given: Input, *, fit: Fit | None = None, step: int | None = None
    ) -> Prediction:
        reply = self._ask([self.model, "predict"], given, fit=fit, step=step).json()
        shares = None if reply["index"] is None else np.array(reply["probabilities"], np.float32)
        return Prediction(
            reply["label"], reply["index"], shares, reply["blank"], reply["placement"]
        )

    def activations(
        self,
        given: Input,
        layers: str | Iterable[str] | None = None,
        *,
        channels: int | Iterable[int] | str | None = None,
        max_size: int | None = None,
        fit: Fit | None = None,
        step: int | None = None,
    ) -> dict[str, Floats]:
        """Exact values by layer name, in execution order."""
        query = {"layers": _joined(layers), "channels": _joined(channels), "max_size": max_size}
        path = [self.model, "activations"]
        return _arrays(self._ask(path, given, format="npz", fit=fit, step=step, **query))

    def gradients(
        self,
        given: Input,
        label: int | str,
        layers: str | Iterable[str] | None = None,
        **settings: object,
    ) -> dict[str, Any]:
        """The `loss` if `label` is the true class, and its gradient in `layers`, by name.

        Each layer has `values`, and perhaps `weight` and `bias`. `settings` are the route's.
        """
        query = {k: _joined(v) for k, v in (settings | {"label": label, "layers": layers}).items()}
        reply = self._ask([self.model, "gradients"], given, **query).json()
        parts = ("values", "weight", "bias")
        return {
            "loss": reply["loss"],
            "layers": {
                layer["name"]: {k: np.array(layer[k], np.float32) for k in parts if k in layer}
                for layer in reply["layers"]
            },
        }

    def weights(
        self, layer: str, index: int | None = None, *, step: int | None = None
    ) -> dict[str, Floats]:
        """The `weight`, and `bias` if there is one, of a layer or of its filter `index`."""
        part = ["weights"] if index is None else ["filters", str(index)]
        return _arrays(self._ask([self.model, "layers", layer, *part], format="npz", step=step))

    def edited_weights(
        self, layer: str, edits: Sequence[Mapping[str, Any]], *, step: int | None = None
    ) -> dict[str, Floats]:
        """A layer's weights once `edits`, as the API takes them, have been made."""
        path = [self.model, "layers", layer, "weights"]
        return _arrays(self._ask(path, {"edits": edits}, format="npz", step=step))

    def working(
        self,
        given: Input,
        layer: str,
        unit: int | Sequence[int],
        *,
        fit: Fit | None = None,
        step: int | None = None,
    ) -> dict[str, Any]:
        """One unit's arithmetic. Padding that does not count is NaN."""
        path = [self.model, "layers", layer, "working"]
        reply = self._ask(path, given, unit=_joined(unit), fit=fit, step=step).json()
        return {k: np.array(v, float) if k in _ARRAYS else v for k, v in reply.items()}

    def attribution(
        self, given: Input, method: str = "gradcam", **settings: object
    ) -> dict[str, Any]:
        """Its `values` are H×W. `settings` are the route's, such as `target=3, versus=8`."""
        query = {name: _joined(value) for name, value in settings.items()}
        reply = self._ask([self.model, "attribution"], given, method=method, **query).json()
        return dict(reply, values=np.array(reply["values"], np.float32))

    def preferred(
        self, layer: str, index: int, *, seed: int = 0, step: int | None = None
    ) -> Floats:
        """The input that excites that filter most: C×H×W, from 0 to 1."""
        path = [self.model, "layers", layer, "filters", str(index), "preferred"]
        return np.array(self._ask(path, {}, seed=seed, step=step).json()["values"], np.float32)

    def accuracy(
        self, edits: Sequence[Mapping[str, Any]] = (), **settings: object
    ) -> dict[str, Any]:
        """On the model's data, or the sample digits. Here and below, `settings` are the route's."""
        return dict(self._ask([self.model, "accuracy"], {"edits": edits}, **settings).json())

    def survey(self, **settings: object) -> dict[str, Any]:
        """The accuracy, dead filters and skipped files, and what looks wrong."""
        return self._get("survey", **settings)

    def gallery(self, **settings: object) -> dict[str, Any]:
        """The samples with their answers, the most confident mistakes first."""
        return self._get("gallery", **settings)

    def health(self, layer: str, **settings: object) -> dict[str, Any]:
        """A layer's `dead` channels over the samples, and each one's `active_share`."""
        return self._get("layers", layer, "health", **settings)

    def history(self) -> list[dict[str, Any]]:
        """The `loss` and `accuracy` at each `step`."""
        return list(self._get("history")["snapshots"])

    def comparison(self, base: int, step: int | None = None, **settings: object) -> dict[str, Any]:
        """How far each filter moved from one step to the other, and the samples won and lost."""
        return self._get("comparison", base=base, step=step, **settings)

    def _get(self, *parts: str, **query: object) -> dict[str, Any]:
        return dict(self._ask([self.model, *parts], **query).json())

    def _ask(self, parts: list[str], /, *given: Input, **query: Any) -> httpx.Response:
        path = "/".join(["api/v1/models", *(quote(str(part), safe="") for part in parts)])
        query["range"] = self._range if parts else None
        params = {name: value for name, value in query.items() if value is not None}
        method, body = ("POST", _body(*given)) if given else ("GET", {})
        try:
            reply = self._http.request(method, path, params=params, **body)
        except httpx.ReadTimeout as error:
            raise Busy(
                f"{self._http.base_url} is slow to answer; try again, or pass a longer `timeout`."
            ) from error
        except httpx.TransportError as error:
            raise ConvscopeError(
                f"No answer from {self._http.base_url} ({error}); is `convscope serve` running?"
            ) from error
        if reply.headers.get("content-type") == "application/problem+json":
            raise _ERRORS.get(reply.status_code, ConvscopeError)(reply.json()["detail"])
        if reply.status_code in (429, 502, 503, 504):  # From a proxy
            raise Busy(f"{reply.url} answered with status {reply.status_code}; it may be busy.")
        if not reply.is_success:
            raise ConvscopeError(f"{reply.url} answered with status {reply.status_code}.")
        return reply


def _joined(given: object) -> str | None:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return ",".join(map(str, given))
    return None if given is None else str(given)


def _arrays(reply: httpx.Response) -> dict[str, Floats]:
    with np.load(io.BytesIO(reply.content)) as stored:
        return dict(stored)


def _body(given: Input) -> dict[str, Any]:
    sent = as_sent(given)
    return {"files": {"file": sent}} if isinstance(sent, bytes) else {"json": sent}


def as_sent(given: Input) -> bytes | dict[str, Any]:
    """A picture file, or the API's JSON."""
    if isinstance(given, Mapping):
        return _as_json(given)
    if isinstance(given, io.IOBase | bytearray | memoryview):
        given = given.read() if isinstance(given, io.IOBase) else bytes(given)
        if not isinstance(given, bytes):
            raise InvalidInput("That file was opened as text; open a picture with mode 'rb'.")
    if isinstance(given, str | os.PathLike):
        given = Path(given).expanduser().read_bytes()
    if isinstance(given, Image.Image):
        file = io.BytesIO()
        upright = ImageOps.exif_transpose(given)
        upright.save(file, "PNG" if upright.mode in _PNG_MODES else "TIFF", compress_level=1)
        given = file.getvalue()
    return given if isinstance(given, bytes) else _from_array(numbers_in(given))


def _as_json(given: Mapping[str, Any]) -> dict[str, Any]:
    """Arrays and tensors within it become lists."""
    try:
        text = json.dumps(
            dict(given), default=lambda part: numbers_in(part).tolist(), allow_nan=False
        )
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"The input cannot be sent as JSON: {failure(error)}") from error
    return dict(json.loads(text))


def numbers_in(given: Any) -> np.ndarray:
    refusal = InvalidInput(
        "An array must hold numbers in rows of equal length, with no NaN or infinity among them, "
        f"and this {type(given).__name__} does not."
    )
    try:
        if hasattr(given, "detach"):  # A tensor, perhaps of a type that NumPy lacks.
            given = (given.float() if given.is_floating_point() else given).numpy(force=True)
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise refusal from error
    if array.dtype.kind not in "buif" or not np.isfinite(array).all() or not array.size:
        raise refusal
    return array


def _from_array(array: np.ndarray) -> bytes | dict[str, Any]:
    if array.ndim == 4 and len(array) == 1:
        array = array[0]
    if array.ndim == 3 and len(array) in (1, 3):
        if array.dtype.kind == "f":
            return {"tensor": array.tolist()}
        array = array.transpose(1, 2, 0)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if array.ndim == 1 or (array.ndim == 2 and max(array.shape) <= 256 and array.min() >= 0):
        return {"pixels": array.astype(float).tolist()}
    if not is_picture or array.min() < 0 or array.max() > 255:
        raise InvalidInput(
            f"An array of shape {array.shape}, from {array.min():g} to {array.max():g}, is no "
            "picture; send H×W or H×W×3 within 0–255, or the network's input as C×H×W floats."
        )
    scaled = array * (255.0 if array.max() <= 1 else 1.0)
    return as_sent(Image.fromarray(np.rint(scaled).astype(np.uint8)))
