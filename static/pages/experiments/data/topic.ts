/** Your data: what looks wrong, the mistakes, and how the classes lie to one another. */

import { find, make, setText } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { ConfusionTable } from "../../../components/confusion.ts";
import { faultsOf, faultyIn, scoreOf } from "../../../components/health.ts";
import { exploreLink, isMistake } from "../../../components/picture-cards.ts";
import { ProgressTask } from "../../../components/progress-task.ts";
import { Projection } from "../../../components/projection.ts";
import type { SurveySummary } from "../../../engine/api.d.ts";
import type { Parts, Topic } from "../types.ts";
import { Gallery } from "./gallery.ts";

const MOST_LAYERS = 5;

export async function start(parts: Parts): Promise<Topic> {
  const { engine, graph, inputPanel } = parts;
  const table = new ConfusionTable((label, read) => gallery.choose({ label, read, page: 0 }));
  const gallery = new Gallery(parts, ({ label, read }) => table.mark(`${label},${read}`));
  document.querySelector(".mistakes")?.append(table.element);
  let points: SurveySummary["projection"] = [];
  const projection = new Projection(find("#projection", HTMLCanvasElement), (index) =>
    inputPanel.openSample({ id: points[index].sample, label: points[index].name }),
  );
  const progress = new ProgressTask(_("Reading your data"));
  find("#progress", HTMLElement).append(progress.element);
  progress.run(async (next) => {
    const summary: SurveySummary = await engine.surveyed("survey", {}, next());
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

function showSummary(summary: SurveySummary, graph: Parts["graph"]) {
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
