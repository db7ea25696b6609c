/** The figures of the current run, and its reading of the pad. */

import { computed, effect, type ReadonlySignal } from "@preact/signals-core";
import { html } from "lit";
import { find } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _, counted, share } from "../../common/text.ts";
import { chart } from "../../components/chart.ts";
import { Confusion, sampleFace } from "../../components/confusion.ts";
import type { PadPage } from "../../components/input/page.ts";
import { Readout } from "../../components/input/readout.ts";
import { mountProjection } from "../../components/projection.ts";
import { type Content, follow, mount } from "../../components/view.ts";
import type { Misreading } from "../../engine/api.d.ts";
import type { Prediction } from "../../engine/engine.ts";
import type { Network } from "../../engine/network/network.ts";
import { read } from "../../engine/network/reading.ts";
import { asPng } from "../../engine/pictures/decode.ts";
import type { Fitted } from "../../engine/pictures/fit.ts";
import { drawingOf } from "../../engine/training/examples.ts";
import { networkIn, seenBy } from "../../engine/training/run.ts";
import type { Evaluation } from "../../engine/training/train.ts";
import { isKept } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { distinct, watch } from "../../state/store.ts";
import { faceOf } from "./classes.ts";
import { mountInside } from "./inside.ts";
import { firstLayer, firstLearned, latestBatch, mapsOf, row } from "./pictures.ts";
import { plotOf, plottedIn } from "./runs.ts";

const NO_ANSWER: Prediction = {
  label: null,
  index: null,
  probabilities: null,
  blank: false,
  placement: null,
};

const UNTESTED = _("It appears once the network has been tested on held-out examples.");

const accuracyOf = ({ correct, total }: Evaluation) => correct / total;

/**
 * @param drawing what is on the pad
 * @param below the figure
 */
export function mountPanels(
  page: PadPage,
  bench: Workbench,
  drawing: ReadonlySignal<Fitted | null>,
  below: () => Content,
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

  // An earlier run stays on the charts while the next one is made.
  const hasBegun = computed(() => bench.work.entries.some((one) => one.isShown && isKept(one)));
  const cannotRun = computed(() => !run.value && !!bench.problem);
  const guess = computed(() =>
    evaluation.value && !run.value?.steps ? [0, accuracyOf(evaluation.value)] : undefined,
  );
  const scores = () => html`
    <p class="score"><b id="accuracy" data-testid="accuracy">${evaluation.value ? share(accuracyOf(evaluation.value)) : "–"}</b></p>
    <h2>${_("held-out accuracy")}</h2>
    <p class="note"><span id="seen" data-testid="seen">${counted(run.value ? seenBy(run.value) : 0)}</span>
      ${_("examples seen")}</p>`;
  const accuracy = () =>
    html`${chart({ ...plotOf(plotted.value, "accuracy"), marker: guess.value }, _("Accuracy over the run"))}`;
  const loss = () => html`${chart(plotOf(plotted.value, "loss"), _("Loss over the run"))}`;
  const inside = mountInside(bench);
  mount(find("#learning", HTMLElement), () => {
    const curves = html`<div class="charts">
      <div id="accuracy-chart" class="chart" data-picture=${_("Accuracy over the run")}>${follow(accuracy)}</div>
      <div id="loss-chart" class="chart" data-picture=${_("Loss over the run")} ?hidden=${!hasBegun.value}>${follow(loss)}</div>
    </div>`;
    return html`
      <div class="figure-rows" ?hidden=${cannotRun.value}>
        ${follow(() => inside.featured() ?? firstLayer(network.value, () => mapsOf(reading.value?.maps)))}
        ${row("curves", html`${follow(scores)}`, curves)}
        ${follow(inside.after)}
      </div>
      ${follow(below)}`;
  });

  for (const fold of ["#closer", "#by-layer"])
    effect(() => void find(fold, HTMLElement).toggleAttribute("hidden", cannotRun.value));
  mount(
    find("#panels", HTMLElement),
    () => network.value && batch.value && latestBatch(network.value, batch.value),
  );
  mountProjection(find("#projection", HTMLCanvasElement), () => ({
    cloud: evaluation.value,
    classes: classes.value,
  }));

  const confusion = confusionOf(page, bench);
  watch(
    () => evaluation.value && bench.entry?.number,
    () => confusion.close(),
  );
  mount(find(".mistakes", HTMLElement), () =>
    evaluation.value ? confusion.view(evaluation.value, classes.value) : UNTESTED,
  );

  const readout = new Readout();
  effect(() => {
    find(".readout", HTMLElement).classList.toggle("idle", !network.value);
    if (network.value) readout.name(classes.value);
    if (reading.value) readout.show(reading.value.prediction, classes.value);
  });
}

function readingOf(network: Network, input: Fitted) {
  try {
    const name = firstLearned(network)?.name ?? "";
    const { prediction, tensors } = read(network, input, [name]);
    return { prediction, maps: tensors.get(name) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { prediction: NO_ANSWER, maps: undefined }; // The status says why.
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
