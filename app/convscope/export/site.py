"""Gathering a whole export, and writing it to a folder."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import orjson

from convscope import limits, paths
from convscope.errors import ConvscopeError, InvalidInput
from convscope.experiments import centred
from convscope.export import data, pages
from convscope.web.pages import networks
from convscope.web.pages.assets import PREVIEW, digest_of, shipped
from convscope.zoo import imagenet, samples
from convscope.zoo.custom.model import ID
from convscope.zoo.library import Entry, Library
from convscope.zoo.model import Model
from convscope.zoo.samples import Example

_SERVERS_OWN = ("swagger/", "api.", "offline.", "watch.", "widget.")
_PHOTOS = imagenet.MODELS[networks.PHOTO_MODEL]
_PHOTOS_CREDIT = Path(imagenet.__file__).with_name("mobilenet.md")
_CREDITS = (
    Path(samples.__file__).with_name("mnist-sample.md"),
    Path(samples.__file__).with_name("fashion-sample.md"),
    paths.STATIC / "photos" / "README.md",
    paths.STATIC / "built" / "licences.txt",
)


class _Exported(Library):
    """Of the photo models it has only the one that the page runs, if that is pulled."""

    def __init__(self, models: Iterable[Model]) -> None:
        super().__init__(models)
        self._photos = [self.find(_PHOTOS.id)] if _PHOTOS.is_pulled() else []
        # Once it is packed, pages name its file, and need no server to look it up.
        for model in self._photos:
            networks.references(model)

    @property
    def loaded(self) -> list[Model]:
        return [*super().loaded, *self._photos]

    def entries(self) -> list[Entry]:
        held = {model.id for model in self.loaded}
        found = {one.id: replace(one, available=one.id in held) for one in super().entries()}
        return list(found.values())


def export(
    library: Library, folder: Path, with_data: bool = False, public_url: str | None = None
) -> int:
    """Gives the bytes written. The folder gets the whole site, or none of it."""
    exported = _Exported(_exported(one, with_data) for one in library.loaded)
    files = site_files(exported, public_url)
    size = sum(map(len, files.values()))
    try:
        write_all(files, folder)
    except OSError as error:
        raise ConvscopeError(
            f"The site's {size / 1e6:.1f} MB could not be written to {folder}: "
            f"{error.strerror or error}. Nothing of it is left there."
        ) from error
    return size


def write_all(files: Mapping[str, bytes], folder: Path) -> None:
    """If it fails or is interrupted, it removes what it has made, and nothing else."""
    with ExitStack() as undo:
        for name, content in files.items():
            path = folder / name
            for parent in reversed(path.parents):
                if not parent.exists():
                    parent.mkdir()
                    undo.callback(_remove_if_empty, parent)
            with path.open("xb") as file:
                undo.callback(path.unlink, missing_ok=True)
                file.write(content)
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _exported(model: Model, with_data: bool) -> Model:
    """A user's model goes without its checkpoints. Its data is private, unless asked for."""
    if model.id != ID:
        return model
    pictures = model.data.spread(limits.EXPORTED_PICTURES) if model.data and with_data else []
    pictures = [replace(one, made_by=model.input_spec) for one in pictures]
    own = [*pictures, *(one for one in model.held.values() if isinstance(one, Example))]
    plain = Model(
        ID, model.title, model.network(), model.input_spec, model.classes,
        trained=model.trained, examples=own,
    )  # fmt: skip
    plain.outputs, plain.output = model.outputs, model.output
    if model.input_spec.source == "given":
        plain.other_ranges = []
    return plain


def site_files(library: Library, public_url: str | None = None) -> dict[str, bytes]:
    """By path."""
    for model in library.loaded:
        if reason := networks.obstacle(model):
            raise InvalidInput(
                f"An export runs its models in the page, which cannot run {model.title}: {reason}. "
                "`convscope serve` shows any model."
            )
    answers = data.answers(library)
    folder = f"data/{digest_of(answers)}"  # A page then never reads the data of another export.
    patches = {key: data.patches_file(model) for key, model in data.by_folder(library).items()}
    exported = {
        "folder": folder,
        "samples": data.sample_files(library),
        "patches": {model: file.reference for model, file in patches.items()},
    }
    every = list(pages.variants(library))
    assets = shipped()
    files = {
        **pages.rendered(every, exported, public_url),
        **{
            assets.url(n): c
            for n, c in assets.files.items()
            if not n.startswith(_SERVERS_OWN) and not n.endswith(".map")
        },
        **{f"{folder}/{path}": content for path, content in answers.items()},
        **{file.path: file.packed for file in [*_data_files(library), *patches.values()]},
    }
    fashion = {file.path: file.packed for file in networks.fashion_files().values()}
    files |= fashion
    on_demand = [*fashion, *(path for path in files if f"/{_PHOTOS.id}/" in path)]
    offline = [path for path in files if path not in (*on_demand, assets.url(PREVIEW))]
    # The page keeps a large file by itself.
    on_demand = [path for path in on_demand if len(files[path]) <= networks.LARGE_BYTES]
    listing = orjson.dumps({"version": digest_of(files), "files": offline, "onDemand": on_demand})
    credit_files = [*_CREDITS, *([_PHOTOS_CREDIT] if _PHOTOS.id in patches else [])]
    return files | {
        "offline.js": b"self.site=%b;%b" % (listing, assets.files["offline.js"]),
        "credits.txt": b"\n".join(path.read_bytes() for path in credit_files),
        ".nojekyll": b"",  # GitHub Pages then serves the files as they are.
    }


def _data_files(library: Library) -> list[networks.DataFile]:
    return [
        networks.digits_file(),
        networks.training_file(),
        *(networks.network_file(centred.model(one)) for one in centred.BUILDS),
        *(networks.network_file(m, step) for m in library.loaded for step in [None, *m.steps]),
    ]
