/** The page of `convscope.watch`: a training loop in Python, as it runs and afterwards. */

import "../../components/masthead.ts";
import { signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { find } from "../../common/dom.ts";
import { isEqual } from "../../common/equal.ts";
import { reasonFor } from "../../common/errors.ts";
import { history, location, notebook } from "../../common/host.ts";
import { LatestTask, track } from "../../common/tasks.ts";
import { _, language, share, twoFigures, wholeShare } from "../../common/text.ts";
import { type Axis, chart, evenAxis, roundAxis, seriesOf } from "../../components/chart.ts";
import { layerCharts } from "../../components/layer-charts.ts";
import { alertNotice, notice } from "../../components/notice.ts";
import { mount } from "../../components/view.ts";
import type { FirstLayer, Report } from "../../engine/watched.ts";
import * as watched from "../../engine/watched.ts";
import { firstLayerView } from "./first-layer.ts";

const PAUSE_MS = 500;

const report = signal<Report | null>(null);
/** The step that is looked at, unless the page follows the newest. */
const earlier = signal<{ step: number; layer: FirstLayer | null; isThere: boolean } | null>(null);
const chosenLayer = signal<string | null>(null);
const isOpening = signal(false);
const trouble = signal("");
const hasEnded = signal(false);
const stepping = new LatestTask();

const say = (error: unknown) => (trouble.value = reasonFor(error));

async function follow() {
  const news = await watched.report().catch(() => null);
  hasEnded.value = !news;
  if (news && !isEqual(news, report.value)) report.value = news;
  if (!news?.is_over) setTimeout(follow, news ? PAUSE_MS : 10 * PAUSE_MS);
}

function goTo(step: number) {
  const isNewest = step === report.value?.kept.at(-1);
  const layer = earlier.value?.layer ?? report.value?.first_layer ?? null;
  earlier.value = isNewest ? null : { step, layer, isThere: false };
  trouble.value = "";
  stepping.cancel();
  if (isNewest) return;
  stepping.run(async (signal) => {
    const layer = await watched.firstLayerAt(step);
    if (signal.aborted) return;
    earlier.value = { step, layer, isThere: true };
    trouble.value = "";
  }, say);
}

async function explore(step: number) {
  isOpening.value = true;
  history.replaceState(null, "", earlier.value ? `#step=${step}` : "#");
  await watched.addressNear(step).then((to) => location.assign(new URL(to, location.href)), say);
  isOpening.value = false;
}

function head(
  { steps, kept, validation_accuracy, validated: count, is_over }: Report,
  step: number,
) {
  const accuracy = validation_accuracy[steps.indexOf(step)] ?? null;
  let rest =
    accuracy === null
      ? ""
      : _("%(share)s right on %(count)s validation pictures.", { share: share(accuracy), count });
  if (!is_over && steps.length < 2) rest = _("Waiting for the training.");
  const opening = notebook ? _("Waiting for the kernel…") : _("Opening…");
  const place = kept.findLastIndex((one) => one <= step);
  return html`<header class="page-head">
    <h1 class="headline"><b data-testid="seen">${_("Step %(step)s.", { step })}</b>
      <span data-testid="accuracy">${rest}</span>
    </h1>
    <div class="stepping">
      <input type="range" id="step" max=${kept.length - 1} .value=${live(String(place))}
        aria-label=${_("Step")} aria-valuetext=${step} ?disabled=${kept.length < 2}
        @input=${(event: Event) => goTo(kept[(event.target as HTMLInputElement).valueAsNumber])}>
      <button type="button" id="explore" class="button main" aria-busy=${isOpening.value}
        ?disabled=${!kept.length} @click=${() => track(explore(step))}>${isOpening.value ? opening : _("Open in Explore")}</button>
    </div>
  </header>`;
}

function scoreChart(run: Report, score: "loss" | "accuracy", x: Axis, cursor: number) {
  const title = score === "loss" ? _("Loss") : _("Accuracy");
  const series = [
    { ...seriesOf(_("Training"), run.steps, run[score]), colour: 0 },
    { ...seriesOf(_("Validation"), run.steps, run[`validation_${score}`]), colour: 1 },
  ].filter(({ xs }) => xs.length);
  if (!series.length && run.steps.length > 1) return null;
  const most = Math.max(0, ...series.flatMap(({ runs }) => runs[0]));
  const y =
    score === "loss" ? roundAxis("", most || 1, twoFigures) : evenAxis("", 1, 4, wholeShare);
  return html`<figure class="chart" id=${score}>
    <figcaption>${title}</figcaption>${chart({ x, y, series, cursor }, title)}
  </figure>`;
}

function view(run: Report) {
  const { steps, layers, findings } = run;
  const step = earlier.value?.step ?? steps.at(-1) ?? 0;
  const layer = earlier.value ? earlier.value.layer : run.first_layer;
  const x = roundAxis(_("Step"), Math.max(5, steps.at(-1) ?? 0));
  const choose = (name: string | null) => (chosenLayer.value = name);
  const gone = hasEnded.value ? _("The program that trained has ended, or does not answer.") : "";
  return html`
    ${head(run, step)}
    ${alertNotice(trouble.value || gone, { id: "notice" })}
    <div id="findings" aria-live="polite">${findings[language].map(notice)}</div>
    <div class="scores">
      ${scoreChart(run, "loss", x, step)}${scoreChart(run, "accuracy", x, step)}
      <section class="first-layer" aria-busy=${earlier.value?.isThere === false}>${layer && firstLayerView(layer)}</section>
    </div>
    ${layerCharts(layers, { x, steps, cursor: step, chosen: chosenLayer.value, choose })}`;
}

mount(find("main", HTMLElement), () => report.value && view(report.value));
track(follow()).then(() => {
  const step = Number(new URLSearchParams(location.hash.slice(1)).get("step") ?? Number.NaN);
  if (report.value?.kept.includes(step)) goTo(step);
});
