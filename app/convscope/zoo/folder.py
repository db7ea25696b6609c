"""The model folder: card.json, weights.safetensors and snapshots/step-N.safetensors."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from convscope.errors import InvalidInput, explain
from convscope.network.capture import Network
from convscope.zoo.architectures import architecture, unfilled
from convscope.zoo.card import Card


def read_card(folder: Path) -> Card:
    path = folder / "card.json"
    try:
        return Card.model_validate_json(path.read_text("utf-8-sig", "replace"))
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        raise InvalidInput(
            f"{path} is not a model card that this version reads: {explain(error.errors()[0])}"
        ) from error


def read_network(folder: Path, card: Card, step: int) -> Network:
    plan = architecture(card.architecture)
    module = unfilled(plan.build)
    path = _weights_path(folder, card, step)
    name = Path(folder.resolve().name, path.relative_to(folder))  # A reply may show it.
    try:
        module.load_state_dict(load(path.read_bytes()))
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror}.") from error
    except (SafetensorError, RuntimeError) as error:
        raise InvalidInput(f"{name} does not hold weights for {card.architecture}.") from error
    return Network(module, plan.input_shape)


def write(folder: Path, card: Card, states: Mapping[int, dict[str, Tensor]]) -> None:
    """Store the state at each of the card's steps. The card comes last, and marks it complete."""
    (folder / "snapshots").mkdir(parents=True, exist_ok=True)
    for step, state in states.items():
        _weights_path(folder, card, step).write_bytes(save(state))
    text = card.model_dump_json(indent=2, exclude_none=True)
    (folder / "card.json").write_text(text + "\n", "utf-8")


def _weights_path(folder: Path, card: Card, step: int) -> Path:
    if step == card.snapshots[-1].step:
        return folder / "weights.safetensors"
    return folder / "snapshots" / f"step-{step}.safetensors"
