/** What the run has shown, or what is wrong with it, in words. */

import { _ } from "../../common/text.ts";
import { overfitting, READY_EXPERIMENTS } from "../../engine/training/experiments.ts";
import { isOver, seenBy } from "../../engine/training/run.ts";
import { CHOICES } from "../../engine/training/settings.ts";
import type { Workbench } from "../../engine/training/workbench.ts";

/** By optimiser: every ready network learns at these rates. */
const SAFE: Record<string, number> = { sgd: 0.1, momentum: 0.01, adam: 0.003 };

const NEAR_A_GUESS = 0.08;

export function statusOf({
  entry,
  problem,
  work,
  isRunning,
}: Pick<Workbench, "entry" | "problem" | "work" | "isRunning">): {
  words: string;
  isWarning?: boolean;
} {
  if (problem || !entry) return { words: problem, isWarning: !!problem };
  const { run, classic } = entry;
  const runs = work.entries
    .filter((one) => classic && one.classic === classic)
    .map((one) => one.run);
  if (classic && runs.length === READY_EXPERIMENTS[classic].runs.length) {
    const isFair = runs.every((one) => isOver(one) && one.settings.length === run.settings.length);
    if (isFair) return { words: READY_EXPERIMENTS[classic].findings(runs).join(" ") };
    if (!runs.every(isOver)) return { words: READY_EXPERIMENTS[classic].about };
  }
  const { data, initialisation } = run.settings;
  if (run.hasDiverged && (initialisation === "large" || !run.steps)) {
    const words = _(
      "The run diverged: its values were far too large from the start. Try another initialisation, or batch norm.",
    );
    return { words, isWarning: true };
  }
  if (run.hasDiverged) {
    const { options } = CHOICES.rate;
    const { rate, optimiser } = run.settings;
    const lower =
      options.findLast((one) => one <= Math.min(rate / 3, SAFE[optimiser])) ?? options[0];
    const words = _(
      "The run diverged: its steps overshot, and after %(seen)s examples it was doing no better than a guess. Try a lower rate, such as %(rate)s.",
      {
        seen: seenBy(run),
        rate: String(lower),
      },
    );
    return { words, isWarning: true };
  }
  const accuracy = run.curve.at(-1)?.training.accuracy ?? 0;
  if (isOver(run) && initialisation === "zeros" && accuracy < 1 / run.classes.length + NEAR_A_GUESS)
    return {
      words: _(
        "It has learned nothing. Its weights all started at 0, so the units of a layer stay alike. Try another initialisation.",
      ),
    };
  if (isOver(run) && entry.evaluation) return { words: overfitting(run).join(" ") };
  if (isOver(run)) return { words: _("Done. Draw on the pad to test it.") };
  if (data === "fashion" && (isRunning || run.steps))
    return {
      words: run.steps
        ? _(
            "Each batch nudges every weight against its gradient. Press Example to test it as it learns.",
          )
        : _("Loading the pictures…"),
    };
  if (isRunning || run.steps)
    return {
      words: _(
        "Each batch nudges every weight against its gradient. Draw on the pad to test it as it learns.",
      ),
    };
  if (initialisation === "zeros")
    return { words: _("Its weights are all 0, so it can only guess.") };
  return { words: _("Its weights are still random, so it can only guess.") };
}
