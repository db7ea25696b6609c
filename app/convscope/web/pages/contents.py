"""The pages, and what each is told. The server and an export render the same ones."""

from dataclasses import dataclass, field
from typing import Any

from convscope import limits
from convscope.experiments import centred
from convscope.pictures.strokes import PAD, PEN
from convscope.web.pages import networks
from convscope.web.pages.facts import Facts
from convscope.wording import _
from convscope.zoo.architectures import ARCHITECTURES
from convscope.zoo.custom.model import ID
from convscope.zoo.library import Entry, Library
from convscope.zoo.model import Model
from convscope.zoo.stored import StoredModel

# Links hold these ids, and each has a template of that name.
TOPICS = {
    "move": _("Move it"),
    "break": _("Break it"),
    "why": _("Why 3 and not 8?"),
    "train": _("Watch it learn"),
    "deeper": _("Go deeper"),
}
DATA_TOPIC = {"data": _("Your data")}
"""It comes first, for a model that has some."""
WHY_OF_OTHERS = {"why": _("Why this answer?")}
"""For a model whose classes need not be digits."""

LESSONS = {
    "dense": _("What a dense layer costs"),
    "convolution": _("What convolution is"),
    "sharing": _("Local connection and shared weights"),
    "stride": _("Stride and padding"),
    "pooling": _("Pooling"),
    "fields": _("Receptive fields, and why deep"),
    "pipeline": _("The whole pipeline"),
    "scribble": _("Why a scribble can score 99%"),
    "loss": _("Loss and gradients"),
    "backpropagation": _("Backpropagation through a convolution"),
    "adversarial": _("Adversarial examples"),
    "features": _("Features are learned"),
    "overfitting": _("Overfitting"),
    "dropout": _("Dropout"),
    "initialisation": _("Initialisation and vanishing gradients"),
    "batchnorm": _("Batch norm"),
    "skips": _("Depth and skip connections"),
    "transfer": _("Transfer learning"),
    "history": _("From LeNet to transformers"),
}
# Their figures train in the page.
TRAINING_LESSONS = ("overfitting", "dropout", "initialisation", "batchnorm", "skips")
# Its pad holds a photo for MobileNet, where that is pulled.
PHOTO_LESSON = "adversarial"
# A 3 whose strongest rival, to LeNet, is 8.
A_THREE = "mnist-173"
# The model id of a network from the Train page, which only its own browser has.
TRAINED = "yours"
# The same, of MobileNet with a last layer that was trained on the user's photos.
TRANSFERRED = "your-photos"


@dataclass(frozen=True)
class Page:
    template: str
    context: dict[str, Any] = field(default_factory=dict)


def explore(library: Library, named: Model | None = None, missing: str | None = None) -> Page:
    """`named` is the model that the address names. If that is not here, `missing` is its name."""
    if missing == TRAINED:
        return _explore_trained(library, TRAINED, "lenet")
    if missing == TRANSFERRED and networks.photo_model(library):
        return _explore_trained(library, TRANSFERRED, networks.PHOTO_MODEL)
    model = named or library.first
    config = _config(model) | {
        "missing": missing,
        "networks": {model.id: networks.references(model)},
    }
    context = {"model": model, "models": library.entries(), "own_model": _own(model)}
    return Page("explore", context | {"config": config})


def _explore_trained(library: Library, trained: str, base: str) -> Page:
    """The page is that of the model `base`, which has the same input and samples."""
    page = explore(library, library.find(base))
    config = page.context["config"] | {
        "model": trained,
        "baseModel": base,
        "fashion": _fashion(),
    }
    return Page("explore", page.context | {"config": config, "trained": trained})


def train(library: Library) -> Page:
    lenet = library.find("lenet")
    config = _config(lenet) | {
        "missing": None,
        "networks": {
            lenet.id: networks.references(lenet),
            networks.PHOTO_MODEL: networks.photo_model(library),
        },
        "training": networks.training_file().reference,
        "fashion": _fashion(),
    }
    context = {"lenet": lenet, "trained": TRAINED, "transferred": TRANSFERRED}
    return Page("train", context | {"config": config})


def _fashion() -> dict[str, object]:
    return {part: file.reference for part, file in networks.fashion_files().items()}


def playground(library: Library) -> Page:
    return Page("playground", {"own_model": _own(library.first), "config": _config()})


