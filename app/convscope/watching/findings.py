"""What is wrong with a watched run, the likeliest cause first.

A finding is shown while the run goes on, so each rule waits until a healthy run would have
shown itself. The runs of tests/support/slips.py set the thresholds.
"""

import math
from typing import TYPE_CHECKING

from convscope.errors import listed, quoted
from convscope.watching.evidence import Evidence
from convscope.wording import _, counted

if TYPE_CHECKING:
    from convscope.watching.recorder import Recorder


def findings(recorder: "Recorder") -> list[str]:
    run = recorder.evidence
    if not run.probes or not run.step:
        return []
    unlike = _unlike_inputs(run)
    # Each of these makes a good rate look bad, and sound gradients too small or too large.
    slips = [_wrong_loss(run), _never_zeroed(run), None if unlike else _unnormalised(run)]
    is_explained = any(slips) or (unlike and _is_off_scale(run.training_inputs))
    training = None if is_explained else _failure_to_learn(run)
    still = None if training else _still_layers(run)
    causes = [one for one in (*slips, unlike, training, still) if one]
    if any(slips) or unlike or training:
        return causes
    symptom = _no_transfer(run) or _unanswered(run, recorder.classes) or _overfitting(run)
    return [*causes, symptom] if symptom else causes


def _failure_to_learn(run: Evidence) -> str | None:
    rules = (_nothing_moves, _exploding, _rate_too_high, _rate_too_low, _vanishing, _stuck)
    return next(filter(None, (rule(run) for rule in rules)), None)


def _wrong_loss(run: Evidence) -> str | None:
    if run.squashed:
        return _(
            "The scores go through %(function)s before %(loss)s, which expects raw scores, so "
            "the loss cannot fall far and learning stalls. Remove that %(function)s.",
            function=run.squashed[0],
            loss=run.squashed[1],
        )
    if run.lacks_log:
        return _(
            "nll_loss expects logarithms of probabilities, and the model’s outputs are not. "
            "End the model with log_softmax, or give its raw scores to cross_entropy."
        )
    return None


def _never_zeroed(run: Evidence) -> str | None:
    if not all(probe.is_unzeroed for probe in run.probes[-2:]):
        return None
    return _(
        "The gradients are never zeroed: after the weights have moved, the next backward pass "
        "still adds to the old gradients. Call optimizer.zero_grad() after each optimizer.step()."
    )


def _unlike_inputs(run: Evidence) -> str | None:
    if not run.training_inputs or not run.validation_inputs:
        return None
    mean, spread = run.training_inputs
    other_mean, other_spread = run.validation_inputs
    small, large = sorted((spread, other_spread))
    if not (large > 1.8 * small or abs(mean - other_mean) > 0.6 * large):
        return None
    return _(
        "The validation data is prepared unlike the training data: its inputs have mean "
        "%(other_mean)s and standard deviation %(other_spread)s, against %(mean)s and %(spread)s "
        "in training. Scale and normalise both in the same way.",
        mean=_number(mean),
        spread=_number(spread),
        other_mean=_number(other_mean),
        other_spread=_number(other_spread),
    )


def _is_off_scale(moments: tuple[float, float] | None) -> bool:
    return moments is not None and (math.hypot(*moments) < 0.01 or math.hypot(*moments) > 10)


def _unnormalised(run: Evidence) -> str | None:
    if not run.first_input or not _is_off_scale(run.first_input):
        return None
    return _(
        "The input is not normalised: the first layer gets values with mean %(mean)s and standard "
        "deviation %(spread)s. Scale pixels to lie between 0 and 1, or subtract the mean and "
        "divide by the standard deviation.",
        mean=_number(run.first_input[0]),
        spread=_number(run.first_input[1]),
    )


