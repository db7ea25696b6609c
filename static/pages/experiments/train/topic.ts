/** Watch it learn: the filters, the maps and the answer at each snapshot of a training run. */

import { computed, effect, type Signal, signal } from "@preact/signals-core";
import { render } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { embedded, find, make } from "../../../common/dom.ts";
import { _, counted, decimal, share } from "../../../common/text.ts";
import { mountChart, type Plot, powersAxis } from "../../../components/chart.ts";
import { notice } from "../../../components/notice.ts";
import { type Job, ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import type { History } from "../../../engine/api.d.ts";
import type { Graph } from "../../../engine/engine.ts";
import { choiceField, type Field, type Table, textField } from "../../../state/fields.ts";
import { distinct, watch } from "../../../state/store.ts";
import { showPlaying } from "../../../state/switches.ts";
import { mountComparison } from "./comparison.ts";
import { connectGrowth } from "./growth.ts";
import { mountMistakes } from "./mistakes.ts";
import { Shelves } from "./shelves.ts";
import type { Parts, State } from "./types.ts";

type Snapshot = { step: number; loss?: number | null; accuracy?: number | null };

const PLAY_MS = 700;
/** A snapshot gets a place on the slider if its accuracy differs this much from the last that did. */
const NEWS = 0.01;

/** The snapshots that show a change, with the first, the last and any that a link names. */
function withNews<T extends { step: number; accuracy: number }>(snapshots: T[], named?: number) {
  let last = -Infinity;
  return snapshots.filter(({ step, accuracy }, i) => {
    const isNews =
      Math.abs(accuracy - last) >= NEWS &&
      Math.abs(accuracy - snapshots[snapshots.length - 1].accuracy) >= NEWS / 2;
    if (isNews) last = accuracy;
    return isNews || !i || i === snapshots.length - 1 || step === named;
  });
}

/** The steps are looked up each time, as a run grows. `usual` is a place among them. */
function stepField(key: string, graph: Graph, usual: number): Field<number | undefined> {
  const now = () =>
    textField(key, graph.steps.at(usual), (text) => graph.steps.find((one) => `${one}` === text));
  return { read: (...given) => now().read(...given), write: (step) => now().write(step) };
}

export const tableOf = (graph: Graph): Table<State> => ({
  step: stepField("step", graph, -1),
  base: stepField("base", graph, 0),
  layer: choiceField(
    "layer",
    graph.layers.map(({ name }) => name),
    null,
  ),
});

export async function start(parts: Parts) {
  const { engine, graph, inputPanel, store, subject } = parts;
  const card = embedded("config").hasCard ? await engine.card() : null;
  // The link was read with the graph's steps. Any newer ones come with the next answer.
  const run = card ? null : signal({ ...(await engine.run()), steps: graph.steps });
  // Every one of a user's checkpoints has its place.
  const snapshots = signal<Snapshot[]>(
    card ? withNews(card.snapshots, store.state.step) : graph.steps.map((step) => ({ step })),
  );
  const place = computed(() =>
    Math.max(
      0,
      snapshots.value.findIndex(({ step }) => step === store.get("step")),
    ),
  );
  const stop = connectScrubber(
    () => snapshots.value,
    () => place.value,
    (step) => store.update({ step }, "scrub"),
  );

  const hasLoss = !!document.querySelector("#loss");
  if (hasLoss) mountChart("#loss", () => lossPlot(snapshots.value, place.value));
  if (run) {
    const measure = hasLoss ? measurer(parts, snapshots) : null;
    const steps = distinct(() => run.value.steps);
    const list = () => {
      const known = new Map(snapshots.value.map((one) => [one.step, one]));
      snapshots.value = steps.value.map((step) => known.get(step) ?? { step });
      find(".topic", HTMLElement).classList.toggle("waiting", !steps.value.length);
      if (steps.value.length) measure?.();
    };
    list();
    watch(() => steps.value, list);
    connectGrowth(parts, run);
  }
  const shelves = new Shelves(parts);
  const mistakes = document.querySelector<HTMLElement>(".mistakes");
  const showMistakes = mistakes && mountMistakes(mistakes, parts);
  const compare =
    run &&
    mountComparison(
      parts,
      () => run.value,
      () => shelves.seen.value?.input ?? null,
    );
  showMistakes?.(store.state.step, 0);
  compare?.(0);
  store.subscribe(({ step, base }, before, gesture) => {
    const delay = gesture ? REST_MS : 0;
    if (step !== before.step || base !== before.base) compare?.(delay);
    if (step === before.step) return;
    showMistakes?.(step, delay);
    if (gesture) return inputPanel.onChange();
    // It came from a link, which also brings its own input.
    stop();
    if (card) snapshots.value = withNews(card.snapshots, step);
  });
  // The first scrub then finds every snapshot loaded.
  const fetchAhead = async () => {
    for (const { step } of snapshots.value) await shelves.weightsAt(step);
  };
  if (card)
    watch(
      () => !!subject.value,
      () => fetchAhead().catch(() => {}),
    );
  return (input: object) => shelves.ask(input);
}

/** @returns a way to stop it playing */
function connectScrubber(
  snapshots: () => Snapshot[],
  place: () => number,
  choose: (step: number) => void,
) {
  const slider = find("#snapshot", HTMLInputElement);
  const goTo = (to: number) => choose(snapshots()[to].step);
  let timer = 0;
  const setPlaying = (isPlaying: boolean) => {
    clearInterval(timer);
    timer = isPlaying ? setInterval(advance, PLAY_MS) : 0;
    showPlaying(isPlaying);
  };
  const advance = () => {
    goTo((place() + 1) % snapshots().length);
    if (place() === snapshots().length - 1) setPlaying(false);
  };
  slider.addEventListener("input", () => {
    setPlaying(false);
    goTo(slider.valueAsNumber);
  });
  find("#play", HTMLElement).addEventListener("click", () => {
    setPlaying(!timer);
    if (timer) advance();
  });
  effect(() => {
    slider.max = String(snapshots().length - 1);
    slider.valueAsNumber = place();
    const shown = snapshots().at(place());
    find("#step", HTMLElement).textContent = slider.ariaValueText = shown ? said(shown) : "";
  });
  return () => setPlaying(false);
}

function said({ step, loss, accuracy }: Snapshot) {
  if (typeof accuracy !== "number") return _("Step %(step)s", { step });
  const figures = {
    step,
    loss: typeof loss === "number" ? decimal(loss) : "NaN",
    accuracy: share(accuracy),
  };
  return _("Step %(step)s: loss %(loss)s, accuracy %(accuracy)s", figures);
}

/**
 * A user's run is measured on the data, step by step, while its slider already works.
 * @returns a way to start, which the server takes up from the steps that it has measured
 */
function measurer({ engine }: Parts, shown: Signal<Snapshot[]>) {
  const progress = new ProgressTask(_("Measuring each step"));
  const host = make("div", "");
  find("#loss figcaption", HTMLElement).after(progress.element, host);
  const job: Job = async (next) => {
    const { snapshots, left_out: count }: History = await engine.surveyed("history", {}, next());
    const words = _("Left out of every step, since they could not be read for some: %(count)s.", {
      count,
    });
    render(notice(count ? words : ""), host);
    const measured = new Map(snapshots.map((one) => [one.step, one]));
    shown.value = shown.value.map((one) => measured.get(one.step) ?? one);
  };
  return () => progress.run(job);
}

function lossPlot(snapshots: Snapshot[], place: number): Plot | null {
  const xs = snapshots.flatMap((one, i) => (one.loss ? [i] : []));
  const losses = xs.map((i) => snapshots[i].loss ?? 0);
  if (!xs.length) return null;
  const { loss } = snapshots[place];
  return {
    x: {
      title: _("Training step"),
      // An axis needs two ends, even while there is one step.
      ticks: upTo(Math.max(2, snapshots.length)),
      format: (i) => (snapshots[i] ? counted(snapshots[i].step) : ""),
    },
    y: powersAxis(_("Loss"), losses),
    series: [{ name: _("Loss"), colour: 0, xs, runs: [losses] }],
    marker: loss ? [place, loss] : undefined,
  };
}
