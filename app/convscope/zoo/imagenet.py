"""The photo models: our own definitions, with weights and class names from the Hugging Face Hub."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL.Image import Resampling
from safetensors.torch import load_file
from torch import nn

from convscope.errors import NotFound
from convscope.network.capture import Network
from convscope.wording import _
from convscope.zoo import densenet, inception, mobilenet, residual, transformer, vgg
from convscope.zoo.architectures import unfilled
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model
from convscope.zoo.pinned import PinnedFile

_NAMES = PinnedFile(
    "microsoft/resnet-50",
    "34c2154c194f829b11125337b98c8f5f9965ff19",
    "config.json",
    "a1be0f56d516d0b55f9844ce0fbfe5fb359195cba6c6c102d41ae6c202c84d5e",
)


@dataclass(frozen=True)
class PhotoModel:
    id: str
    title: str
    build: Callable[[], nn.Module]
    repository: str
    revision: str
    config_sha256: str
    weights_sha256: str
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Patterns in the weights' names, and what takes the place of each."""

    @property
    def command(self) -> str:
        return f"convscope pull {self.id}"

    def is_pulled(self) -> bool:
        return all(file.cached() for file in self._files)

    def pull(self) -> Path:
        """Returns the weights' path."""
        *_others, weights = (file.pull() for file in self._files)
        return weights

    def load(self) -> Model:
        config, names, weights = map(self._checked, self._files)
        spec = _spec_from(json.loads(config.read_bytes())["pretrained_cfg"])
        labels = json.loads(names.read_bytes())["id2label"]
        module = unfilled(self.build)
        stored = {self._own_name(key): tensor for key, tensor in load_file(weights).items()}
        # timm stores VGG's dense layers as convolutions. Assigning spares a copy of the file.
        state = {key: stored[key].view(own.shape) for key, own in module.state_dict().items()}
        module.load_state_dict(state, assign=True)
        network = Network(module, spec.shape, spec.is_signed)
        return Model(self.id, self.title, network, spec, [labels[str(i)] for i in range(1000)])

    @property
    def _files(self) -> tuple[PinnedFile, ...]:
        return (
            PinnedFile(self.repository, self.revision, "config.json", self.config_sha256),
            _NAMES,
            PinnedFile(self.repository, self.revision, "model.safetensors", self.weights_sha256),
        )

    def _checked(self, file: PinnedFile) -> Path:
        facts = {"model": self.id, "command": self.command}
        if (path := file.cached()) is None:
            raise NotFound(
                _("Model %(model)s is not downloaded; run `%(command)s` on the server.", **facts)
            )
        if not file.matches(path):
            raise NotFound(
                _(
                    "The files of %(model)s are damaged; run `%(command)s` again on the server.",
                    **facts,
                )
            )
        return path

    def _own_name(self, key: str) -> str:
        for pattern, replacement in self.renamed.items():
            key = re.sub(pattern, replacement, key)
        return key


_ALL = (
    PhotoModel(
        "resnet18", "ResNet-18", residual.resnet18,
        "timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        "a15887d36094642dbffa237f2c7b66101d7f8ab704c45981b9fafb107cd99d28",
        "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
    ),
    PhotoModel(
        "vgg16", "VGG-16", vgg.vgg16,
        "timm/vgg16.tv_in1k", "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
        "2f504c53940e0fdec8898e2b846add0f540283d10c96ba8cd05024f672a1f9c5",
        "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
        vgg.RENAMED,
    ),
    PhotoModel(
        "inception-v3", _("Inception-v3 (GoogLeNet’s successor)"),
        inception.inception_v3,
        "timm/inception_v3.tv_in1k", "393d84cc85c467d8fbc0dc81a65c04e87a32572c",
        "8c604829e2dfa57ed5a7202b9705ee7876ad04801050c4a721da0908cd8941c6",
        "9c452c63a67fd03a38a78c401ba12d4be0e926df63c93403de3a29f6df20fefb",
        inception.RENAMED,
    ),
    PhotoModel(
        "resnet50", "ResNet-50", residual.resnet50,
        "timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef",
        "ff00d936f02c3b5f9f80a169d651ed28f9b6dc9cb1fd0464f92da4761caaac50",
        "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb",
    ),
    PhotoModel(
        "densenet121", "DenseNet-121", densenet.densenet121,
        "timm/densenet121.ra_in1k", "92007b6200e0b4a4fe68cb4e3947022a928aaaae",
        "c503cee99158835b6dc7baf32396988a629eea2b067ce94967dc4321bb133590",
        "eae900d8ae5b3716efa7f443fcc692aeb5a7f01f72581835c03c8c495f9eda10",
        densenet.RENAMED,
    ),
    PhotoModel(
        "mobilenet", "MobileNetV2", mobilenet.mobilenet_v2,
        "timm/mobilenetv2_100.ra_in1k", "5afa12513b048c79b9147a5d210e9bdc50035481",
        "df40a97c90f2881b16661552086a37f68922cc138d1d0aa36c3138200128df08",
        "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e",
        mobilenet.RENAMED,
    ),
    PhotoModel(
        "vit-tiny", _("ViT-Tiny (vision transformer)"), transformer.VisionTransformer,
        "timm/vit_tiny_patch16_224.augreg_in21k_ft_in1k",
        "7d3afdd0cf93ad84d986eb2d6bcc5812ebd0b106",
        "e328e0f3717427f87898184cd8eba835526a8deaaba703b5066b307afea10e80",
        "fecf81b492bd13ee7a5297cb74d1d417aac8bf7e1b7d96aed89c4691984587ed",
        transformer.RENAMED,
    ),
)  # fmt: skip
MODELS = {model.id: model for model in _ALL}


def _spec_from(config: Mapping[str, Any]) -> InputSpec:
    """From timm's `pretrained_cfg`."""
    return InputSpec(
        tuple(config["input_size"]),
        "crop",
        tuple(config["mean"]),
        tuple(config["std"]),
        config["crop_pct"],
        resampling=Resampling[config["interpolation"].upper()],
    )
