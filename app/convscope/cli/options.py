"""The flags that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from convscope import settings
from convscope.errors import InvalidInput
from convscope.pictures.fit import Fit


def _own(metavar: str | None, words: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=words, rich_help_panel="Your own model")


def sites(words: str) -> Any:
    return typer.Option(metavar="URL,...", help=words, rich_help_panel="Within another site")


Models = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Also show what `train` wrote in DIR.")
]
PublicUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Where visitors will find it, for the previews of links."),
]


def _model_flags(
    model: Annotated[
        str | None,
        _own("FILE|net.py:Net", "A Keras or ONNX file, a class in a script, or hf:OWNER/NAME."),
    ] = None,
    weights: Annotated[
        list[Path] | None, _own("FILE", "A checkpoint, safetensors, or Keras's weights.")
    ] = None,
    input_shape: Annotated[str | None, _own("C,H,W", "Such as 1,28,28 or 3,32,32.")] = None,
    pixels: Annotated[
        str | None, _own("RANGE", "As in training: 0..1, 0..255, -1..1, imagenet or caffe.")
    ] = None,
    mean: Annotated[str | None, _own("M", "Subtracted from 0–1; one, or R,G,B.")] = None,
    std: Annotated[str | None, _own("S", "What that is then divided by.")] = None,
    classes: Annotated[Path | None, _own("FILE", "Class names, one on each line.")] = None,
    fit: Annotated[
        Fit | None, _own(None, "Default: ink for grey, crop for colour; Keras stretches.")
    ] = None,
    output: Annotated[str | None, _own("N|NAME", "Which of its outputs to show.")] = None,
    invert: Annotated[bool, _own(None, "It was trained on dark ink.", "--invert")] = False,
    transpose: Annotated[
        bool, _own(None, "It was trained on swapped axes, as EMNIST's are.", "--transpose")
    ] = False,
    multi_label: Annotated[
        bool, _own(None, "A picture may have several labels: each gets a sigmoid.", "--multi-label")
    ] = False,
    dataset: Annotated[
        Path | None,
        _own("DIR|CSV", "Your pictures: a folder, or a table of their labels.", "--data"),
    ] = None,
    checkpoints: Annotated[
        Path | None, _own("DIR", "The weights that training saved on its way.")
    ] = None,
) -> None:
    """Its parameters are the flags that describe a user's model."""


def with_model_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a signature, so this puts the flags in place of the command's `**own`.

    A flag that the command declares itself stays as declared.
    """
    *declared, _own_flags = inspect.signature(command).parameters.values()
    names = {one.name for one in declared}
    shared = inspect.signature(_model_flags).parameters.values()
    added = [one for one in shared if one.name not in names]
    vars(command)["__signature__"] = inspect.Signature([*declared, *added])
    return command


def settings_from(flags: Mapping[str, Any]) -> settings.Settings:
    """From those of a command's parameters that are settings. A flag that is off says nothing."""
    weights = flags["weights"] or [None]
    if len(weights) > 1:
        raise InvalidInput(
            "--weights takes one file. To compare several, put them in a folder with numbers in "
            "their names, and give that with --checkpoints."
        )
    given = {name: flags.get(name) for name in settings.Settings.model_fields} | {
        "weights": weights[0]
    }
    return settings.load(**{name: one for name, one in given.items() if one is not False})
