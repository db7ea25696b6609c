/** What the backward pass has just shown, and what to try next, in words. */

import { _, distinctly } from "../../../common/text.ts";
import type { Backward } from "../store.ts";

/**
 * The losses are those before and after the last step, if there is one. That step may have been
 * taken for another input or class.
 */
export type Outcome = { losses: number[]; isOwnStep: boolean };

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