def _nothing_moves(run: Evidence) -> str | None:
    if run.moved or run.step < 20 or not any(run.probes[-1].gradients.values()):
        return None
    return _(
        "The weights never move: none has changed in %(steps)s steps. Check that the optimiser "
        "has this model’s parameters and a learning rate above zero, and that optimizer.step() "
        "comes after backward() and before zero_grad().",
        steps=counted(run.step),
    )


def _still_layers(run: Evidence) -> str | None:
    """A frozen layer has no update. One with a tiny gradient may not move for rounding."""
    if len(run.probes) < 3 or run.updates < 20 or not run.moved:
        return None
    gradients, layers = run.probes[-1].gradients, run.points[-1].layers
    still = [name for name in run.probes[-2].updates if name not in run.moved]
    still = [name for name in still if name in run.probes[-1].updates]
    least = 1e-4 * max(gradients.values(), default=0)
    if left_out := [name for name in still if gradients.get(name, 0) > least]:
        return _(
            "The weights of %(layers)s never move, though they get a gradient. Give them to the "
            "optimiser, and keep layers in an nn.ModuleList, not a list; to freeze them on "
            "purpose, call requires_grad_(False).",
            layers=listed(map(quoted, left_out), 3),
        )
    if cut_off := [name for name in still if name in layers and name not in gradients]:
        return _(
            "The weights of %(layers)s never move, since no gradient reaches them. Look in "
            "forward for detach(), no_grad() or a result that is not used; to freeze them on "
            "purpose, call requires_grad_(False).",
            layers=listed(map(quoted, cut_off), 3),
        )
    return None


def _exploding(run: Evidence) -> str | None:
    """From the first step on, and so before any learning rate had a part in it."""
    probe, first_loss = run.probes[0], (run.first_loss or 0) / run.factor
    sizes = run.gradients_in_order(probe)
    if not sizes or not probe.scale:
        return None
    loss, guessing = run.points[-1].loss, run.factor * (run.guessing_loss or first_loss)
    if loss is not None and (run.step < 20 or loss < 0.9 * guessing):
        return None
    largest = max(sizes.values()) / probe.scale / run.factor
    in_order = [*sizes.values()]
    has_grown = largest > 1 and in_order[0] > 100 * in_order[-1]
    starts_high = min(first_loss, run.checks[0].loss or 0) > 4 * run.guessing_loss > 0
    if not (has_grown or starts_high) or not math.isfinite(largest):
        return None
    return _(
        "The gradients explode: in the first step that of %(layer)s was already %(size)s, with a "
        "loss of %(loss)s. Start from smaller weights, as PyTorch’s default initialisation "
        "gives, or add batch norm, and clip the gradients with clip_grad_norm_.",
        layer=quoted(max(sizes, key=sizes.__getitem__)),
        size=_number(largest * run.factor),
        loss=_number(first_loss * run.factor),
    )


def _rate_too_high(run: Evidence) -> str | None:
    point, first = run.points[-1], run.first_loss or math.nan
    if point.loss is None and any(one.spread is None for one in point.layers.values()):
        return _(
            "The learning rate is probably too high: the gradients exploded, and by step %(step)s "
            "the loss was NaN or infinite. Divide the rate by 10 and start again; if that does "
            "not help, look for a logarithm of zero or a division by zero.",
            step=counted(next(one.step for one in run.points[1:] if one.loss is None)),
        )
    if point.loss is None or run.updates < 40 or not first > 0:
        return None
    has_jumped = run.peak_loss > 1.5 * first
    for name, layer in point.layers.items():
        shares = [one.layers[name].dead or 0 for one in run.lately[0] if name in one.layers]
        start = run.points[0].layers.get(name, layer).dead or 0
        is_dead = min(shares) > max(0.85 if has_jumped else 0.97, start + 0.3)
        if is_dead and run.progress is not None and run.progress < 0.7:
            return _(
                "The learning rate is too high: training has killed %(share)s of the units of "
                "%(layer)s, which now give zero for every input. Divide the rate by 10 and start "
                "again.",
                share=format(shares[-1], ".0%"),
                layer=quoted(name),
            )
    has_fallen = min(one.loss or math.inf for one in run.points) < 0.7 * first
    is_wild = run.updates >= 60 and (run.peak_loss > 2 * first or has_fallen)
    is_guessing = run.progress is not None and run.progress < 0.3 and point.loss > 0.9 * first
    is_worse = point.loss > 2 * max(first, run.guessing_loss * run.factor)
    if not is_worse and not (is_wild and is_guessing):
        return None
    return _(
        "The learning rate is too high: the loss started at %(first)s, reached %(peak)s, and is "
        "now %(loss)s. Divide the rate by 10 and start again.",
        first=_number(first),
        peak=_number(run.peak_loss),
        loss=_number(point.loss),
    )


