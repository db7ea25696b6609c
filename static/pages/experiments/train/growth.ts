/** What the page says of a user's run while it waits and grows, and which step it then shows. */

import { type Signal, signal } from "@preact/signals-core";
import { html } from "lit";
import { find } from "../../../common/dom.ts";
import { location } from "../../../common/host.ts";
import { _ } from "../../../common/text.ts";
import { followRun } from "../../../components/growing-run.ts";
import { note } from "../../../components/notice.ts";
import { mount } from "../../../components/view.ts";
import type { Run } from "../../../engine/api.d.ts";
import type { Parts } from "./types.ts";

const MOST_NAMED = 3;

/** The slider stays on the newest step, until the user or a link chooses one. */
export function connectGrowth({ engine, graph, store }: Parts, run: Signal<Run>) {
  const hasGrown = signal(false);
  const namesStep = () => new URLSearchParams(location.hash.slice(1)).has("step");
  const follows = signal(!namesStep());
  addEventListener("popstate", () => (follows.value = !namesStep()));
  store.subscribe(({ step }, before, gesture) => {
    if (gesture === "scrub" && step !== before.step) follows.value = false;
  });

  const take = async (next: Run) => {
    const { layers, trained } = await engine.graph();
    // The colour scales are those of the newest step.
    for (const [i, layer] of graph.layers.entries()) Object.assign(layer, layers[i]);
    if (trained) document.querySelector(".untrained")?.remove();
    const { steps } = next;
    const { step, base } = store.state;
    hasGrown.value ||= steps.at(-1) !== graph.steps.at(-1);
    graph.steps = steps;
    const kept = (one?: number) => steps.find((other) => other === one);
    const chosen = follows.value ? undefined : kept(step);
    // Even if nothing changes here, the link must now name a step that is no longer the last.
    store.update({ step: chosen ?? steps.at(-1), base: kept(base) ?? steps.at(0) }, "fallback");
    run.value = next;
  };
  followRun(engine, take, run.value);

  const follow = () => {
    store.update({ step: graph.steps.at(-1) }, "follow");
    follows.value = true;
  };
  mount(find("#growth", HTMLElement), () => {
    const { steps, left_out: others } = run.value;
    const names = others.slice(0, MOST_NAMED).join(", ") + (others[MOST_NAMED] ? ", …" : "");
    const waiting = _(
      "Waiting for training to save its first checkpoint. Each will appear here by itself.",
    );
    return [
      steps.length ? null : html`<p id="waiting" class="notice">${waiting}</p>`,
      hasGrown.value && !follows.value
        ? html`<button id="follow" class="button" @click=${follow}>${_("Follow the newest step")}</button>`
        : null,
      names ? note(_("Left out: %(names)s. The server’s output says why.", { names })) : null,
    ];
  });
}
