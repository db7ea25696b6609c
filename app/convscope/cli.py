"""The `convscope` command. Commands import torch only once they run, so `--help` is quick."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from convscope import __version__, limits, settings
from convscope.errors import ConvscopeError, InvalidInput, TooLarge
from convscope.pictures.fit import Fit

if TYPE_CHECKING:
    from convscope.training.mnist import Part
    from convscope.training.pendigits import PenDigit
    from convscope.zoo.card import Result

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

ModelId = Annotated[str, typer.Argument(metavar="ID", help="A built-in model, such as lenet.")]
MnistFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder with MNIST's files. Default: download them."),
]
PendigitsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The uncompressed pendigits-orig.tra.")
]


def main() -> None:
    try:
        app(prog_name="convscope")
    except (ConvscopeError, OSError) as error:
        sys.exit(f"convscope: {_reason(error, with_name=True)}")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"convscope {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Draw a digit and watch every layer of a convolutional network read it."""


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(show_default="127.0.0.1")] = None,
    port: Annotated[int | None, typer.Option(show_default="8000", help="0 picks one.")] = None,
    workers: Annotated[int | None, typer.Option(show_default="1", help="Processes.")] = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in a browser.")] = False,
) -> None:
    """Serve the pages and the API."""
    from convscope.web import server

    server.serve(settings.load(host=host, port=port, workers=workers), open_browser)


@app.command()
def predict(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Pictures of one digit.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
    fit: Annotated[Fit, typer.Option(help="How to place a picture in the input.")] = "ink",
) -> None:
    """Read pictures without a server. Exits with 1 if any of them cannot be read."""
    from convscope.network.tuning import tune_for_single_inputs
    from convscope.pictures.decode import decode
    from convscope.pictures.prepare import from_picture
    from convscope.zoo.model import built_in

    tune_for_single_inputs()
    model = built_in("lenet")
    failed = False
    for name in files:
        shown = name if name.isprintable() else ascii(name)
        try:
            fitted = from_picture(decode(_read_picture(Path(name))), model.size, fit)
        except (ConvscopeError, OSError) as error:
            failed = True
            print(f"{shown}: {_reason(error, with_name=False)}", file=sys.stderr)
            continue
        prediction = model.read(fitted).prediction
        if as_json:
            print(json.dumps({"file": name} | asdict(prediction)))
        elif prediction.probabilities is None:
            print(f"{shown}: blank")
        else:
            print(f"{shown}: {prediction.label} ({max(prediction.probabilities):.1%})")
    raise typer.Exit(int(failed))


@app.command()
def train(
    model_id: ModelId,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to make.")],
    mnist: MnistFolder = None,
    pendigits: PendigitsFile = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: the recipe's.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = 0,
    validate: Annotated[
        bool, typer.Option("--validate", help="Measure on training data set aside, not test data.")
    ] = False,
) -> None:
    """Train a built-in architecture on MNIST and, if given, the Pendigits strokes."""
    import torch

    from convscope.training import run
    from convscope.zoo.architectures import architecture
    from convscope.zoo.card import Recipe

    # A fixed thread count fixes the order of sums, and with it the result of a seed.
    torch.set_num_threads(1)
    architecture(model_id)
    recipe = Recipe(seed=seed) if epochs is None else Recipe(seed=seed, epochs=epochs)
    run.claim(out)
    pen_digits = _pen_digits(pendigits)
    with _progress() as progress:
        data = run.split(_mnist_folder(mnist, ("train", "t10k"), progress), pen_digits, validate)
        card = run.train(model_id, data, recipe, out, progress)
    _report(card.results)
    print(f"Saved in {out}")


@app.command()
def evaluate(
    model_id: ModelId,
    mnist: MnistFolder = None,
    pendigits: PendigitsFile = None,
    folder: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="What `train` wrote. Default: the shipped weights."),
    ] = None,
) -> None:
    """Measure a model, through the API's input path, on digits that it did not train on."""
    from convscope.network.tuning import tune_for_single_inputs
    from convscope.training.evaluate import on_unseen
    from convscope.zoo.model import Model, built_in

    tune_for_single_inputs()
    model = built_in(model_id) if folder is None else Model(model_id, folder)
    if model.card.architecture != model_id:
        raise InvalidInput(f"{folder} holds {model.card.architecture}; give that as the ID.")
    pen_digits = _pen_digits(pendigits)
    with _progress() as progress:
        results = on_unseen(model, _mnist_folder(mnist, ("t10k",), progress), pen_digits, progress)
    _report(results)


def _read_picture(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise TooLarge(f"A file may be {limits.FILE_BYTES >> 20} MB at most.")
    return data


def _mnist_folder(given: Path | None, parts: "tuple[Part, ...]", progress: Progress) -> Path:
    from convscope.training.mnist import download

    if given is not None:
        return given
    chosen = settings.load()
    folder = chosen.data.expanduser() / "mnist"
    for part in parts:
        download(folder, part, chosen.mnist_url, progress)
    return folder


def _pen_digits(given: Path | None) -> "list[PenDigit]":
    from convscope.training.pendigits import read

    usual = settings.load().data.expanduser() / "pendigits" / "pendigits-orig.tra"
    if given is None and not usual.is_file():
        print("Using MNIST alone; --pendigits FILE adds pen strokes.", file=sys.stderr)
        return []
    return read(given or usual)


def _progress() -> Progress:
    return Progress(console=Console(stderr=True))


def _report(results: "list[Result]") -> None:
    for result in results:
        share = result.correct / result.total
        print(f"{result.data}: {share:.2%} ({result.correct} of {result.total})")


def _reason(error: Exception, with_name: bool) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}." if with_name else f"{error.strerror}."
