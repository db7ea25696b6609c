/** Your data: what looks wrong, the mistakes, and how the classes lie to one another. */

import { find, make, setText } from "../../common/dom.js";
import { ProgressTask } from "../../common/progress-task.js";
import { _ } from "../../common/text.js";
import { ConfusionTable } from "../../figures/confusion.js";
import { faultsOf, faultyIn, scoreOf } from "../../figures/health.js";
import { exploreLink, isMistake } from "../../figures/picture-cards.js";
import { Projection } from "../../figures/projection.js";
import { Gallery } from "./gallery.js";

/** @import {SurveySummary} from "../../engine/api.js" */
/** @import {Parts, Topic} from "../types.js" */

const MOST_LAYERS = 5;

/**
 * @param {Parts} parts
 * @returns {Promise<Topic>}
 */
export async function start(parts) {
  const { engine, graph, inputPanel } = parts;
  const table = new ConfusionTable((label, read) => gallery.choose({ label, read, page: 0 }));
  const gallery = new Gallery(parts, ({ label, read }) => table.mark(`${label},${read}`));
  document.querySelector(".mistakes")?.append(table.element);
  /** @type {SurveySummary["projection"]} */
  let points = [];
  const projection = new Projection(find("#projection", HTMLCanvasElement), (index) =>
    inputPanel.openSample({ id: points[index].sample, label: points[index].name }),
  );
  const progress = new ProgressTask(_("Reading your data"));
  find("#progress", HTMLElement).append(progress.element);
  progress.run(async (next) => {
    /** @type {SurveySummary} */
    const summary = await engine.surveyed("survey", {}, next());
    showSummary(summary, graph);
    points = summary.projection;
    const cloud = {
      points: points.map(({ x, y }) => [x, y]),
      labels: points.map(({ label, read }) => label ?? read ?? 0),
      wrong: points.map(isMistake),
    };
    projection.show(cloud, graph.classes);
    if (graph.labelled && !graph.multi_label)
      table.show(await engine.accuracy({}, { each: 0 }, next()), graph.classes);
  });
  return {
    fields: () => gallery.fields(),
    restore: (fields) => gallery.restore(fields),
    show: () => gallery.markChosen(),
  };
}

/** @type {(summary: SurveySummary, graph: Parts["graph"]) => void} */
function showSummary(summary, graph) {
  const { findings, notes, filters, skipped, skipped_count: count } = summary;
  setText(find("#score", HTMLElement), scoreOf(summary));
  const faulty = filters.filter((one) => faultyIn(one).length);
  const worst = faulty.toSorted(
    (a, b) => faultyIn(b).length / b.filters - faultyIn(a).length / a.filters,
  );
  const layers = worst.slice(0, MOST_LAYERS).map((one) => {
    const [layer] = one.layers;
    const href = exploreLink({ view: "layer", layer });
    return make(
      "p",
      "",
      Object.assign(make("a", "", layer), { href, translate: false }),
      `: ${faultsOf(one, graph)}`,
    );
  });
  const others = faulty.length - layers.length;
  find("#findings", HTMLElement).replaceChildren(
    ...findings.map((words) => make("p", "notice", words)),
    ...notes.map((words) => make("p", "note", words)),
    ...(faulty.length ? layers : [make("p", "note", _("No filter is dead."))]),
    ...(others
      ? [make("p", "note", _("Further layers with dead filters: %(count)s.", { count: others }))]
      : []),
  );
  const details = Object.assign(find("#skipped", HTMLElement), { hidden: !count });
  setText(find("summary", HTMLElement, details), _("Skipped: %(count)s", { count }));
  find("ul", HTMLElement, details).replaceChildren(
    ...skipped.map(({ name, reason }) => make("li", "", make("code", "", name), ` ${reason}`)),
  );
}
