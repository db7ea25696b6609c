"""Recording a run: when a point is made, what goes into it, and what is kept."""

import math
import weakref
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from convscope import limits
from convscope.arrays import Floats
from convscope.errors import InvalidInput, WrongLoss
from convscope.maths.arguments import dimensions
from convscope.watching import losses
from convscope.watching.evidence import Check, Evidence, Probe
from convscope.watching.hooks import OutputHook, layers_in
from convscope.watching.record import LayerStatistics, Point, Snapshot
from convscope.watching.sample import sample_of
from convscope.watching.steps import Means, Probing, Steps
from convscope.watching.validation import Validation, Validator, as_taken, output_of
from convscope.zoo.custom.adapting import copied, unwrapped
from convscope.zoo.custom.model import batch_in
from convscope.zoo.files.opening import is_keras_model

TRAINED_PER_VALIDATED = 24
"""Examples. A forward pass costs about half of a step, so validation adds about 2%."""
GAPS = (10, 40, 500)
"""Steps between points: at first, the fewest in the long run, and the most."""


class Recorder:
    """Another thread may read `points`, `snapshots` and `evidence`, and call `module_at`."""

    def __init__(self, model: nn.Module, data: Any) -> None:
        _check_model(model)
        sample = sample_of(data)
        copy = copied(model).eval()
        self.inputs = as_taken(copy, sample.inputs)
        self.labels = sample.labels
        self.classes = sample.classes
        self.step = 0
        self.points: list[Point] = []
        self.snapshots: dict[int, Snapshot] = {}
        self._model = weakref.ref(model)
        self._stale_model: nn.Module | None = None
        """It is held only until its last steps have a point, since it may fill a graphics card."""
        self._is_batch_expected = True
        self._picture = _picture_in(sample.inputs, self.inputs)

        first = Validator(copy, self._picture).run(self.inputs)
        self._first_scores = first.scores
        self._class_count = _class_count(first.scores, self.labels)
        self._is_multi_label = first.scores is not None and first.scores.shape == self.labels.shape
        self._threshold = 0.5 if first.ends_in_sigmoid else 0.0
        self._steps = Steps(self._class_count, self._threshold, self._is_multi_label)
        counts = self.labels.bincount(minlength=self._class_count) if self._class_count else None
        self.evidence = Evidence(
            validation_inputs=first.inputs,
            validation_counts=[] if counts is None else counts.tolist(),
        )
        self._probes: list[Probe] = []
        self._moved = frozenset[str]()
        self._keep(copy, first, Means(None, None), speed=0.0)

        self._due = GAPS[0]
        self._is_mid_step = False
        """Whether the newest point was made in the last step, before the optimiser's part."""
        self._output = OutputHook(model)
        self._probing: Probing | None = None
        self._probing_hooks = ExitStack()
        self._start_probing(model)
        # A recorder that is dropped, as when its cell is run again, takes its hooks along.
        self._unhook = weakref.finalize(self, _remove, self._output, self._probing_hooks)

    def update(self, loss: Tensor) -> bool:
        """Whether it made a point."""
        if not self._unhook.alive:
            return False
        self._stale_model = model = self._model()
        if model is None:
            raise self._astray()
        self._check_loss(loss, model)
        batch, self._output.batch = self._output.batch, None
        self.step += 1
        if self._probing:
            self._steps.study(loss, batch)
        self._steps.add(loss, batch)
        if self._probing and (probe := self._probing.result(self.step, self._steps.scale)):
            self._probing_hooks.close()
            self._probing = None
            if probe.updates and not probe.gradients and not batch and self._probes:
                raise self._astray()
            self._note(probe)
        if not batch and self._is_batch_expected and not self._probing:
            self._is_batch_expected = False
            self._start_probing(model)  # It will tell whether the model is still trained.
        is_due = self.step >= self._due and not self._probing
        if is_due:
            self._due = self.step + self._gap()
            self._make_point(model)
        self._is_mid_step = is_due
        if self.step >= self._due - 2 and not self._probing:
            self._start_probing(model)
        return is_due

    def flush(self) -> bool:
        """Makes a point, if there were steps since the last. Its gradients are the last probe's."""
        is_stale = self.step > self.points[-1].step or self._is_mid_step
        model, self._stale_model = self._stale_model, None
        if model is None or not is_stale:
            return False
        self._is_mid_step = False
        self._make_point(model)
        return True

    def close(self) -> None:
        self._unhook()
        self._steps.forget()
        self._stale_model = self._probing = None

    def module_at(self, step: int) -> nn.Module:
        return copied(self.snapshots[step].module)

    def _astray(self) -> WrongLoss:
        self.close()
        return WrongLoss(
            "This loss is not that of the watched model, so watching has stopped. "
            "For a new model, call convscope.watch again."
        )

    def _check_loss(self, loss: Any, model: nn.Module) -> None:
        if not isinstance(loss, Tensor):
            raise WrongLoss(
                f"update takes the loss tensor, not a {type(loss).__name__}; "
                "write update(loss), without .item()."
            )
        if loss.numel() != 1:
            raise WrongLoss(f"The loss must be one number, not {dimensions(loss.shape)}.")
        if self.step or self._output.batch or (self._probing and self._probing.has_seen_backward):
            return
        if self._output.has_run or all(one.grad is None for one in model.parameters()):
            raise WrongLoss(
                "No gradient has reached the watched model; call update(loss) after "
                "loss.backward(), and watch the model that is trained."
            )

    def _start_probing(self, model: nn.Module) -> None:
        self._probing = Probing(unwrapped(model))
        self._probing_hooks.callback(self._probing.remove)

    def _gap(self) -> int:
        """A short run gets a few points too, and a long one no more than it can keep."""
        first, least, most = GAPS
        cheap = max(least, TRAINED_PER_VALIDATED * len(self.inputs) // self._steps.batch_size)
        return min(most, max(first, min(self.step, cheap), self.step // limits.WATCHED_POINTS))

    def _note(self, probe: Probe) -> None:
        if self._probes and not math.isfinite(sum(probe.updates.values())):
            # Weights that are NaN no longer tell when they move.
            probe = replace(probe, is_unzeroed=self._probes[-1].is_unzeroed)
        self._probes = [*self._probes[:1], *self._probes[1:][-1:], probe]
        self._moved |= {name for name, size in probe.updates.items() if size != 0}

    def _make_point(self, model: nn.Module) -> None:
        copy = copied(model).eval()
        found, last = Validator(copy, self._picture).run(self.inputs), self.points[-1]
        if last.step == self.step:
            means, speed = Means(last.loss, last.accuracy), self.evidence.checks[-1].speed
        else:
            changes = _changes(self.snapshots[last.step].module, copy)
            self._moved |= {name for name, size in changes.items() if size != 0}
            means = self._steps.means()
            speed = max(changes.values(), default=0.0) / (self.step - last.step)
        self._keep(copy, found, means, speed)

    def _keep(self, copy: nn.Module, found: Validation, means: Means, speed: float) -> None:
        check = replace(self._checked(copy, found.scores, means.accuracy), speed=speed)
        probe = self._probes[-1] if self._probes else Probe()
        point = Point(
            self.step,
            means.loss,
            means.accuracy,
            self._loss_of(found.scores),
            check.accuracy,
            _statistics(found, probe),
        )
        points = [*(one for one in self.points if one.step < self.step), point]
        checks = [*self.evidence.checks[: len(points) - 1], check]
        if self.step and self._first_scores is not None:  # Only now is the loss known.
            points[0] = replace(points[0], validation_loss=self._loss_of(self._first_scores))
            self._first_scores = None

        snapshots = self.snapshots | {self.step: Snapshot(found.first_layer, copy.cpu())}
        size = sum(one.nbytes for one in (*copy.parameters(), *copy.buffers()))
        room = min(limits.WATCHED_SNAPSHOTS, max(2, limits.WATCHED_SNAPSHOT_BYTES // size))
        while len(snapshots) > room:
            steps = [*snapshots]
            del snapshots[steps[_most_crowded(steps, ())]]
        if len(points) > limits.WATCHED_POINTS:
            index = _most_crowded([one.step for one in points], snapshots)
            points[index : index + 2] = [_merged(*points[index - 1 : index + 2])]
            del checks[index]

        self.snapshots = snapshots
        self.points = points
        self.evidence = replace(
            self.evidence,
            points=points,
            checks=checks,
            probes=self._probes,
            moved=self._moved,
            factor=(self._steps.loss and self._steps.loss.factor) or 1.0,
            first_loss=self._steps.first_loss,
            peak_loss=self._steps.peak_loss,
            squashed=self._steps.squashed,
            lacks_log=self._steps.lacks_log,
            first_input=found.first_input,
            training_inputs=self._steps.inputs,
            training_counts=self._steps.counts.tolist(),
        )

    def _loss_of(self, scores: Tensor | None) -> float | None:
        loss = self._steps.loss
        is_labelled = self._class_count or self._is_multi_label
        if scores is None or not loss or not loss.factor or not is_labelled:
            return None
        return _finite(loss.factor * float(loss.mean(scores, self.labels)))

    def _checked(self, copy: nn.Module, scores: Tensor | None, trained: float | None) -> Check:
        if scores is None or not self._class_count or scores.isnan().any():
            return Check(None, None, None, frozenset(), self.step)
        answers = losses.answers_in(scores, self._threshold)
        accuracy = float((answers == self.labels).double().mean())
        if trained is not None and trained > accuracy + 0.05 and self._steps.last:
            inputs, labels = self._steps.last
            if inputs.shape == (len(labels), *self.inputs.shape[1:]):
                own = output_of(copy, inputs).reshape(len(inputs), -1)
                is_right = losses.answers_in(own, self._threshold) == labels.cpu()
                trained = min(trained, float(is_right.double().mean()))
        plain = losses.plain_loss(scores, self._threshold).mean(scores, self.labels)
        unanswered = frozenset(self.labels.tolist()) - frozenset(answers.tolist())
        return Check(_finite(float(plain)), accuracy, trained, unanswered, self.step)


def _remove(output: OutputHook, probing_hooks: ExitStack) -> None:
    output.remove()
    probing_hooks.close()


def _check_model(model: Any) -> None:
    if is_keras_model(model):
        raise InvalidInput(
            "watch takes a torch.nn.Module. For Keras, save checkpoints in a folder, and follow "
            "them with convscope serve --checkpoints."
        )
    if not isinstance(model, nn.Module):
        what = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
        raise InvalidInput(f"The model must be an instance of torch.nn.Module, not {what}.")
    if isinstance(model, torch.jit.ScriptModule):
        raise InvalidInput("A TorchScript module takes no hooks; watch the module it was made of.")
    if all(one.is_meta for one in model.parameters()):
        raise InvalidInput("The model must have weights to train, with values; it has none.")


def _class_count(scores: Tensor | None, labels: Tensor) -> int:
    """Zero unless the model chooses one class for each example."""
    if scores is None or labels.is_floating_point():
        return 0
    count = max(2, scores.shape[1])
    strange = labels[(labels < 0) | (labels >= count)]
    if len(strange) and scores.shape[1] > 1:
        raise InvalidInput(
            f"The data has the label {strange[0]}, and the model's classes are 0 to {count - 1:,}."
        )
    return 0 if len(strange) else count


def _picture_in(given: Tensor, taken: Tensor) -> Floats | None:
    """The first input as channels × rows × columns, if it is a picture."""
    try:
        return batch_in(taken[:1].reshape(given[:1].shape) if taken.ndim == 2 else taken[:1])[0]  # type: ignore[no-any-return]
    except InvalidInput:
        return None


def _changes(before: nn.Module, after: nn.Module) -> dict[str, float]:
    earlier = {name: weight.detach() for name, (_module, weight) in layers_in(before).items()}
    changes = {}
    for name, (_module, weight) in layers_in(after).items():
        if name in earlier and earlier[name].shape == weight.shape:
            old, new = earlier[name].float().cpu(), weight.detach().float().cpu()
            changes[name] = float(old.dist(new) / old.norm().clamp(min=1e-12))
    return changes


def _statistics(found: Validation, probe: Probe) -> dict[str, LayerStatistics]:
    layers = {}
    for name, spread in found.spreads.items():
        gradient = probe.gradients.get(name, math.nan) / (probe.scale or math.nan)
        update = probe.updates.get(name, 0.0 if probe.step else math.nan)
        dead = found.dead.get(name) if math.isfinite(spread) else None
        layers[name] = LayerStatistics(_finite(spread), dead, _finite(gradient), _finite(update))
    return layers


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _most_crowded(steps: Sequence[int], spared: Collection[int]) -> int:
    """The index of the inner step whose loss would leave the smallest gap."""
    inner = (index for index in range(1, len(steps) - 1) if steps[index] not in spared)
    return min(inner, key=lambda index: steps[index + 1] - steps[index - 1])


def _merged(before: Point, dropped: Point, after: Point) -> Point:
    """So that the training scores are still means since the point before."""
    share = (dropped.step - before.step) / (after.step - before.step)

    def mean(early: float | None, late: float | None) -> float | None:
        return None if early is None or late is None else share * early + (1 - share) * late

    accuracy = mean(dropped.accuracy, after.accuracy)
    return replace(after, loss=mean(dropped.loss, after.loss), accuracy=accuracy)
