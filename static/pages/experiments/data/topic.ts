/** Your data: what looks wrong, the mistakes, and how the classes lie to one another. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { confusionTable } from "../../../components/confusion.ts";
import { faultsOf, faultyIn, isOrdinary, scoreOf } from "../../../components/health.ts";
import { note, notice } from "../../../components/notice.ts";
import { exploreLink, isMistake } from "../../../components/picture-cards.ts";
import { progressIn } from "../../../components/progress-task.ts";
import { mountProjection } from "../../../components/projection.ts";
import { mount, mountBefore } from "../../../components/view.ts";
import type { Accuracy, SurveySummary } from "../../../engine/api.d.ts";
import type { Graph } from "../../../engine/engine.ts";
import { choiceField, type Table, textField } from "../../../state/fields.ts";
import type { Parts } from "../types.ts";
import { choose, mountGallery, type State } from "./gallery.ts";

export const tableOf = ({ classes, labelled }: Graph): Table<State> => ({
  label: choiceField("label", upTo(labelled ? classes.length : 0), null),
  read: choiceField("read", upTo(classes.length), null),
  page: textField("page", 1, (text) => (/^[1-9]\d{0,5}$/.test(text) ? Number(text) : null)),
});

export async function start(parts: Parts<State>) {
  const { engine, graph, inputPanel, store } = parts;
  const summary = signal<SurveySummary | null>(null);
  const accuracy = signal<Accuracy | null>(null);
  const mistakes = document.querySelector<HTMLElement>(".mistakes");
  mountGallery(parts);
  progressIn("#progress", _("Reading your data")).run(async (next) => {
    summary.value = await engine.surveyed("survey", {}, next());
    if (mistakes) accuracy.value = await engine.accuracy({}, { each: 0 }, next());
  });

  mount(find("#score", HTMLElement), () =>
    summary.value ? scoreOf(summary.value) : _("Reading your data"),
  );
  mountBefore(
    find(".surveyed", HTMLElement),
    () => summary.value && findings(summary.value, graph),
  );
  if (mistakes)
    mount(mistakes, () => {
      const opened = [store.get("label"), store.get("read")];
      const press = (label: number, read: number) => choose(parts, { label, read });
      return accuracy.value && confusionTable(accuracy.value, graph.classes, { opened, press });
    });
  const points = () => summary.value?.projection ?? [];
  const cloud = () => ({
    points: points().map(({ x, y }) => [x, y]),
    labels: points().map(({ label, read }) => label ?? read ?? 0),
    wrong: points().map(isMistake),
  });
  mountProjection(
    find("#projection", HTMLCanvasElement),
    () => ({ cloud: cloud(), classes: graph.classes }),
    (index) =>
      inputPanel.openSample({
        id: points()[index].sample,
        label: points()[index].name,
      }),
  );
}

function findings(summary: SurveySummary, graph: Graph) {
  const { notes, filters, skipped, skipped_count: count } = summary;
  const faulty = filters
    .filter((one) => faultyIn(one).length)
    .sort((a, b) => faultyIn(b).length / b.filters - faultyIn(a).length / a.filters);
  const layers = faulty.map((one) => {
    const [layer] = one.layers;
    return html`<p>
      <a href=${exploreLink({ view: "layer", layer })} translate="no">${layer}</a>: ${faultsOf(one, graph)}
    </p>`;
  });
  const [title, meaning] = faulty.every(isOrdinary)
    ? [
        _("Dead filters: an ordinary share"),
        _("Healthy networks have some too, so these are unlikely to explain the mistakes."),
      ]
    : [
        _("Layers with dead filters: %(count)s", { count: faulty.length }),
        _(
          "A layer that is mostly dead wastes its width. If accuracy is poor, try a lower learning rate.",
        ),
      ];
  return html`
    <div id="findings" class="findings">
      ${summary.findings.map(notice)}${notes.map(note)}
      <details id="dead" class="more" ?hidden=${!faulty.length}>
        <summary>${title}</summary>
        ${note(meaning)}
        ${layers}
      </details>
      ${faulty.length ? null : note(_("No filter is dead."))}
    </div>
    <details id="skipped" class="more" ?hidden=${!count}>
      <summary>${_("Skipped: %(count)s", { count })}</summary>
      <ul>${skipped.map(({ name, reason }) => html`<li><code>${name}</code> ${reason}</li>`)}</ul>
    </details>`;
}
