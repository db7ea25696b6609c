"""Picture files, labelled by their folders, their names or a table."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from convscope.arrays import Floats
from convscope.errors import InvalidInput, listed
from convscope.pictures.decode import as_stored, read_file
from convscope.pictures.fit import Fit
from convscope.wording import _
from convscope.zoo.data.base import NO_CLASS, Choice, Label, Option
from convscope.zoo.data.labels import Labels, from_folders, from_names, refuse_splits
from convscope.zoo.data.listing import Listing, printable
from convscope.zoo.data.orders import Order, orders_for
from convscope.zoo.data.pictures import Pictures
from convscope.zoo.data.table import from_table
from convscope.zoo.input_spec import InputSpec


class Folders(Pictures):
    def __init__(
        self, path: Path, spec: InputSpec, fit: Fit | None = None, is_multi_label: bool = False
    ) -> None:
        """`path` is a folder, or a table in it. `fit` is the one that the user asked for."""
        whole = path.expanduser().absolute()
        is_table = whole.suffix.lower() in (".csv", ".tsv") and whole.is_file()
        if not is_table and not whole.is_dir():
            raise InvalidInput(f"{path} is no folder of pictures, and no CSV file of their labels.")
        self._listing = listing = Listing(
            (whole.parent if is_table else whole).resolve(), str(path)
        )
        if not listing.files:
            why = "".join(f" {one.name}: {one.reason}" for one in listing.skipped[:1])
            raise InvalidInput(f"{path} holds no pictures, such as cats/1.jpg.{why}")
        super().__init__(len(listing.files), spec, fit)
        self._files, self.skipped = listing.files, listing.skipped
        self._table = self._table_among([whole.name] if is_table else [], is_multi_label)
        self.is_multi_label = is_multi_label
        if self._table:
            self._keep(self._table)
            self.is_multi_label |= self._table.is_multi_label
        self._labels: Sequence[tuple[str, ...]] = ()
        self._orders: list[Order] = []
        self._places: dict[str, int] = {}

    def load(self, index: int) -> tuple[Floats, Label]:
        path = self._listing.root / self._files[index]
        try:
            if not path.is_file():
                raise InvalidInput(_("The file is gone."))
            data = read_file(path)
        except OSError as error:
            raise InvalidInput(f"{error.strerror}.") from error
        is_ink = self.asked_fit == "ink"
        tensor = self.spec.from_file(data, "ink").tensor if is_ink else self.fitted(as_stored(data))
        if not self._labels:
            return tensor, NO_CLASS
        places = tuple(sorted(self._places[one] for one in self._labels[index]))
        if len(places) != 1 and not self.is_multi_label:
            raise InvalidInput(_("It has several labels or none, and the model gives one."))
        return tensor, places if self.is_multi_label else places[0]

    def name(self, index: int) -> str:
        return printable(self._files[index])

    def match(self, names: Sequence[str] | None, count: int) -> Sequence[str]:
        if not count:
            return super().match(names, count)
        labels = self._table or self._keep(self._without_table(names, count))
        self._labels = labels.of_files
        self._orders = orders_for(labels, names, count, self._listing.shown)
        self._take(first := self._orders[0])
        is_assumed = len(self._orders) == 1 and (names or len(labels.groups) < count)
        self.notes += filter(None, [labels.note, first.words if is_assumed else None])
        return self.classes

    def choices(self) -> Iterator[Choice]:
        if len(self._orders) > 1:
            options = [Option(partial(self._take, one), one.words or "") for one in self._orders]
            yield Choice(options, _("If training had another, list the labels in --classes."))
        yield from super().choices()

    def _take(self, order: Order) -> None:
        self._places, self.classes = order.places, order.classes

    def _keep(self, labels: Labels) -> Labels:
        self._files, self._count = labels.files, len(labels.files)
        self.skipped += labels.skipped
        return labels

    def _table_among(self, given: list[str], is_multi_label: bool) -> Labels | None:
        """Unasked, a table counts only where there are no folders of classes."""
        listing = self._listing
        is_flat = len({file.rpartition(os.sep)[0] for file in listing.files}) == 1
        tried = {
            t: from_table(listing, t, is_multi_label) for t in given or listing.tables * is_flat
        }
        found = {table: labels for table, labels in tried.items() if labels and labels.files}
        if given and not found:
            raise InvalidInput(f"{listing.shown} labels no picture that lies within its folder.")
        if len(found) > 1:
            raise InvalidInput(f"{listing.shown} has the tables {listed(found)}; name one of them.")
        return next(iter(found.values()), None)

    def _without_table(self, names: Sequence[str] | None, count: int) -> Labels:
        in_folders = from_folders(self._listing)
        own = {folder for (folder,) in in_folders.of_files}
        is_class = own & set(names or map(str, range(count)))
        if len(own) < 2 and not is_class and (in_names := from_names(self._listing)):
            return in_names
        refuse_splits(self._listing, names, count)
        if not in_folders.files:
            raise InvalidInput(
                f"The pictures in {self._listing.shown} lie in no class's folder. Move each into "
                "one, name them as in cat.0.jpg, or give a CSV file of their names and labels."
            )
        return in_folders
