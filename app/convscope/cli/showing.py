"""The commands that show or run a model."""

import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from convscope import settings
from convscope.cli import options
from convscope.errors import ConvscopeError, InvalidInput, listed
from convscope.pictures.fit import Fit


@options.with_model_flags
def serve(
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A Keras or ONNX model to show.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="0.0.0.0 lets a class in. Default: 127.0.0.1.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="0 picks a free one. Default: 8000.")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes. Default: 1.")] = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in a browser.")] = False,
    models: options.Models = None,
    public_url: options.PublicUrl = None,
    api_origins: Annotated[
        str | None, options.sites("The sites whose pages may call the API, or *.")
    ] = None,
    frame_origins: Annotated[
        str | None, options.sites("The sites that may show the pages in an iframe, or *.")
    ] = None,
    **own: Any,
) -> None:
    """Serve the pages and the API."""
    if file and own["model"]:
        raise InvalidInput(f"Both {file} and --model name a model; give one of them.")
    own["model"] = own["model"] or file
    chosen = options.settings_from(locals() | own)
    from convscope.web.serving import server

    server.serve(chosen, open_browser)


@options.with_model_flags
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    models: options.Models = None,
    public_url: options.PublicUrl = None,
    include_data: Annotated[
        bool, typer.Option("--include-data", help="Publish up to 100 of the pictures of --data.")
    ] = False,
    **own: Any,
) -> None:
    """Write the pages as static files, which run on any web host with no server."""
    chosen = options.settings_from(own | {"models": models, "public_url": public_url})
    if include_data and not chosen.dataset:
        raise InvalidInput("--include-data needs --data, the folder of your pictures.")
    folder = folder.expanduser().absolute()  # A user's model file may change the directory.
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInput(f"{folder} is not an empty folder; name a new one, or empty it first.")
    from convscope.export import site
    from convscope.network.tuning import tune_for_single_inputs
    from convscope.zoo.library import from_settings

    tune_for_single_inputs()
    library = from_settings(chosen)
    if library.first.run:
        library.first.run.require_weights()
    size = site.export(library, folder, include_data, chosen.public_url)
    if not chosen.public_url:
        print("For a picture in the previews of its links, give its address with --public-url.")
    if chosen.dataset and not include_data:
        print("Your pictures are left out; --include-data publishes some of them.")
    if chosen.dataset:
        print("The gallery, the accuracy and dead filters need `convscope serve`.")
    if chosen.checkpoints:
        print("Of the checkpoints, an export has only the weights that the model opens with.")
    print(f"Wrote {size / 1e6:.1f} MB to {folder}. Put it on any web host, or try it with:")
    # On the port of `serve`, the export's offline copy would later stand in for a stopped server.
    print(f"python -m http.server 8800 --bind 127.0.0.1 --directory {shlex.quote(str(folder))}")


def pull(
    model_id: Annotated[
        str,
        typer.Argument(
            metavar="ID",
            help="resnet18, vgg16, inception-v3, resnet50, densenet121, mobilenet or vit-tiny.",
        ),
    ],
) -> None:
    """Download a photo model's weights and class names from the Hugging Face Hub."""
    from convscope.zoo.imagenet import MODELS

    if model_id not in MODELS:
        raise InvalidInput(f"Only {listed(MODELS)} are downloaded; the digit models are included.")
    print(f"{model_id} is ready, and its SHA-256 is right: {MODELS[model_id].pull()}")


@options.with_model_flags
def predict(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Pictures to read.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
    fit: Annotated[Fit | None, typer.Option(help="Default: the model's own.")] = None,
    model: Annotated[
        str,
        typer.Option(metavar="ID|FILE|net.py:Net", help="A model's id, or your own as for serve."),
    ] = "lenet",
    models: options.Models = None,
    **own: Any,
) -> None:
    """Read pictures without a server. Exits with 1 if any of them cannot be read."""
    flags = own | {"model": model, "models": models, "fit": fit}
    from convscope.network.tuning import tune_for_single_inputs
    from convscope.pictures.decode import read_file
    from convscope.zoo.files.kinds import is_model
    from convscope.zoo.library import from_settings, stored_in, with_built_ins

    if stray_model := next((name for name in files if is_model(Path(name))), None):
        raise InvalidInput(f"{stray_model} is a model, not a picture; put --model before it.")
    tune_for_single_inputs()
    if ":" in model or "." in model or "/" in model or Path(model).is_file():
        chosen = from_settings(options.settings_from(flags)).first
    elif stray := [name for name in settings.OF_A_MODEL if flags[name] and name != "fit"]:
        raise InvalidInput(
            f"{settings.flag_of(stray[0])} needs your own --model, as in net.py:Net."
        )
    else:
        chosen = with_built_ins(*stored_in(models)).find(model)
    if chosen.run:
        chosen.run.require_weights()
    if not chosen.classes:
        raise InvalidInput(
            "predict needs classes, and this model's output is a picture; use `convscope serve`."
        )
    failed = False
    for name in files:
        shown = name if name.isprintable() else ascii(name)
        try:
            fitted = chosen.input_spec.from_file(read_file(Path(name)), fit)
        except (ConvscopeError, OSError) as error:
            failed = True
            print(f"{shown}: {reason(error, with_name=False)}", file=sys.stderr)
            continue
        prediction = chosen.read(fitted, names=()).prediction
        if as_json:
            print(json.dumps({"file": name} | asdict(prediction)))
        elif prediction.probabilities is None:
            print(f"{shown}: blank")
        elif chosen.network().is_multi_label:
            pairs = zip(chosen.classes, prediction.probabilities, strict=True)
            found = [f"{label} ({share:.1%})" for label, share in pairs if share > 0.5]
            print(f"{shown}: {', '.join(found) or 'no label'}")
        else:
            print(f"{shown}: {prediction.label} ({max(prediction.probabilities):.1%})")
    raise typer.Exit(int(failed))


def reason(error: Exception, with_name: bool) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    # A failed write, as on a full disk, names no file.
    name = f"{error.filename}: " if with_name and error.filename else ""
    return f"{name}{error.strerror}."
