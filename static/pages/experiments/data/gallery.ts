/** The user's pictures, a page at a time, so that their number makes no difference. */

import { computed, effect, signal, untracked } from "@preact/signals-core";
import { html } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { find } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import { bind } from "../../../components/bind.ts";
import { pictureCard } from "../../../components/picture-cards.ts";
import { mount } from "../../../components/view.ts";
import type { Gallery, SampleSummary } from "../../../engine/api.d.ts";
import type { Parts } from "../types.ts";

/** The indices of a true class and of a class that was read, or null for any. Pages count from 1. */
export type State = { label: number | null; read: number | null; page: number };

const PAGE = 48;

export function choose({ store }: Parts<State>, choice: Partial<State>) {
  store.update({ page: 1, ...choice });
  find("#range", HTMLElement).scrollIntoView({ block: "nearest" });
}

export function mountGallery(parts: Parts<State>) {
  const { engine, graph, inputPanel, store, subject } = parts;
  for (const key of ["label", "read"] as const) {
    const menu = document.querySelector<HTMLSelectElement>(`select#${key}`);
    if (menu)
      bind(
        menu,
        () => store.get(key),
        (text) => choose(parts, { [key]: text ? Number(text) : null }),
      );
  }

  const list = find("#gallery", HTMLElement);
  const found = signal<(Gallery & { first: number }) | null>(null);
  const problem = signal("");
  const task = new LatestTask();
  effect(() => {
    const offset = (store.get("page") - 1) * PAGE;
    const query = {
      label: store.get("label") ?? undefined,
      read: store.get("read") ?? undefined,
      offset,
      limit: PAGE,
    };
    const fetchPage = async (abort: AbortSignal) => {
      const reply: Gallery = await engine.surveyed("gallery", query, {
        signal: abort,
        report() {},
      });
      if (abort.aborted) return;
      if (offset && !reply.pictures.length)
        return store.update({ page: Math.max(1, Math.ceil(reply.total / PAGE)) }, "fallback");
      found.value = { ...reply, first: offset + 1 };
      problem.value = "";
      list.ariaBusy = "false";
    };
    list.ariaBusy = "true";
    task.cancel();
    untracked(() => task.run(fetchPage, (error) => (problem.value = reasonFor(error))));
  });

  mount(find("form.choosing", HTMLElement), () => {
    const { first = 1, total = 0, pictures = [] } = found.value ?? {};
    const last = first + pictures.length - 1;
    const range = total ? _("%(first)s–%(last)s of %(total)s", { first, last, total }) : _("None");
    const turn = (id: string, words: string, by: number, isAtEnd: boolean) =>
      html`<button type="button" id=${id} class="button" aria-disabled=${isAtEnd}
        @click=${() => isAtEnd || choose(parts, { page: Math.max(1, store.state.page + by) })}>${words}</button>`;
    return html`
      <span id="range" role="status">${found.value && range}</span>
      ${turn("earlier", _("Previous"), -1, first === 1)}${turn("later", _("Next"), 1, last >= total)}`;
  });
  mount(find("#order", HTMLElement), () => {
    if (problem.value || !found.value || !graph.labelled) return problem.value;
    return _(
      "Mistakes: %(mistakes)s. The most confident come first, and then the right answers, from the least sure.",
      { mistakes: found.value.mistakes },
    );
  });
  const chosen = computed(() =>
    subject.value ? inputPanel.request.scene.picture?.sample : undefined,
  );
  mount(list, () => {
    const open = (sample: SampleSummary) => inputPanel.openSample(sample);
    const options = { choose: open, chosen: chosen.value, hasLinks: true };
    const pictures = found.value?.pictures ?? [];
    return html`${repeat(
      pictures,
      (one) => one.sample,
      (one) => pictureCard(parts, one, options),
    )}`;
  });
}
