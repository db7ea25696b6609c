/** The buttons that train, the ready experiments, and how the run stands. */

import { html } from "lit";
import { _ } from "../../common/text.ts";
import { startButton } from "../../components/start-button.ts";
import { icon } from "../../components/view.ts";
import { READY_EXPERIMENTS, TOPICS } from "../../engine/training/experiments.ts";
import { isOver } from "../../engine/training/run.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import type { Messages } from "./messages.ts";
import { statusOf } from "./status.ts";

/** At the head of the page. */
export function starting(bench: Workbench, messages: Messages) {
  const classic = bench.entry?.classic;
  const choice = (id: string) => {
    const { title, about } = READY_EXPERIMENTS[id];
    const setUp = async () => {
      await bench.setUp(id, bench.work.settings.seed);
      if (bench.entry && !isOver(bench.entry.run)) bench.start();
    };
    return html`<button data-experiment=${id} aria-current=${id === classic}
      popovertarget="ready" @click=${() => messages.attempt(setUp)}
      ><b>${title}</b> <span class="note">${about}</span></button>`;
  };
  const experiments = TOPICS.map(
    ({ title, ids }) => html`<section><h2>${title}</h2>${ids.map(choice)}</section>`,
  );
  return html`
    <button type="button" id="open-ready" class="button" popovertarget="ready" title=${_("Ready experiments")}
      >${classic ? READY_EXPERIMENTS[classic].title : _("Ready experiments")}${icon("M6 8l4 4 4-4")}</button>
    <div id="ready" popover role="group" aria-label=${_("Ready experiments")}>${experiments}</div>
    <div class="starting" @click=${() => messages.expire()}>${startButton(bench)}</div>`;
}

/**
 * Below the figure.
 * @param explore opens the network in Explore
 */
export function standing(bench: Workbench, messages: Messages, explore: () => void) {
  const cannotStep = !bench.entry || isOver(bench.entry.run);
  const pressing = (act: () => unknown) => () => {
    messages.expire();
    act();
  };
  const { words, isWarning } = statusOf(bench);
  return html`
    <div class="standing">
      <p id="status" class=${isWarning ? "finding notice" : "finding"} role="status">${words}</p>
      <div class="transport unpictured">
        <button type="button" id="step" class="button" aria-disabled=${cannotStep}
          @click=${pressing(() => cannotStep || bench.step())}>${_("One batch")}</button>
        <button type="button" id="reset" class="button" @click=${pressing(() => bench.reset())}
          title=${_("Starts again from the first weights, and keeps this run in the list")}
          >${_("Reset")}</button>
        <button type="button" id="explore" class="button" @click=${explore}>${_("Open in Explore")}</button>
      </div>
    </div>`;
}