def _rate_too_low(run: Evidence) -> str | None:
    if run.updates < 40 or not run.is_stuck:
        return None
    speed, earlier = run.speed(run.step), run.speed(run.step // 3)
    # Plain gradient descent is as slow as the second on a plateau, but with a usual rate.
    is_low = run.updates >= 80 and all(0 < probe.rate < 1.5e-3 for probe in run.probes[-2:])
    is_warming_up = speed > 1.5 * earlier
    has_been_fast = any(run.speed(check.step) > 1e-3 for check in run.checks[1:8])
    if not 0 < speed < (3e-4 if is_low else 5e-5) or is_warming_up or has_been_fast:
        return None
    return _(
        "The learning rate is too low: an update changes no layer by more than 1 part in "
        "%(parts)s, and in %(steps)s steps the loss has only gone from %(first)s to %(loss)s. "
        "Multiply the rate by 10 or 100.",
        parts=counted(int(float(f"{1 / speed:.2g}"))),
        steps=counted(run.step),
        first=_number(run.points[1].loss or 0),
        loss=_number(run.points[-1].loss or 0),
    )


def _vanishing(run: Evidence) -> str | None:
    """Adam makes up for small gradients, down to about its epsilon."""
    if run.updates < 40 or not run.is_stuck:
        return None
    for probe in run.probes[-2:]:
        if len(sizes := run.gradients_in_order(probe)) < 2:
            return None
        first, *_others, last = sizes
        is_still = sizes[first] <= 0.02 * sizes[last] and probe.updates[first] < 5e-5
        if not is_still and not (sizes[first] < 1e-5 * sizes[last] and run.updates >= 80):
            return None
    scale = run.probes[-1].scale or 1
    return _(
        "The gradients vanish: that of %(first)s is %(small)s, against %(large)s in %(last)s, and "
        "the loss does not fall. Use ReLU with Kaiming initialisation, or add batch norm or "
        "residual connections.",
        first=quoted(first),
        last=quoted(last),
        small=_number(sizes[first] / scale),
        large=_number(sizes[last] / scale),
    )


def _stuck(run: Evidence) -> str | None:
    """No cause shows, and a plateau this long is worth leaving."""
    if run.updates < 400 or sum(run.training_counts) < 25_000:
        return None
    if not run.is_stuck or run.progress is None or run.progress > 0.1:
        return None
    return _(
        "Nothing has been learned yet: in %(steps)s steps the loss has only gone from %(first)s to "
        "%(loss)s. Try a learning rate 10 times as large, or Adam, and check that each picture "
        "still has its own label.",
        steps=counted(run.step),
        first=_number(run.points[1].loss or 0),
        loss=_number(run.points[-1].loss or 0),
    )


def _no_transfer(run: Evidence) -> str | None:
    """Turned pictures, swapped colours and other labels leave the inputs' statistics alone."""
    checks = run.lately[1]
    trained = run.over_guessing(min(one.training_accuracy or 0 for one in checks))
    best = run.over_guessing(max(one.accuracy or 0 for one in run.checks))
    if run.updates < 80 or trained < 0.4 or best > 0.3 * trained:
        return None
    return _(
        "The validation data is probably prepared unlike the training data: accuracy is "
        "%(training)s in training, and has never passed %(best)s in validation. Compare the two "
        "sets’ transforms and labels; if they agree, the model is overfitting and needs more data.",
        training=format(run.points[-1].accuracy, ".0%"),
        best=format(max(one.accuracy or 0 for one in run.checks), ".0%"),
    )


def _unanswered(run: Evidence, names: list[str] | None) -> str | None:
    if run.updates < 40 or run.progress is None:
        return None
    held, seen = run.validation_counts, run.training_counts
    missed = frozenset.intersection(*(one.unanswered for one in run.lately[1]))
    missed = frozenset(index for index in missed if held[index] >= 3)

    def named(indices: list[int]) -> str:
        has_names = names is not None and len(names) == len(held)
        return listed((quoted(names[i]) if names and has_names else str(i) for i in indices), 5)

    due = {index: sum(seen) * held[index] / sum(held) for index in sorted(missed)}
    rare = [index for index, count in due.items() if count > 50 and seen[index] < count / 5]
    if rare and (run.progress > 0.5 or not any(seen[index] for index in rare)):
        return _(
            "The model never predicts class %(classes)s, to which %(count)s of the %(total)s "
            "training examples so far belong. Shuffle the training data, check its labels, and "
            "draw rare classes more often.",
            classes=named(rare),
            count=counted(sum(seen[index] for index in rare)),
            total=counted(sum(seen)),
        )
    # Hard classes come late in a healthy run too, so the rest must be learned, and at rest.
    half = run.checks[run.index_at(run.step // 2) :]
    lost = [i for i in sorted(missed) if held[i] >= 8 and all(i in one.unanswered for one in half)]
    count = sum(held[index] for index in lost)
    accuracy = half[-1].accuracy or 0
    is_settled = run.updates >= 150 and accuracy < (half[0].accuracy or 0) + 0.05
    if not lost or not is_settled or run.is_stuck or accuracy < 0.75 * (1 - count / sum(held)):
        return None
    return _(
        "The model never predicts class %(classes)s, to which %(count)s of the %(total)s "
        "validation examples belong. Remove any ReLU after the last layer, and check that the "
        "loss and the training data give each class its share.",
        classes=named(lost),
        count=counted(count),
        total=counted(sum(held)),
    )


def _overfitting(run: Evidence) -> str | None:
    points, checks = run.lately
    best = min(range(len(run.checks)), key=lambda index: run.checks[index].loss or math.inf)
    lowest, accuracy = run.checks[best].loss, checks[-1].accuracy
    if run.updates < 80 or not lowest or accuracy is None:
        return None
    rise = min(one.loss or 0 for one in checks) / lowest
    if all(one.training_accuracy is not None for one in checks):
        noise = 2 * math.sqrt(accuracy * (1 - accuracy) / sum(run.validation_counts))
        trained = [one.training_accuracy or 0 for one in checks]
        gap = min(trained) - max(one.accuracy or 0 for one in checks) - noise
        has_stopped = (checks[-1].loss or 0) > 0.95 * (checks[0].loss or 0)
        is_by_heart = trained[-1] > 0.99 and trained[-1] - accuracy - noise > 0.06
        is_apart = (gap > 0.05 and rise > 1.15) or (has_stopped and (gap > 0.1 or is_by_heart))
        is_overfit = is_apart and run.over_guessing(min(trained)) >= 0.4
    else:
        then = run.points[best].loss or 0
        is_overfit = rise > 1.25 and all((one.loss or math.inf) < then / 3 for one in points)
    if not is_overfit:
        return None
    return _(
        "The model is overfitting: the training loss is down to %(loss)s, but validation "
        "accuracy is %(accuracy)s, and the validation loss was lowest at step %(step)s. "
        "Stop there, or add data, augmentation, dropout or weight decay.",
        loss=_number(points[-1].loss or 0),
        accuracy=format(accuracy, ".0%"),
        step=counted(run.checks[best].step),
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"
