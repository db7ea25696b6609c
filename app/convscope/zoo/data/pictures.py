"""Data whose inputs may come as pictures, which are then prepared as training would have."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PIL import Image

from convscope.arrays import Floats
from convscope.pictures.fit import Fit
from convscope.wording import _
from convscope.zoo.data.base import Choice, Data, Option
from convscope.zoo.input_spec import InputSpec


class Pictures(Data):
    spec: InputSpec

    def __init__(self, count: int, spec: InputSpec, fit: Fit | None) -> None:
        """`fit` is the one that the user asked for."""
        super().__init__(count)
        self.spec, self.asked_fit, self._is_reshaped = spec, fit, False
        usual: Fit = "none" if spec.stretches else "crop"
        if fit != "ink":
            self._fit_by(fit or (spec.processor.fit if spec.processor else usual))

    def fitted(self, image: Image.Image) -> Floats:
        rows, columns = self.spec.size
        self.pixels_read += image.width * image.height
        self.is_resized |= image.size != (columns, rows) and not self.spec.processor
        self._is_reshaped |= image.width * rows != image.height * columns
        return self.spec.from_data(image).tensor

    def choices(self) -> Iterator[Choice]:
        if self._is_reshaped and not self.asked_fit and not self.spec.processor:
            cut = Option(partial(self._fit_by, "crop"), _("Each picture is cut to its centre."))
            whole = Option(partial(self._fit_by, "none"), _("Each picture is stretched to fit."))
            if self.spec.stretches:
                yield Choice([whole, cut], _("If training cut them, give --fit crop."))
            else:
                yield Choice([cut, whole], _("If training stretched them, give --fit none."))

    def _fit_by(self, fit: Fit) -> None:
        """A colour model then takes any photo as it takes the data."""
        own = fit if self.spec.is_colour else self.spec.fit
        self.spec = replace(self.spec, fit=own, data_fit=fit, resampling=Image.Resampling.BILINEAR)
