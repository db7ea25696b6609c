/** Networks that train in the page: their curves, and what those show. */

import { computed } from "@preact/signals-core";
import { html } from "lit";
import { largest, upTo } from "../../../common/arrays.ts";
import { reducedMotion } from "../../../common/motion.ts";
import { _, counted, percent } from "../../../common/text.ts";
import { chart, type Plot, powersAxis, seriesOf } from "../../../components/chart.ts";
import { droppedUnits } from "../../../components/dropped-units.ts";
import { STATISTICS } from "../../../components/layer-charts.ts";
import { startButton } from "../../../components/start-button.ts";
import { curvesOf } from "../../../components/training-curves.ts";
import { type Content, follow } from "../../../components/view.ts";
import { read } from "../../../engine/network/reading.ts";
import { hasFilters } from "../../../engine/training/build.ts";
import {
  overfitting as findingsOf,
  nameIn,
  READY_EXPERIMENTS,
} from "../../../engine/training/experiments.ts";
import { isOver, networkIn, type Run } from "../../../engine/training/run.ts";
import { noWork } from "../../../engine/training/work.ts";
import { Workbench } from "../../../engine/training/workbench.ts";
import type { Statistic } from "../../../engine/watched.ts";
import { distinct, watch } from "../../../state/store.ts";
import { Slider, toggle } from "../controls.ts";
import { finding, type Parts, type Start } from "../live-figure.ts";

const COUNTS = [30, 100, 300, 1000, 5000];
const ABOUT = {
  loss: _("The loss on the training digits, and on the held-out ones"),
  accuracy: _("Accuracy over the run"),
};

const figure = (plot: Plot | null, about: string) =>
  html`<div class="chart">${chart(plot, about)}</div>`;

/** @param findings once the runs are over */
function trainingFigure(
  { engine, load, subject }: Parts,
  bench: Workbench,
  charts: () => Content,
  findings: (runs: Run[]) => string[],
) {
  // Of several runs, the last reads the pad.
  const last = computed(() => bench.work.entries.at(-1)?.run);
  const question = () => last.value && { ...subject(), run: last.value };
  const reading = load(question, async ({ input, pixels, run }) => {
    const { placement } = await engine.predict(input);
    const { label, probabilities } = read(networkIn(run), { ...pixels, placement }).prediction;
    if (label === null) return "";
    const sure = percent(largest(probabilities ?? [0]));
    const reason = _("It takes your drawing for a %(label)s, with %(sure)s.", { label, sure });
    const name = nameIn(bench.entry?.classic, run);
    return name ? _("%(label)s: %(reason)s", { label: name, reason }) : reason;
  });
  const words = () => {
    const runs = bench.work.entries.map(({ run }) => run);
    return bench.problem || (runs.length && runs.every(isOver) ? findings(runs).join(" ") : "");
  };
  const view = () => html`
    <div class="map-rows training-runs">
      ${follow(charts)}
      ${follow(() => finding(words()))}
      <p class="note">${follow(() => reading.value)}</p>
    </div>`;
  const motion = {
    start: () => reducedMotion.matches || bench.start(),
    stop: () => bench.isRunning && bench.pause(),
  };
  return { view, motion };
}

export const overfitting: Start = (parts) => {
  const bench = new Workbench();
  const format = (i: number) => counted(COUNTS[i]);
  const digits = new Slider(_("Digits"), { max: COUNTS.length - 1, value: 1, format });
  const augment = toggle(_("Augmentation"));
  const chosen = () => ({ count: COUNTS[digits.value], augment: augment.isOn.value });
  const renew = () =>
    bench.load({
      ...noWork(),
      settings: { ...READY_EXPERIMENTS.overfitting.runs[0], ...chosen() },
    });
  watch(chosen, renew);
  renew();
  const losses = () => {
    const run = bench.entry?.run;
    return figure(run ? curvesOf([{ run, name: "", colour: 0 }], "loss") : null, ABOUT.loss);
  };
  return {
    ...trainingFigure(parts, bench, losses, ([run]) => findingsOf(run)),
    controls: [{ view: () => startButton(bench) }, digits, augment],
  };
};

/** The runs of a ready experiment, beside what it is about. */
export const comparison =
  (id: string): Start =>
  async (parts) => {
    const { names = [], shows, findings } = READY_EXPERIMENTS[id];
    const bench = new Workbench();
    let seed = 0;
    const setUp = async () => {
      await bench.setUp(id, seed);
      if (shows !== "dropout") return;
      // The run that has a picture goes first, and takes one step to show it.
      bench.choose(bench.work.entries[1]);
      bench.step();
    };
    await setUp();
    const runs = distinct(
      () => bench.work.entries.map(({ run }, i) => ({ run, name: names[i], colour: i })),
      (all) => all.map(({ run }) => [run.settings.seed, run.curve.length]),
    );
    const score = shows === "dropout" ? "loss" : "accuracy";
    const inside = () => {
      if (shows === "dropout")
        return bench.work.entries[1] && droppedUnits(bench.work.entries[1], 1);
      return shows && figure(byDepth(runs.value, shows), STATISTICS[shows].title);
    };
    const charts = () => html`
      <div class="pair">${follow(inside)}${figure(curvesOf(runs.value, score), ABOUT[score])}</div>
      <div class="chart"><ul class="key">
        ${names.map((name, i) => html`<li class="series-${i}">${name}</li>`)}
        <li class="dashed">${_("Training")}</li>
      </ul></div>`;
    const again = async () => {
      bench.restore(noWork());
      seed++;
      await setUp();
      bench.start();
    };
    // To make one run longer would spoil the comparison.
    const button = () =>
      bench.work.entries.every(({ run }) => isOver(run))
        ? html`<button type="button" class="button main" @click=${again}>${_("Try another seed")}</button>`
        : startButton(bench);
    return { ...trainingFigure(parts, bench, charts, findings), controls: [{ view: button }] };
  };

/** A statistic of each layer, from the first to the last, at each run's first point. */
function byDepth(runs: { run: Run; name: string; colour: number }[], statistic: Statistic): Plot {
  const series = runs.map(({ run, name, colour }) => {
    const values = Object.values(run.curve[0]?.layers ?? {}).map((layer) => layer[statistic]);
    const depths = values.map((_value, i) => i + 1);
    return { ...seriesOf(name, depths, values), colour, isUnlisted: true };
  });
  const most = largest(runs.map(({ run }) => networkIn(run).layers.filter(hasFilters).length));
  const values = series.flatMap((one) => one.runs[0]);
  return {
    x: { title: _("Layer"), ticks: upTo(Math.max(2, most)).map((i) => i + 1), format: counted },
    y: powersAxis(
      _("%(statistic)s, early in training", { statistic: STATISTICS[statistic].title }),
      values,
    ),
    series,
  };
}
