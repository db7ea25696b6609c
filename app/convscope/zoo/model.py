"""A network with all that it needs to read a picture and name what it shows."""

import copy
import re
from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from convscope.arrays import Floats
from convscope.errors import InvalidInput, NotFound, listed, quoted
from convscope.network.capture import Network, Values
from convscope.network.ending import probabilities
from convscope.pictures.fit import Fitted
from convscope.pictures.outliers import peak_of_maps
from convscope.pictures.ranges import Range
from convscope.pictures.raster import Affine
from convscope.wording import _
from convscope.zoo.data.base import Data
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.prediction import Prediction
from convscope.zoo.samples import Digit, Example, Sample, samples_for

if TYPE_CHECKING:
    from convscope.zoo.custom.run import Checkpoints

# Up to these sizes, a run takes a few milliseconds.
LIGHT_MULTIPLY_ADDS = 20_000_000
LIGHT_VALUES = 100_000


@dataclass(frozen=True)
class Reading:
    prediction: Prediction
    values: Values
    """A blank input has them too: they show the biases."""


class Model:
    def __init__(
        self,
        model_id: str,
        title: str,
        network: Network,
        spec: InputSpec,
        classes: Sequence[str],
        *,
        trained: bool = True,
        examples: Sequence[Example] = (),
        data: Data | None = None,
    ) -> None:
        """`classes` is empty if its output is a picture."""
        self.id = model_id
        self.title = title
        self.classes = tuple(classes)
        self.mask_classes: Sequence[str] | None = None
        """If its output is a picture, any names of that picture's channels."""
        self.trained = trained
        self.is_watched = False
        """Whether it is a step of a watched run, whose own page has better findings."""
        self.steps: list[int] = []
        self.step_names: dict[int, str] = {}
        """Of a user's run, each step's file."""
        self.left_out: Sequence[str] = ()
        """The files in that run's folder that are no steps."""
        self.run: Checkpoints | None = None
        """It gives a new model whenever that folder has grown."""
        self.own_step: int | None = None
        """The step of that run whose weights are the model's own, if one is."""
        self.earliest: Model | None = None
        """The model that this one is a copy of. A step has the same weights in both."""

        self.snapshot: Callable[[int], Network] = lambda _step: network
        """Gives the network at one of `steps`."""
        self.outputs: dict[str, int] = {}
        """If it returns several, the size of each."""
        self.output: str | None = None
        """Which of them is shown."""
        self.held = samples_for(spec, examples, with_built_in=not data or data.origin == "example")
        """The samples that are in memory, as those of `data` are not."""
        self.is_heavy = network.multiply_adds > LIGHT_MULTIPLY_ADDS or network.size > LIGHT_VALUES
        self.other_ranges = [name for name in spec.ranges if name != spec.range]
        """Those that a page may ask for."""
        self._in_ranges: dict[Range, Model] = {}
        self._take(network, spec, data)

    def _take(self, network: Network, spec: InputSpec, data: Data | None) -> None:
        """All that depends on the range of its pixels."""
        self._network, self.input_spec, self.data = network, spec, data
        self.samples: Mapping[str, Sample] = ChainMap(self.held, data) if data else self.held  # type: ignore[arg-type]
        self.featured: list[Sample] = [*_featured_in(data), *self.held.values()]
        """Those that a page offers."""
        # A page's request must not read the data, which another thread may be doing.
        self._typical = data.spread(self._typical_count) if data else self.featured

    @property
    def has_given_inputs(self) -> bool:
        """Whether any of its samples came as the network takes them, and so have no range."""
        own = (one for one in self.held.values() if isinstance(one, Example) and not one.made_by)
        return bool(self.data and self.data.is_normalised) or any(own)

    def cached_in_range(self, name: Range) -> "Model | None":
        """What `in_range` gives, or None if that would take a while."""
        return self if name == self.input_spec.range else self._in_ranges.get(name)

    def in_range(self, name: Range) -> "Model":
        """The same weights, for pictures that are normalised in another way."""
        if known := self.cached_in_range(name):
            return known
        spec = replace(self.input_spec.in_range(name), source="given")
        data, other = copy.copy(self.data), copy.copy(self)
        if data:
            data.spec, data.range_note = spec, ""
        blank = spec.normalised(np.zeros(spec.shape, np.float32))
        signed = spec.is_signed or (self._network.input.signed and not self.input_spec.is_signed)
        vars(other).pop("typical_peaks", None)
        other.earliest = self.earliest or self
        other._take(self._network.for_inputs(signed, blank), spec, data)
        other.snapshot = lru_cache(2)(lambda step: self.snapshot(step).for_inputs(signed, blank))
        return self._in_ranges.setdefault(name, other)

    def renewed(self) -> "Model":
        """A copy, which is to get other steps."""
        other = copy.copy(self)
        other.earliest, other._in_ranges = self.earliest or self, {}
        return other

    def take_step(self, step: int, network: Network) -> None:
        """For a copy that is not in use yet: that step's weights become its own."""
        self.own_step, self._network, self.trained = step, network, True
        vars(self).pop("typical_peaks", None)

    def network(self, step: int | None = None) -> Network:
        """The network as it was after `step` updates; by default, fully trained."""
        if step is None:
            return self._network
        if not self.steps and self.run:
            raise InvalidInput(_("Training has saved no checkpoint yet; leave out step."))
        if not self.steps:
            raise InvalidInput(f"Model {self.id} has no training snapshots; leave out step.")
        if step not in self.steps:
            steps = listed(map(str, self.steps), 100)
            raise InvalidInput(f"Model {self.id} has no snapshot at that step; use one of {steps}.")
        return self.snapshot(step)

    def require_classes(self) -> None:
        if not self.classes:
            raise InvalidInput(_("This needs classes, and this model’s output is a picture."))

    def read(
        self, fitted: Fitted, network: Network | None = None, names: Collection[str] | None = None
    ) -> Reading:
        """With the values of the layers in `names`: by default, all."""
        network = network or self._network
        output = network.output.name
        values = network.capture(fitted.tensor, None if names is None else {*names, output})
        prediction = self._predict(probabilities(values[output]), fitted.placement)
        if names is not None and output not in names:
            del values[output]
        return Reading(prediction, values)

    def class_index(self, text: str, parameter: str) -> int:
        """From an index or, failing that, a name."""
        self.require_classes()
        last = len(self.classes) - 1
        if re.fullmatch(" *[0-9]{1,9} *", text) and int(text) <= last:
            return int(text)
        if text not in self.classes:
            near = [quoted(name) for name in self.classes if text.lower() in name.lower()]
            such = f" such as {listed(near, 3)}" if near else ""
            raise InvalidInput(
                f"{parameter}: there is no class {quoted(text)}; use 0 to {last}, or a name{such}."
            )
        return self.classes.index(text)

    def target(self, text: str | None, prediction: Prediction) -> int:
        """The class that a request names, or else the one that was read."""
        self.require_classes()
        if text is not None:
            return self.class_index(text, "target")
        if prediction.index is None:
            raise InvalidInput("The input is blank, so no class was read; name one with target.")
        return prediction.index

    def fit_sample(self, sample: Sample) -> Fitted:
        if isinstance(sample, Digit) and not self.is_heavy:
            return _fitted_digit(sample, self.input_spec)
        return sample.fitted(self.input_spec, None, None)

    @property
    def _typical_count(self) -> int:
        return 5 if self.is_heavy else 25

    @cached_property
    def typical_peaks(self) -> dict[str, float]:
        """Each layer's peak on a typical sample, but for outliers: a floor for colour scales."""
        peaks: dict[str, list[float]] = {name: [] for name in self._network.layers}
        for sample in self._typical[: self._typical_count]:
            for name, array in self._network.capture(self.fit_sample(sample).tensor).items():
                layer = self._network.layers[name]
                # An input, a share or a list of tokens counts as one map.
                is_one = layer.fixed_scale or layer.tokens or not layer.sources
                peaks[name].append(peak_of_maps(array[None] if is_one else array))
        return {name: float(np.median(found or [0])) for name, found in peaks.items()}

    def _predict(self, shares: Floats, placement: Affine | None) -> Prediction:
        if placement is None:
            return Prediction(None, None, None, blank=True, placement=None)
        if not self.classes:
            return Prediction(None, None, None, blank=False, placement=list(placement))
        if not np.isfinite(shares).all():
            raise InvalidInput(_("The model's output for this input is NaN or infinite."))
        index = int(shares.argmax())
        return Prediction(self.classes[index], index, shares.tolist(), False, list(placement))


def _featured_in(data: Data | None) -> list[Example]:
    """Up to ten, each with another label."""
    few = data.spread(40 if data.has_labels else 10) if data else []
    firsts = {one.label: one for one in reversed(few)}
    return [one for one in few if firsts[one.label] is one][:10]


@lru_cache(4000)
def _fitted_digit(digit: Digit, spec: InputSpec) -> Fitted:
    """Fitting a digit takes longer than a light model does to read it."""
    return digit.fitted(spec, None, None)


def unknown_model(model_id: str, known: Collection[str]) -> NotFound:
    return NotFound(f"There is no model {quoted(model_id)}; use one of: {listed(known)}.")
