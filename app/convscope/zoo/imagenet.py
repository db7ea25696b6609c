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
from convscope.zoo.intake import Intake
from convscope.zoo.model import Model
from convscope.zoo.residual import resnet18

ID = "resnet18"
TITLE = _("ResNet-18 (photos)")
COMMAND = f"convscope pull {ID}"
SHA256 = "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"


@dataclass(frozen=True)
class _File:
    repository: str
    revision: str
    name: str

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
        return path.read_bytes()

    def download(self, again: bool = False) -> Path:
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
_WEIGHTS = _File(*_TIMM, "model.safetensors")
_CONFIG = _File(*_TIMM, "config.json")
_NAMES = _File("microsoft/resnet-50", "34c2154c194f829b11125337b98c8f5f9965ff19", "config.json")


def is_pulled() -> bool:
    return all(file.cached() for file in (_CONFIG, _NAMES, _WEIGHTS))


def pull() -> Path:
    """Fetch what is missing or damaged, with a progress bar. Returns the weights' path."""
    _CONFIG.download()
    _NAMES.download()
    for again in (False, True):
        path = _WEIGHTS.download(again)
        if _is_sound(path.read_bytes()):
            return path
    raise ConvscopeError(f"The downloaded weights do not have the SHA-256 {SHA256}.")


def load_model() -> Model:
    weights = _WEIGHTS.read()
    if not _is_sound(weights):
        raise NotFound(
            _(
                "The weights of %(model)s are damaged; run `%(command)s` again on the server.",
                model=ID,
                command=COMMAND,
            )
        )
    config = json.loads(_CONFIG.read())["pretrained_cfg"]
    names = json.loads(_NAMES.read())["id2label"]
    intake = Intake(
        tuple(config["input_size"]),
        "crop",
        tuple(config["mean"]),
        tuple(config["std"]),
        config["crop_pct"],
    )
    module = unfilled(resnet18)
    module.load_state_dict(load(weights))
    network = Network(module, intake.shape, intake.is_signed)
    return Model(ID, TITLE, network, intake, [names[str(i)] for i in range(len(names))])


def _is_sound(weights: bytes) -> bool:
    return hashlib.sha256(weights).hexdigest() == SHA256
