"""Classifiers of the Hugging Face Hub, through transformers or timm.

Only those libraries' own code is run, and never a repository's.
"""

import importlib
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import errors, hf_hub_download

from convscope.errors import InvalidInput, failure, quoted
from convscope.pictures.processor import Processor
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.published import Published

PREFIX = "hf:"
_MENDS = {
    "transformers": "run `pip install transformers`, which is convscope's extra `hub`",
    "timm": "run `pip install timm`, with the torchvision that matches your torch",
}


def build(name: str) -> Any:
    """The module that is named OWNER/NAME."""
    with _fetching(name):
        config = json.loads(Path(hf_hub_download(name, "config.json")).read_bytes())
    if "pretrained_cfg" in config:
        timm = _library("timm", name)
        with _fetching(name):
            return timm.create_model(f"hf-hub:{name}", pretrained=True)
    transformers = _library("transformers", name)
    kind = config.get("model_type")
    if "auto_map" in config and kind not in transformers.CONFIG_MAPPING:
        raise InvalidInput(
            f"{name} needs its repository's own code, which convscope never runs. If you trust it, "
            "load it yourself and pass it to convscope.show."
        )
    if not any("ImageClassification" in one for one in config.get("architectures") or ()):
        raise InvalidInput(
            f"{name} is no image classifier; choose a model whose task is Image Classification."
        )
    with _fetching(name):
        return transformers.AutoModelForImageClassification.from_pretrained(
            name, trust_remote_code=False
        )


def published(module: Any, is_needed: bool = True) -> Published:
    """Nothing, unless it is a model of timm's or of transformers'."""
    try:
        if "timm" in sys.modules and "input_size" in getattr(module, "pretrained_cfg", ()):
            return Published(_timm_spec(module), _timm_classes(module), is_of_design=True)
        return _of_transformers(module)
    except InvalidInput as error:
        if is_needed:
            raise
        print(f"convscope: its own preprocessing is not used. {error}", file=sys.stderr)
        return Published()


def _of_transformers(module: Any) -> Published:
    transformers = sys.modules.get("transformers")
    if not transformers or not isinstance(module, transformers.PreTrainedModel):
        return Published()
    config, spec = module.config, None
    if module.name_or_path:  # If not, it was made from a config alone.
        with _fetching(module.name_or_path):
            own = transformers.AutoImageProcessor.from_pretrained(
                module.name_or_path, trust_remote_code=False
            )
            mode = "L" if getattr(config, "num_channels", 3) == 1 else "RGB"
            spec = _spec_of(Processor(lambda image: own(image).pixel_values[0], mode))
    classes = [config.id2label[index] for index in sorted(config.id2label)]
    is_multi_label = config.problem_type == "multi_label_classification"
    return Published(spec, classes if len(classes) > 1 else None, is_multi_label)


def _timm_spec(module: Any) -> InputSpec:
    data = importlib.import_module("timm.data")
    config = data.resolve_data_config(model=module)
    mode = "L" if config["input_size"][0] == 1 else "RGB"
    return _spec_of(Processor(data.create_transform(**config), mode))


def _spec_of(own: Processor) -> InputSpec:
    return InputSpec(own.shape, own.fit, own.mean, own.std, processor=own)


def _timm_classes(module: Any) -> list[str] | None:
    own = module.pretrained_cfg.get("label_names")
    if isinstance(own, Mapping):  # By index, and not every index need have one.
        by_index = {int(index): name for index, name in own.items()}
        return [by_index.get(index, str(index)) for index in range(module.num_classes)]
    if own and len(own) == module.num_classes:
        return list(own)
    data = importlib.import_module("timm.data")
    if not (subset := data.infer_imagenet_subset(module)):
        return None
    info = data.ImageNetInfo(subset)
    names = [info.index_to_description(index) for index in range(info.num_classes())]
    return names if len(names) == module.num_classes else None


def _library(library: str, name: str) -> Any:
    try:
        return importlib.import_module(library)
    except (ImportError, RuntimeError) as error:  # The second is from a mismatched torchvision.
        raise InvalidInput(f"{name} needs {library}; {_MENDS[library]}.") from error


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput:
        raise
    except errors.GatedRepoError as error:
        raise InvalidInput(
            f"{name} is gated; accept its terms on the Hub, and then run `hf auth login`."
        ) from error
    except errors.LocalEntryNotFoundError as error:
        raise InvalidInput(
            f"{name} is not in this computer's cache, and the Hub did not send it; check the name, "
            "connect to the network, and unset HF_HUB_OFFLINE if it is set."
        ) from error
    except (errors.HfHubHTTPError, errors.HFValidationError) as error:
        raise InvalidInput(
            f"The Hub has no model {quoted(name)} for you; write it as in hf:microsoft/resnet-50, "
            "and run `hf auth login` if it is private."
        ) from error
    except Exception as error:  # Each library has its own.
        raise InvalidInput(f"{name} cannot be loaded: {failure(error)}") from error
