/** Watch it learn: the filters, the maps and the answer at each snapshot of a training run. */

import { computed, effect, signal } from "@preact/signals-core";
import { render } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { embedded, find, make } from "../../../common/dom.ts";
import { _, counted, decimal, share } from "../../../common/text.ts";
import { mountChart, type Plot, powersAxis } from "../../../components/chart.ts";
import { notice } from "../../../components/notice.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import type { History } from "../../../engine/api.d.ts";
import type { Graph } from "../../../engine/engine.ts";
import { choiceField, type Table } from "../../../state/fields.ts";
import { watch } from "../../../state/store.ts";
import { showPlaying } from "../../../state/switches.ts";
import { mountComparison } from "./comparison.ts";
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

export const tableOf = ({ steps, layers }: Graph): Table<State> => ({
  step: choiceField("step", steps, steps[steps.length - 1]),
  base: choiceField("base", steps, steps[0]),
  layer: choiceField(
    "layer",
    layers.map(({ name }) => name),
    null,
  ),
});

export async function start(parts: Parts) {
  const { engine, graph, inputPanel, store, subject } = parts;
  const card = embedded("config").hasCard ? await engine.card() : null;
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

  if (document.querySelector("#loss")) {
    if (!card) measure(parts, (measured) => (snapshots.value = measured));
    mountChart("#loss", () => lossPlot(snapshots.value, place.value));
  }
  const shelves = new Shelves(parts);
  const mistakes = document.querySelector<HTMLElement>(".mistakes");
  const showMistakes = mistakes && mountMistakes(mistakes, parts);
  const compare = card ? null : mountComparison(parts, () => shelves.seen.value?.input ?? null);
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
    find("#step", HTMLElement).textContent = slider.ariaValueText = said(snapshots()[place()]);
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

/** A user's run is measured on the data, step by step, while its slider already works. */
function measure({ engine }: Parts, take: (snapshots: Snapshot[]) => void) {
  const progress = new ProgressTask(_("Measuring each step"));
  const host = make("div", "");
  find("#loss figcaption", HTMLElement).after(progress.element, host);
  progress.run(async (next) => {
    const { snapshots, left_out: count }: History = await engine.surveyed("history", {}, next());
    const words = _("Left out of every step, since they could not be read for some: %(count)s.", {
      count,
    });
    render(notice(count ? words : ""), host);
    take(snapshots);
  });
}

function lossPlot(snapshots: Snapshot[], place: number): Plot | null {
  const xs = snapshots.flatMap((one, i) => (one.loss ? [i] : []));
  const losses = xs.map((i) => snapshots[i].loss ?? 0);
  const { loss } = snapshots[place];
  if (!xs.length) return null;
  return {
    x: {
      title: _("Training step"),
      ticks: upTo(snapshots.length),
      format: (i) => counted(snapshots[i].step),
    },
    y: powersAxis(_("Loss"), losses),
    series: [{ name: _("Loss"), colour: 0, xs, runs: [losses] }],
    marker: loss ? [place, loss] : undefined,
  };
}
