/** The list of runs, which is also the key to the charts. */

import { html } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { sum } from "../../common/arrays.ts";
import { _, counted, share } from "../../common/text.ts";
import { COLOURS, curvesOf } from "../../components/training-curves.ts";
import { nameIn } from "../../engine/training/experiments.ts";
import { seenBy } from "../../engine/training/run.ts";
import { type Entry, isKept } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import type { Messages } from "./messages.ts";
import { describe } from "./names.ts";

export function runList(bench: Workbench, messages: Messages) {
  const { entries, current } = bench.work;
  const row = (entry: Entry) => {
    const { number, run, isShown } = entry;
    const { name, colour } = lookOf(entry, entries);
    const last = run.curve.at(-1)?.heldOut;
    const remove = () => messages.attempt(() => bench.remove(entry), _("The run was removed."));
    return html`<li class="series-${colour}">
      <input type="checkbox" aria-label=${_("Show run %(number)s on the charts", { number })}
        .checked=${live(isShown)} @change=${() => bench.show(entry, !isShown)}>
      <button class="name" aria-current=${number === current}
        @click=${() => bench.choose(entry)}>${name}</button>
      <span class="note">${counted(seenBy(run))}</span>
      <b>${run.hasDiverged ? _("diverged") : last ? share(last.accuracy) : "–"}</b>
      <button class="icon-button unpictured" aria-label=${_("Remove run %(number)s", { number })}
        @click=${remove}>×</button>
    </li>`;
  };
  const kept = entries.filter(isKept).toReversed();
  return html`<ul id="runs" class="runs" aria-label=${_("Runs")} ?hidden=${!kept.length}>
    ${repeat(kept, ({ number }) => number, row)}
  </ul>`;
}

export const plotOf = (entries: Entry[], score: "accuracy" | "loss") =>
  curvesOf(
    entries.filter(({ isShown }) => isShown).map((entry) => lookOf(entry, entries)),
    score,
  );

/** What the charts depend on. Most stretches of a run add no point to its curve. */
export const plottedIn = (entries: Entry[]) =>
  entries
    .filter(({ isShown }) => isShown)
    .map(({ id, number, run }) => [
      id,
      number,
      !run.steps,
      run.hasDiverged,
      run.settings.length,
      run.curve.at(-1),
    ]);

/** Its name says how it differs from the runs that it is seen beside. */
export function lookOf({ number, run, isShown, classic }: Entry, entries: Entry[]) {
  const others = entries.filter((one) => isKept(one) && (one.isShown || !isShown));
  const settings =
    (others.every((other) => other.classic === classic) && nameIn(classic, run)) ||
    describe(
      run.settings,
      others.map((other) => other.run.settings),
    );
  const count = drawingsIn(run);
  const hasOtherDrawings = count && others.some((other) => drawingsIn(other.run) !== count);
  const words = hasOtherDrawings ? [settings, _("%(count)s drawings", { count })] : [settings];
  return { run, colour: (number - 1) % COLOURS, name: `${number}. ${words.join(" · ")}` };
}

const drawingsIn = ({ classes }: Entry["run"]) =>
  sum(classes.map(({ drawings }) => drawings.length));
