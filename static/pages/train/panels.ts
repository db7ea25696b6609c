/** The figures of the current run, and its reading of the pad. */

import { computed, effect, type ReadonlySignal } from "@preact/signals-core";
import { find } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { mountChart } from "../../components/chart.ts";
import { Confusion, sampleFace } from "../../components/confusion.ts";
import type { PadPage } from "../../components/input/page.ts";
import { Readout } from "../../components/input/readout.ts";
import { mountProjection } from "../../components/projection.ts";
import { mount } from "../../components/view.ts";
import type { Misreading } from "../../engine/api.d.ts";
import type { Prediction } from "../../engine/engine.ts";
import { type Network, read } from "../../engine/network/network.ts";
import { asPng } from "../../engine/pictures/decode.ts";
import type { Fitted } from "../../engine/pictures/fit.ts";
import { drawingOf } from "../../engine/training/examples.ts";
import { networkIn } from "../../engine/training/train.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { distinct, watch } from "../../state/store.ts";
import { faceOf } from "./classes.ts";
import { mapsOf, pictures } from "./pictures.ts";
import { plotOf, plottedIn } from "./runs.ts";

const NO_ANSWER: Prediction = {
  label: null,
  index: null,
  probabilities: null,
  blank: true,
  placement: null,
};

/** @param drawing what is on the pad */
export function mountPanels(
  page: PadPage,
  bench: Workbench,
  drawing: ReadonlySignal<Fitted | null>,
) {
  // Each of these changes less often than the work as a whole.
  const run = computed(() => bench.entry?.run);
  const batch = computed(() => bench.entry?.batch);
  const evaluation = computed(() => bench.entry?.evaluation);
  const network = computed(() => (run.value ? networkIn(run.value) : null));
  const reading = computed(
    () => network.value && drawing.value && readingOf(network.value, drawing.value),
  );
  const classes = distinct(() => network.value?.classes ?? []);
  const plotted = distinct(() => bench.work.entries, plottedIn);

  mount(find(".weights", HTMLElement), () =>
    pictures(network.value, batch.value ?? [], () => mapsOf(network.value, reading.value?.run)),
  );
  for (const score of ["accuracy", "loss"] as const)
    mountChart(`#${score}-chart`, () => plotOf(plotted.value, score));
  mountProjection(find("#projection", HTMLCanvasElement), () => ({
    cloud: evaluation.value,
    classes: classes.value,
  }));

  const confusion = confusionOf(page, bench);
  const mistakes = find(".mistakes", HTMLElement);
  watch(
    () => evaluation.value && bench.entry?.number,
    () => confusion.close(),
  );
  mount(mistakes, () => {
    mistakes.classList.toggle("untested", !evaluation.value);
    return evaluation.value && confusion.view(evaluation.value, classes.value);
  });

  const readout = new Readout();
  effect(() => {
    find(".readout", HTMLElement).classList.toggle("idle", !network.value);
    if (network.value) readout.name(classes.value);
    if (reading.value) readout.show(reading.value.prediction, classes.value);
  });
}

function readingOf(network: Network, input: Fitted) {
  try {
    return read(network, input);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { prediction: NO_ANSWER, run: undefined }; // It has diverged, and the status says so.
  }
}

/** A mistake is one of the user's drawings, or else a sample digit. */
function confusionOf({ engine, inputPanel }: PadPage, bench: Workbench) {
  const ownDrawing = ({ sample }: Misreading) => {
    const [label, index] = sample.split(",").map(Number);
    return bench.entry?.run.classes[label]?.drawings[index];
  };
  return new Confusion(
    (mistake) => {
      const own = ownDrawing(mistake);
      return own ? faceOf(own) : sampleFace(engine, mistake);
    },
    async (mistake) => {
      const own = ownDrawing(mistake);
      if (own) await inputPanel.openFile(await asPng(drawingOf(own)), mistake.label);
      else await inputPanel.openSample({ id: mistake.sample, label: mistake.label });
    },
  );
}