def experiments(
    library: Library, asked: str, named: Model | None = None, missing: str | None = None
) -> Page:
    is_known = asked in _topics(library)
    topic = asked if is_known else next(iter(_topics(library, named)))
    entries = suited_to(topic, library)
    suits = named and _suits(named, topic, library)
    model = named if named and suits else library.find(entries[0].id)
    run = map(library.find, ARCHITECTURES) if topic == "move" else [model]
    with_steps = topic == "train" and isinstance(model, StoredModel)
    config = _config(model) | {
        "hasCard": isinstance(model, StoredModel),
        "topic": topic,
        "missing": missing,
        "opening": A_THREE if topic == "why" else None,
        "networks": {one.id: networks.references(one, with_steps) for one in run},
    }
    if topic == "train":  # It follows the run, while other pages stay with the step that they had.
        config.pop("run", None)
    topics = _topics(library, model)
    context = {
        "topics": topics,
        "addresses": {one: _address(one, library, _own(model) or named or model) for one in topics},
        "topic": topic,
        "is_unknown": not is_known,
        "is_unsuited": named and not suits,
        "named": named,
        "own_model": _own(model),
        "model": model,
        "models": entries,
    }
    return Page("experiments", context | {"facts": Facts(library), "config": config})


def learn(library: Library, asked: str) -> Page:
    lesson = asked if asked in LESSONS else "dense"
    context = {"lessons": LESSONS, "lesson": lesson, "is_unknown": asked != lesson}
    context["a_three"] = A_THREE
    lenet = library.find("lenet")
    run = [library.find(one) for one in ARCHITECTURES]
    run += [centred.model(one) for one in centred.BUILDS if lesson == "sharing"]
    model = library.if_loaded(networks.PHOTO_MODEL) if lesson == PHOTO_LESSON else None
    run = [model] if model else run
    config: dict[str, Any] = _config(model or lenet) | {
        "missing": None,
        "networks": {one.id: networks.references(one, lesson == "features") for one in run},
    }
    if lesson == "transfer":
        config["networks"][networks.PHOTO_MODEL] = networks.photo_model(library)
    if lesson in TRAINING_LESSONS:
        config["training"] = networks.training_file().reference
    more = {"lenet": lenet, "shown": model or lenet, "facts": Facts(library), "config": config}
    return Page("learn", context | more)


def suited_to(topic: str, library: Library) -> list[Entry]:
    entries = library.entries()
    if topic == "why":
        return entries
    if topic == "data":
        return entries[:1]
    if topic != "train":
        return [entry for entry in entries if entry.id == "lenet"]
    runs = {model.id for model in library.loaded if model.run or len(model.steps) > 1}
    return [entry for entry in entries if entry.id in runs]


def _suits(model: Model, topic: str, library: Library) -> bool:
    return model.id in [entry.id for entry in suited_to(topic, library)]


def _own(model: Model) -> Model | None:
    """The model, if it is the user's own. Its pages leave out the course on digits."""
    return model if model.id == ID else None


def _topics(library: Library, model: Model | None = None) -> dict[str, str]:
    """Those that a page of this model offers."""
    topics: dict[str, str] = {**(DATA_TOPIC if library.first.data else {}), **TOPICS}
    if model is None or isinstance(model, StoredModel):
        return topics
    offered = [one for one in topics if not _own(model) or _suits(model, one, library)]
    return {one: (topics | WHY_OF_OTHERS)[one] for one in offered}


def _address(topic: str, library: Library, model: Model) -> str:
    """Another topic keeps the model. Built-in digit models give way to that topic's usual one."""
    address = f"experiments?topic={topic}"
    if topic == "data":
        return address
    if model.id not in ARCHITECTURES:
        return f"{address}&model={model.id}"
    return f"{address}&model=lenet" if _own(library.first) else address


def _config(model: Model | None = None) -> dict[str, Any]:
    own = model and {
        "model": model.id,
        "fit": model.input_spec.fit,
        "isColour": model.input_spec.is_colour,
        "digits": networks.digits_file().reference,
    }
    if model and own and model.data:
        own["data"] = {"origin": model.data.origin, "count": len(model.data)}
    if model and own and model.run:
        own["run"] = {"step": model.own_step}
    if model and own and model.id == ID:
        spec = model.input_spec
        key = f"range {model.title} {model.network().parameters} {spec.range} {spec.source}"
        own["ranges"] = {"usual": spec.range, "others": model.other_ranges, "key": key}
    return (own or {}) | {
        "pad": PAD,
        "pen": PEN,
        "bodyBytes": limits.BODY_BYTES,
        "limits": {
            "strokes": limits.STROKES,
            "points": limits.POINTS,
            "coordinate": limits.COORDINATE,
            "width": PAD,
            "edits": limits.EDITS,
            "value": limits.TENSOR_VALUE,
        },
    }
