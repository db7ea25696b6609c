/** Watch it learn: the filters, the maps and the answer at each snapshot of a training run. */

import { split, type Tensor, upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { embedded, find, make, setText } from "../../../common/dom.ts";
import { darkTheme, signedScale } from "../../../common/palette.ts";
import { _, counted, decimal, share } from "../../../common/text.ts";
import { Chart, powersAxis } from "../../../components/chart.ts";
import { Legend } from "../../../components/legend.ts";
import { ProgressTask } from "../../../components/progress-task.ts";
import { tilesOf } from "../../../components/tiles.ts";
import type { History } from "../../../engine/api.d.ts";
import type { Reading } from "../../../engine/engine.ts";
import { showPlaying } from "../../../state/switches.ts";
import type { Parts, Subject, Topic } from "../types.ts";
import { Comparison } from "./comparison.ts";
import { connectMistakes } from "./mistakes.ts";

export type Seen = Pick<Reading, "tensors"> & { place: number; weights: Tensor[] };

export type Snapshot = { step: number; loss?: number | null; accuracy?: number | null };

const PLAY_MS = 700;
/** Of a larger layer, a shelf shows only so many filters, and so many kernels of each. */
const MOST = { filters: 16, kernels: 6 };
/** The sides of a layer's kernels and of its maps, for the first layer and for a later one. */
const SIDES = [
  [70, 84],
  [15, 40],
];

/** A snapshot gets a place on the slider if its accuracy differs this much from the last that did. */
const NEWS = 0.01;

/** The snapshots that show a change, with the first, the last and any that a link names. */
function telling<T extends { step: number; accuracy: number }>(snapshots: T[], named?: number) {
  let last = -Infinity;
  return snapshots.filter(({ step, accuracy }, i) => {
    const isNews =
      Math.abs(accuracy - last) >= NEWS &&
      Math.abs(accuracy - snapshots[snapshots.length - 1].accuracy) >= NEWS / 2;
    if (isNews) last = accuracy;
    return isNews || !i || i === snapshots.length - 1 || step === named;
  });
}

function firstKernels({ shape: [filters, kernels, rows, columns], values }: Tensor): Tensor {
  const shape = [Math.min(filters, MOST.filters), Math.min(kernels, MOST.kernels), rows, columns];
  const kept = split(values, filters).slice(0, shape[0]);
  return {
    shape,
    values: Float32Array.from(
      kept.flatMap((one) => [...one.subarray(0, shape[1] * rows * columns)]),
    ),
  };
}

export async function start(parts: Parts): Promise<Topic> {
  const { engine, graph, inputPanel, changed } = parts;
  const card = embedded("config").hasCard ? await engine.card() : null;
  /** Every one of a user's checkpoints has its place. */
  let snapshots: Snapshot[] = card
    ? telling(card.snapshots)
    : graph.steps.map((step) => ({ step }));
  const comparison = card ? null : new Comparison(parts);
  const [slider, play] = [find("#snapshot", HTMLInputElement), find("#play", HTMLElement)];
  const isScored = !!document.querySelector("#loss");
  const chart = isScored ? new Chart(find("#loss", HTMLElement)) : null;
  const showMistakes = document.querySelector(".mistakes") ? connectMistakes(parts) : null;
  if (isScored && !card) measure();
  const shelves = graph.layers.flatMap((layer) => {
    const element = document.querySelector(`.shelf[data-layer="${layer.name}"]`);
    const legends = [new Legend(""), new Legend("")];
    element?.querySelector("header")?.append(...legends.map((legend) => legend.element));
    return element ? [{ layer, element, legends }] : [];
  });
  const weightsAt: Map<number, Tensor[]> = new Map();
  const layers =
    shelves.map(({ layer }) => `${layer.name}:0-${MOST.filters - 1}`).join() ||
    graph.layers[0].name;
  let timer = 0;
  let seen: Seen | null = null;

  async function ask(input: object): Promise<Reading & Seen> {
    const place = slider.valueAsNumber;
    const { step } = snapshots[place];
    try {
      const [reading, weights] = await Promise.all([
        engine.activations(input, { layers, step }),
        weightsOf(step),
      ]);
      return { ...reading, place, weights };
    } catch (error) {
      await showAlone(place);
      throw error;
    }
  }

  /** A step that cannot be run, as one of NaN, shows its own filters if it has any, and no maps. */
  async function showAlone(place: number) {
    const weights = await weightsOf(snapshots[place].step).catch(() => []);
    seen = { tensors: new Map(), place, weights };
    paint();
    comparison?.showMaps(null);
  }

  async function weightsOf(step: number) {
    const asking = () =>
      Promise.all(
        shelves.map(({ layer }) => engine.weight(layer.name, undefined, step).then(firstKernels)),
      );
    const weights = weightsAt.get(step) ?? (await asking());
    weightsAt.set(step, weights);
    return weights;
  }

  /** A user's run is measured on the data, step by step, while its slider already works. */
  function measure() {
    const progress = new ProgressTask(_("Measuring each step"));
    find("#loss figcaption", HTMLElement).after(progress.element);
    progress.run(async (next) => {
      const { snapshots: measured, left_out: count }: History = await engine.surveyed(
        "history",
        {},
        next(),
      );
      const words = _("Left out of every step, since they could not be read for some: %(count)s.", {
        count,
      });
      if (count) progress.element.after(make("p", "notice", words));
      snapshots = measured;
      showStep();
    });
  }

  /** The first scrub then finds every snapshot loaded. */
  async function fetchAhead() {
    for (const { step } of snapshots) await weightsOf(step);
  }

  /** Every step shares the colour scales of the last, so what is still small looks it. */
  function paint() {
    const now = seen;
    if (!now) return;
    shelves.forEach(({ layer, element, legends }, i) => {
      const tensors = [now.weights[i], now.tensors.get(layer.name) as Tensor];
      const peaks = [layer.weight_peak, layer.typical_peak];
      ["kernels", "maps"].forEach((part, j) => {
        const row = find(`.${part}`, HTMLElement, element);
        const isDrawn = !!tensors[j]?.values.some(Number.isFinite);
        legends[j].element.hidden = !isDrawn;
        if (!isDrawn) {
          row.replaceChildren(tensors[j] ? make("p", "note", "NaN") : "");
          return;
        }
        const shade = { scale: signedScale(), limit: limitOf(tensors[j].values, peaks[j]) };
        row.replaceChildren(...tilesOf(tensors[j], shade, SIDES[Math.min(i, 1)][j]));
        legends[j].show(shade.scale, shade.limit, j ? _("maps") : _("filters"));
      });
    });
    slider.dispatchEvent(new CustomEvent("scrubbed", { bubbles: true, detail: now.place }));
  }

  function showStep() {
    const place = slider.valueAsNumber;
    const { step, loss, accuracy } = snapshots[place];
    slider.ariaValueText =
      typeof accuracy === "number"
        ? _("Step %(step)s: loss %(loss)s, accuracy %(accuracy)s", {
            step,
            loss: typeof loss === "number" ? decimal(loss) : "NaN",
            accuracy: share(accuracy),
          })
        : _("Step %(step)s", { step });
    setText(find("#step", HTMLElement), slider.ariaValueText);
    const xs = snapshots.flatMap((one, i) => (one.loss ? [i] : []));
    const losses = xs.map((i) => snapshots[i].loss ?? 0);
    if (!xs.length) return;
    chart?.show({
      x: {
        title: _("Training step"),
        ticks: upTo(snapshots.length),
        format: (i) => counted(snapshots[i].step),
      },
      y: powersAxis(_("Loss"), losses),
      series: [{ name: _("Loss"), colour: 0, xs, runs: [losses] }],
      marker: loss ? [place, loss] : undefined,
    });
  }

  function mark(isMoving: boolean) {
    const { step } = snapshots[slider.valueAsNumber];
    showStep();
    showMistakes?.(step, isMoving);
    comparison?.turnTo(step, isMoving);
  }

  function scrub() {
    mark(true);
    inputPanel.onChange();
    changed("scrub");
  }

  function setPlaying(isPlaying: boolean) {
    clearInterval(timer);
    timer = isPlaying ? setInterval(advance, PLAY_MS) : 0;
    showPlaying(isPlaying);
  }

  function advance() {
    slider.value = slider.value === slider.max ? "0" : String(slider.valueAsNumber + 1);
    if (slider.value === slider.max) setPlaying(false);
    scrub();
  }

  slider.addEventListener("input", () => {
    setPlaying(false);
    scrub();
  });
  play.addEventListener("click", () => {
    setPlaying(!timer);
    if (timer) advance();
  });
  darkTheme.addEventListener("change", paint);
  return {
    fields: () => ({
      step: slider.value !== slider.max && String(snapshots[slider.valueAsNumber].step),
      ...comparison?.fields(),
    }),
    restore(fields) {
      const step = Number(fields.choice("step", graph.steps.map(String)) ?? graph.steps.at(-1));
      if (card) snapshots = telling(card.snapshots, step);
      comparison?.restore(fields);
      slider.max = String(snapshots.length - 1);
      slider.value = String(snapshots.findIndex((one) => one.step === step));
      setPlaying(false);
      mark(false);
    },
    ask,
    show(subject) {
      if (!seen && card) fetchAhead().catch(() => {});
      seen = subject as Subject & Seen;
      paint();
      comparison?.showMaps(subject.input);
    },
  };
}
