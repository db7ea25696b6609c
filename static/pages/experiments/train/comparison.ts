/** Two steps of a user's run: which filters moved, how the maps changed, and what was won or lost. */

import { computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { largest, split, sum, type Tensor, topPlaces } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { find } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { signedScale } from "../../../common/palette.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _, decimal, wholeShare } from "../../../common/text.ts";
import { legend } from "../../../components/legend.ts";
import { pictureCard } from "../../../components/picture-cards.ts";
import { progressIn } from "../../../components/progress-task.ts";
import { tile } from "../../../components/tile.ts";
import { mount, styles } from "../../../components/view.ts";
import type { Comparison, Gallery, Run } from "../../../engine/api.d.ts";
import { watch } from "../../../state/store.ts";
import type { Parts } from "./types.ts";

type Compared = Comparison & { base: number; step: number };
type Movement = { name: string; moved: number[] };
/** Some filters' maps at two steps. */
type Change = { filters: number[]; steps: number[]; maps: Tensor[] };

const MOST = { maps: 6, pictures: 12, side: 64 };

/**
 * @param input what the API takes for the pad; null while the step cannot be run
 * @returns a way to compare the two steps that are chosen, after a delay
 */
export function mountComparison(parts: Parts, run: () => Run, input: () => object | null) {
  const { engine, store } = parts;
  const menu = find("#base", HTMLSelectElement);
  mount(menu, () =>
    run().steps.map(
      (step, i) => html`<option value=${step} translate="no"
        .selected=${live(step === store.get("base"))}>${step} (${run().files[i]})</option>`,
    ),
  );
  menu.addEventListener("change", () => store.update({ base: Number(menu.value) }));
  mount(
    find(".scrubber small", HTMLElement),
    () => run().files[run().steps.indexOf(store.get("step") ?? -1)],
  );
  const compared = signal<Compared | null>(null);
  const movements = computed(() =>
    (compared.value?.layers ?? []).map(({ name, moved }) => ({
      name,
      moved: moved.map((far) => far ?? Number.NaN),
    })),
  );
  const chosen = computed(
    () => movements.value.find(({ name }) => name === store.get("layer")) ?? movements.value.at(0),
  );
  mount(find("#moved", HTMLElement), () =>
    movementRows(movements.value, chosen.value, (layer) => store.update({ layer })),
  );
  for (const key of ["won", "lost"] as const) {
    const host = document.getElementById(key);
    if (host)
      mount(
        host,
        () => compared.value?.[key] && pictures(parts, compared.value, compared.value[key]),
      );
  }

  const change = signal<{ words: string; change?: Change }>({ words: "" });
  const mapping = new LatestTask();
  watch(
    () => ({ given: input(), movement: chosen.value }),
    ({ given, movement }) => {
      if (!given || !movement || !compared.value) {
        mapping.cancel();
        change.value = { words: "" };
        return;
      }
      const { name, moved } = movement;
      const filters = topPlaces(moved, MOST.maps);
      const steps = [compared.value.base, compared.value.step];
      const query = { layers: `${name}:${filters.join("+")}:${MOST.side}`, grid: "true" };
      const fetchMaps = async () => {
        const readings = await Promise.all(
          steps.map((step) => engine.activations(given, { ...query, step })),
        );
        const maps = readings.flatMap(({ tensors }) => tensors.get(name) ?? []);
        const words = _("The filters of %(name)s that moved most.", { name });
        change.value = { words, change: { filters, steps, maps } };
      };
      mapping.run(fetchMaps, (error) => (change.value = { words: reasonFor(error) }));
    },
  );
  mount(
    find("#change", HTMLElement),
    () => html`
    <p class="note" id="changed-about">${change.value.words}</p>
    ${change.value.change && changeTable(change.value.change)}`,
  );

  const progress = progressIn("#comparison .comparing", _("Comparing the steps"));
  const panels = find(".compared", HTMLElement);
  return (delay: number) => {
    const { base, step } = store.state;
    if (base === undefined || step === undefined) return;
    panels.ariaBusy = "true";
    progress.run(
      async (next) => {
        const reply = await engine.surveyed(
          "comparison",
          { base, step, limit: MOST.pictures },
          next(),
        );
        compared.value = { ...reply, base, step };
        panels.ariaBusy = "false";
      },
      { delay },
    );
  };
}

function movementRows(
  all: Movement[],
  chosen: Movement | undefined,
  choose: (name: string) => void,
) {
  const most = Math.max(1e-9, ...all.map(({ moved }) => largest(moved) || 0));
  return all.map(({ name, moved }) => {
    const bars = moved.map((far, i) => `M${i} 1h0.85v${-far / most || 0}h-0.85z`).join("");
    return html`<button aria-pressed=${name === chosen?.name} @click=${() => choose(name)}>
      <span translate="no">${name}</span>
      <svg viewBox="0 0 ${moved.length} 1" preserveAspectRatio="none" aria-hidden="true"><path d=${bars} /></svg>
      <b>${moved.some(Number.isNaN) ? "NaN" : wholeShare(sum(moved) / moved.length)}</b>
    </button>`;
  });
}

/** @param gallery those that were won, or those that were lost */
function pictures(parts: Parts, { base, step, won }: Compared, gallery: Gallery) {
  const { pictures: all, total: count } = gallery;
  const [title, words] =
    gallery === won
      ? [
          _("Won: %(count)s", { count }),
          _("Right at step %(step)s, but read like this at step %(base)s.", { base, step }),
        ]
      : [
          _("Lost: %(count)s", { count }),
          _("Right at step %(base)s, but read like this at step %(step)s.", { base, step }),
        ];
  const some = count > all.length ? _("These are the most confident.") : "";
  const cards = all.map((one) =>
    pictureCard(parts, one, { choose: (sample) => parts.inputPanel.openSample(sample) }),
  );
  return html`
    <h3>${title}</h3>
    <p class="note">${count ? `${words} ${some}` : null}</p>
    <ol class="picture-cards">${cards}</ol>`;
}

/** A column for each filter: its map at both steps, and the difference. A dense unit has one number. */
function changeTable({ filters, steps, maps: [before, after] }: Change) {
  const rows = [
    before.values,
    after.values,
    after.values.map((value, i) => value - before.values[i]),
  ];
  const shade = { scale: signedScale(), limit: Math.max(...rows.map((values) => limitOf(values))) };
  const titles = [...steps.map((step) => _("Step %(step)s", { step })), _("Change")];
  const columns = Number(after.shape.at(-1));
  const cell = (values: Float32Array) =>
    values.length > 1
      ? tile({ ...shade, values, columns }, 96)
      : html`<b>${decimal(values[0])}</b>`;
  return html`<div id="changed" class="changed" ${styles({ "--columns": filters.length })}>
    ${legend(shade)}${filters.map((index) => html`<span class="note">#${index}</span>`)}
    ${rows.map((values, i) => html`<span>${titles[i]}</span>${split(values, filters.length).map(cell)}`)}
  </div>`;
}
