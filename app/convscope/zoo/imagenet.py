"""ResNet-18 for photos, with weights and class names from the Hugging Face Hub's cache.

Only `pull` reaches the network.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors.torch import load

from convscope.errors import ConvscopeError, NotFound, failure
from convscope.network.capture import Network
from convscope.wording import _
from convscope.zoo.architectures import unfilled
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model
from convscope.zoo.residual import resnet18

ID = "resnet18"
TITLE = _("ResNet-18 (photos)")
COMMAND = f"convscope pull {ID}"


@dataclass(frozen=True)
class _File:
    repository: str
    revision: str
    name: str
    sha256: str

    def cached(self) -> Path | None:
        found = try_to_load_from_cache(self.repository, self.name, revision=self.revision)
        return Path(found) if isinstance(found, str) else None

    def read(self) -> bytes:
        if (path := self.cached()) is None:
            raise NotFound(
                _(
                    "Model %(model)s is not downloaded; run `%(command)s` on the server.",
                    model=ID,
                    command=COMMAND,
                )
            )
        if not self._is_sound(content := path.read_bytes()):
            raise NotFound(
                _(
                    "The files of %(model)s are damaged; run `%(command)s` again on the server.",
                    model=ID,
                    command=COMMAND,
                )
            )
        return content

    def pull(self) -> Path:
        for again in (False, True):
            path = self._download(again)
            if self._is_sound(path.read_bytes()):
                return path
        raise ConvscopeError(f"The downloaded {self.name} does not have the SHA-256 {self.sha256}.")

    def _is_sound(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def _download(self, again: bool) -> Path:
        try:
            return Path(
                hf_hub_download(
                    self.repository, self.name, revision=self.revision, force_download=again
                )
            )
        except Exception as error:  # The hub, its HTTP client and the disk each have their own.
            raise ConvscopeError(
                f"Cannot download {self.name} of {self.repository}: {failure(error)}"
            ) from error


_TIMM = ("timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf")
_WEIGHTS = _File(
    *_TIMM, "model.safetensors", "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"
)
_CONFIG = _File(
    *_TIMM, "config.json", "a15887d36094642dbffa237f2c7b66101d7f8ab704c45981b9fafb107cd99d28"
)
_NAMES = _File(
    "microsoft/resnet-50",
    "34c2154c194f829b11125337b98c8f5f9965ff19",
    "config.json",
    "a1be0f56d516d0b55f9844ce0fbfe5fb359195cba6c6c102d41ae6c202c84d5e",
)


def is_pulled() -> bool:
    return all(file.cached() for file in (_CONFIG, _NAMES, _WEIGHTS))


def pull() -> Path:
    """Fetch what is missing or damaged, with a progress bar. Returns the weights' path."""
    _CONFIG.pull()
    _NAMES.pull()
    return _WEIGHTS.pull()


def load_model() -> Model:
    config = json.loads(_CONFIG.read())["pretrained_cfg"]
    names = json.loads(_NAMES.read())["id2label"]
    spec = InputSpec(
        tuple(config["input_size"]),
        "crop",
        tuple(config["mean"]),
        tuple(config["std"]),
        config["crop_pct"],
    )
    module = unfilled(resnet18)
    module.load_state_dict(load(_WEIGHTS.read()))
    network = Network(module, spec.shape, spec.is_signed)
    return Model(ID, TITLE, network, spec, [names[str(i)] for i in range(len(names))])
