/** Filters that do nothing on the user's data: counted beside the pad, and marked on their layers. */

import { html, render } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { contextOf, find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { faultyIn, isOrdinary, scoreOf } from "../../../components/health.ts";
import { ProgressTask } from "../../../components/progress-task.ts";
import { mount } from "../../../components/view.ts";
import type { FilterHealth, SurveySummary } from "../../../engine/api.d.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Parts } from "../parts.ts";
import type { LayerView } from "../stage/layer-view.ts";
import { healthPanel } from "./health-panel.ts";

export function connectHealth(parts: Parts) {
  const { engine, stage, store } = parts;
  const note = find("#data-note", HTMLElement);
  const progress = new ProgressTask(_("Reading your data"));
  note.append(progress.element);
  progress.run(async (next) => {
    const summary: SurveySummary = await engine.surveyed("survey", {}, next());
    const filters = summary.filters.filter((one) => faultyIn(one).length);
    const count = filters.flatMap(faultyIn).length;
    const faults = filters.every(isOrdinary)
      ? ""
      : _("Filters and dense units that do nothing: %(count)s.", { count });
    const words = summary.findings.join(" ") || `${scoreOf(summary)} ${faults}`;
    find("span", HTMLElement, note).textContent = words.trim();
    note.classList.toggle("notice", summary.findings.length > 0);
    stage.markLayers((view) => {
      const { edits, backward } = store.state;
      const names = (view.visible.fold?.members ?? [view.visible]).map(({ name }) => name);
      const own = filters.filter(({ layers }) => layers.some((name) => names.includes(name)));
      const isAsTrained = !edits.length && !backward;
      const place = { renderBefore: find(".planes", HTMLElement, view) };
      render(isAsTrained && own.length ? badge(view, own, parts) : null, view, place);
      if (isAsTrained) crossOut(view, own);
    });
    mount(find("#health", HTMLElement), healthPanel(parts, summary.filters));
  });
}

/** The overview may show only the most active maps, so each layer also says how many are not. */
function badge({ visible }: LayerView, filters: FilterHealth[], { store, wiring }: Parts) {
  const faulty = filters.flatMap(faultyIn);
  const [{ layers }] = filters;
  const name = layers.includes(visible.name) ? visible.name : layers[0];
  const unit = wiring.middleOf(wiring.layer(name), faulty[0]);
  const show = () => store.update({ view: "layer", selection: { ...unit, level: "filter" } });
  const title = _(
    "They never fire on your data, or their weights are near zero. Press to see them.",
  );
  return html`<button class="faulty ${filters.every(isOrdinary) ? "ordinary" : ""}" title=${title}
    @click=${show}>${_("%(count)s dead", { count: faulty.length })}</button>`;
}

function crossOut({ visible, block, canvas }: LayerView, filters: FilterHealth[]) {
  const faulty = new Set(
    filters.filter(({ layers }) => layers.includes(visible.name)).flatMap(faultyIn),
  );
  const context = contextOf(canvas);
  const path = new Path2D();
  const cross = (place: number, x: number, y: number, width: number, height: number) => {
    if (!faulty.has(visible.channels[place])) return;
    const across = width - 2;
    const down = height - 2;
    path.addPath(new Path2D(`M${x + 1} ${y + 1}l${across} ${down}m0 ${-down}l${-across} ${down}`));
  };
  for (const { index, x, y, rows, columns, cell } of block?.maps ?? []) {
    if (isMaps(visible)) cross(index, x, y, columns * cell, rows * cell);
    else
      for (const i of upTo(rows * columns)) {
        const left = x + (i % columns) * cell;
        const top = y + Math.floor(i / columns) * cell;
        cross(index * rows * columns + i, left, top, cell, cell);
      }
  }
  // A pale edge keeps it in sight on a dark map.
  Object.assign(context, { strokeStyle: "#fff", lineWidth: 2.5 }).stroke(path);
  Object.assign(context, { strokeStyle: "#7a4a00", lineWidth: 1 }).stroke(path);
}
