/** The one button that starts a run, pauses it, and makes it longer once it has ended. */

import { html } from "lit";
import { _ } from "../common/text.ts";
import { isOver } from "../engine/training/run.ts";
import { CHOICES } from "../engine/training/settings.ts";
import type { Workbench } from "../engine/training/workbench.ts";

export function startButton(bench: Workbench) {
  const { entry: { run } = {}, isRunning } = bench;
  const hasEnded = !!run && isOver(run);
  const isAtLongest = hasEnded && run.settings.length === CHOICES.length.options.at(-1);
  const isStuck = !isRunning && (!run || !!run.hasDiverged || isAtLongest);
  const press = () => (isRunning ? bench.pause() : isStuck || bench.start());
  return html`<button type="button" id="start" class="button main" data-testid="start"
    aria-disabled=${isStuck} @click=${press}
    >${isRunning ? _("Pause") : hasEnded ? _("Train more") : _("Start")}</button>`;
}
