/** Filters that do nothing on the user's data: counted beside the pad, and marked on their layers. */

import { contextOf, find, make, setText } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { faultyIn, scoreOf } from "../../../components/health.ts";
import { ProgressTask } from "../../../components/progress-task.ts";
import { mount } from "../../../components/view.ts";
import type { FilterHealth, SurveySummary } from "../../../engine/api.d.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Parts } from "../parts.ts";
import type { LayerView } from "../stage/layer-view.ts";
import { healthPanel } from "./health-panel.ts";

export function connectHealth(parts: Parts) {
  const { engine, stage, store } = parts;
  const [note, words] = ["#data-note", "#data-note span"].map((one) => find(one, HTMLElement));
  const progress = new ProgressTask(_("Reading your data"));
  note.append(progress.element);
  progress.run(async (next) => {
    const summary: SurveySummary = await engine.surveyed("survey", {}, next());
    const filters = summary.filters.filter((one) => faultyIn(one).length);
    const count = filters.flatMap(faultyIn).length;
    const faults = count
      ? [_("Filters and dense units that do nothing: %(count)s.", { count })]
      : [];
    setText(
      words,
      (summary.findings.length ? summary.findings : [scoreOf(summary), ...faults]).join(" "),
    );
    note.classList.toggle("notice", summary.findings.length > 0);
    stage.markLayers((view) => {
      const { edits, backward } = store.state;
      const names = (view.visible.fold?.members ?? [view.visible]).map(({ name }) => name);
      const own = filters.filter(({ layers }) => layers.some((name) => names.includes(name)));
      showBadge(view, edits.length || backward ? [] : own, parts);
      if (!edits.length && !backward) crossOut(view, own);
    });
    mount(find("#health", HTMLElement), healthPanel(parts, summary.filters));
  });
}

/** The overview may show only the most active maps, so each layer also says how many are not. */
function showBadge(view: LayerView, filters: FilterHealth[], { store, wiring }: Parts) {
  const old = view.querySelector(".faulty");
  const count = filters.flatMap(faultyIn).length;
  const words = count ? _("%(count)s dead", { count }) : undefined;
  if (old?.textContent === words) return;
  old?.remove();
  if (!words) return;
  const [{ layers }, [channel]] = [filters[0], faultyIn(filters[0])];
  const name = layers.includes(view.visible.name) ? view.visible.name : layers[0];
  const unit = wiring.middleOf(wiring.layer(name), channel);
  const badge = make("button", "faulty", words);
  badge.title = _(
    "They never fire on your data, or their weights are near zero. Press to see them.",
  );
  badge.addEventListener("click", () =>
    store.update({ view: "layer", selection: { ...unit, level: "filter" } }),
  );
  find(".planes", HTMLElement, view).before(badge);
}

function crossOut({ visible, block, canvas }: LayerView, filters: FilterHealth[]) {
  const faulty = new Set(
    filters.filter(({ layers }) => layers.includes(visible.name)).flatMap(faultyIn),
  );
  const context = contextOf(canvas);
  const path = new Path2D();
  const cross = (place: number, x: number, y: number, width: number, height: number) => {
    if (!faulty.has(visible.channels[place])) return;
    const [across, down] = [width - 2, height - 2];
    path.addPath(new Path2D(`M${x + 1} ${y + 1}l${across} ${down}m0 ${-down}l${-across} ${down}`));
  };
  for (const { index, x, y, rows, columns, cell } of block?.maps ?? []) {
    if (isMaps(visible)) cross(index, x, y, columns * cell, rows * cell);
    else
      for (let i = 0; i < rows * columns; i++)
        cross(
          index * rows * columns + i,
          x + (i % columns) * cell,
          y + Math.floor(i / columns) * cell,
          cell,
          cell,
        );
  }
  // A pale edge keeps it in sight on a dark map.
  for (const [strokeStyle, lineWidth] of [
    ["#fff", 2.5],
    ["#7a4a00", 1],
  ])
    Object.assign(context, { strokeStyle, lineWidth }).stroke(path);
}
