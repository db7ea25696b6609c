/** What goes on inside the current run: each layer's statistics, and the units that are dropped. */

import { computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { find } from "../../common/dom.ts";
import { _ } from "../../common/text.ts";
import { droppedUnits } from "../../components/dropped-units.ts";
import { layerCharts } from "../../components/layer-charts.ts";
import { examplesAxis } from "../../components/training-curves.ts";
import { follow, mount } from "../../components/view.ts";
import { READY_EXPERIMENTS } from "../../engine/training/experiments.ts";
import { layerCurvesOf, type Run } from "../../engine/training/run.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import type { Statistic } from "../../engine/watched.ts";
import { distinct } from "../../state/store.ts";
import { row } from "./pictures.ts";
import { lookOf, plottedIn } from "./runs.ts";

/**
 * Fills the folded panel of the layers.
 * @returns views for the figure: what a ready experiment shows in the filters' place, and what follows the curves
 */
export function mountInside(bench: Workbench) {
  const layers = layersView(bench);
  const fold = find("#by-layer", HTMLDetailsElement);
  const isOpen = signal(fold.open);
  fold.addEventListener("toggle", () => (isOpen.value = fold.open));
  mount(find("#layer-panel", HTMLElement), () =>
    isOpen.value ? [layers.menu(), layers.charts()] : null,
  );

  const subject = computed(() => READY_EXPERIMENTS[bench.entry?.classic ?? ""]?.shows);
  const hasDropout = computed(() => !!bench.entry?.run.settings.dropout);
  const dropped = () =>
    row(
      "dropout",
      html`<h2>${_("Dropout")}</h2><span class="note">${_("for one example of this batch")}</span>`,
      html`${follow(() => bench.entry && droppedUnits(bench.entry))}`,
    );
  const byLayer = () =>
    row(
      "by-layer",
      html`<h2>${_("Each layer")}</h2>${follow(layers.menu)}`,
      html`${follow(() => layers.charts(["spread", "gradient"]))}`,
    );
  return {
    featured: () => subject.value && (subject.value === "dropout" ? dropped() : byLayer()),
    after: () => (hasDropout.value && !subject.value ? dropped() : null),
  };
}

/** These views change only as a curve gets a point, or another run is chosen. */
function layersView(bench: Workbench) {
  const chosen = signal<string | null>(null);
  const choose = (name: string | null) => (chosen.value = name);
  const state = distinct(
    () => ({ entry: bench.entry, entries: bench.work.entries }),
    ({ entry, entries }) => [
      entry?.id,
      entry && plottedIn([{ ...entry, isShown: true }]),
      plottedIn(entries),
    ],
  );
  const menu = () => {
    const { entry, entries } = state.value;
    const listed = entries.filter((one) => one.isShown || one === entry);
    const turn = ({ target }: Event) =>
      bench.choose(listed[(target as HTMLSelectElement).selectedIndex]);
    const options = listed.map(
      (one) => html`<option .selected=${live(one === entry)}>${lookOf(one, entries).name}</option>`,
    );
    return html`<select class="button run-menu" aria-label=${_("Runs")} ?hidden=${listed.length < 2}
      @change=${turn}>${options}</select>`;
  };
  const charts = (statistics?: Statistic[]) => {
    const { entry, entries } = state.value;
    if (!entry) return null;
    const { steps, layers } = layerCurvesOf(entry.run);
    if (!steps.length) return html`<p class="note no-layers">${whyNone(entry.run)}</p>`;
    const shown = entries.filter(({ isShown }) => isShown).map(({ run }) => run);
    return layerCharts(layers, {
      x: examplesAxis([entry.run]),
      steps,
      statistics,
      others: shown.flatMap((run) => layerCurvesOf(run).layers),
      chosen: layers.some((layer) => layer.name === chosen.value) ? chosen.value : null,
      choose,
    });
  };
  return { menu, charts };
}

function whyNone({ curve, hasDiverged }: Run) {
  if (curve.length)
    return _("This run was saved without its layers’ statistics. New runs have them.");
  return hasDiverged
    ? _("The run diverged before its layers were measured.")
    : _("The layers’ curves appear once the run has its first point.");
}
