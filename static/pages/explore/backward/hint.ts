/** What the backward pass has just shown, and what to try next, in words. */

import { largest } from "../../../common/arrays.ts";
import { _, distinctly, percent, share } from "../../../common/text.ts";
import type { Prediction } from "../../../engine/engine.ts";
import { type fool, LEVELS } from "../../../engine/network/fooling.ts";
import type { Backward } from "../store.ts";

/**
 * The losses are those before and after the last step, if there is one. That step may have been
 * taken for another input or class.
 */
export type Outcome = { losses: number[]; isOwnStep: boolean };

export type Nudged = Awaited<ReturnType<typeof fool>>;

/** From this rate on, one step can spoil what a trained network reads. */
const BOLD = 0.01;
/** Below this loss, a step changes too little to be seen. */
const SURE = 0.01;

export function hintFor(
  { shows, steps }: Backward,
  { losses: [before, after], isOwnStep }: Outcome,
  mayStep: boolean,
): string {
  if (shows === "before") return _("The layers show the network before its last step.");
  if (shows === "change") return _("Each map and filter shows what the last step did to it.");
  if (steps.length && !isOwnStep)
    return _(
      "The last step was for another input or class. The two losses show what it did to this one.",
    );
  // The words must agree with the losses as they are printed.
  const [from, to] = distinctly([before, after ?? before]);
  if (from !== to) {
    if (after > before)
      return _("The loss rose: the step went too far. Undo it, and try a lower rate.");
    return steps[steps.length - 1].rate >= BOLD
      ? _("The loss fell, but so large a step may spoil other answers. Try another input.")
      : _("Each weight moved against its gradient, and the loss fell. Change shows how.");
  }
  if (before < SURE)
    return _(
      "The network is sure and right, so the gradients are tiny. Choose another class to give it something to learn.",
    );
  if (steps.length) return _("The step was too small to change the loss. Try a higher rate.");
  return mayStep
    ? _("Press a unit or a weight for the sum that made its gradient.")
    : _(
        "Press a unit or a weight for the sum that made its gradient. Only a model that runs in the page can take steps.",
      );
}

/** @param target the class that the input was nudged towards */
export function foolingInWords({ levels, isFooled }: Nudged, target: string, now: Prediction) {
  const facts = { levels, all: LEVELS, part: share(levels / LEVELS), target };
  if (!isFooled)
    return _(
      "Nudges of up to %(levels)s of %(all)s levels did not make it read %(target)s. Try another class.",
      facts,
    );
  if (!levels) return _("The network reads %(target)s already. Choose another class.", facts);
  return _(
    "No pixel moved by more than %(levels)s of %(all)s levels (%(part)s), and the network now reads %(label)s, with %(sure)s. The layers show the nudged input.",
    { ...facts, label: now.label ?? "", sure: percent(largest(now.probabilities ?? [0])) },
  );
}
