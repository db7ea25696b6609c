/** The buttons that train, the ready experiments, and how the run stands. */

import { html } from "lit";
import { _, counted, share } from "../../common/text.ts";
import { READY_EXPERIMENTS } from "../../engine/training/experiments.ts";
import { CHOICES } from "../../engine/training/settings.ts";
import { isOver, seenBy } from "../../engine/training/train.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import type { Messages } from "./messages.ts";
import { statusOf } from "./status.ts";

/** @param explore opens the network in Explore */
export function transport(bench: Workbench, messages: Messages, explore: () => void) {
  const { entry: { run, evaluation, classic } = {}, isRunning } = bench;
  const hasEnded = !!run && isOver(run);
  const isAtLongest = hasEnded && run.settings.length === CHOICES.length.options.at(-1);
  const isStuck = !isRunning && (!run || !!run.hasDiverged || isAtLongest);
  const cannotStep = !run || hasEnded;
  const pressing =
    (act: () => unknown, isDisabled = false) =>
    () => {
      messages.expire();
      if (!isDisabled) act();
    };
  const experiments = Object.entries(READY_EXPERIMENTS).map(([id, { title }]) => {
    const setUp = async () => {
      await bench.setUp(id, bench.work.settings.seed);
      if (bench.entry && !isOver(bench.entry.run)) bench.start();
    };
    return html`<button class="button" data-experiment=${id} aria-pressed=${id === classic}
      @click=${pressing(() => messages.attempt(setUp))}>${title}</button>`;
  });
  const { words, isWarning } = statusOf(bench);
  return html`
    <div class="transport">
      <button type="button" id="start" class="button main" data-testid="start" aria-disabled=${isStuck}
        @click=${pressing(() => (isRunning ? bench.pause() : bench.start()), isStuck)}
        >${isRunning ? _("Pause") : hasEnded ? _("Train more") : _("Start")}</button>
      <button type="button" id="step" class="button" aria-disabled=${cannotStep}
        @click=${pressing(() => bench.step(), cannotStep)}>${_("One batch")}</button>
      <button type="button" id="reset" class="button" @click=${pressing(() => bench.reset())}
        title=${_("Starts again from the first weights, and keeps this run in the list")}
        >${_("Reset")}</button>
      <p class="figure">
        <b id="seen" data-testid="seen">${counted(run ? seenBy(run) : 0)}</b> ${_("examples seen")}
      </p>
      <p class="figure">
        <b id="accuracy" data-testid="accuracy">${evaluation ? share(evaluation.correct / evaluation.total) : "–"}</b>
        ${_("held-out accuracy")}
      </p>
      <button type="button" id="explore" class="button" @click=${explore}>${_("Open in Explore")}</button>
    </div>
    <div id="ready" class="ready" role="group" aria-labelledby="ready-title">
      <span id="ready-title" class="note">${_("Ready experiments:")}</span>${experiments}
    </div>
    <p id="status" class=${isWarning ? "finding notice" : "finding"} role="status">${words}</p>`;
}
