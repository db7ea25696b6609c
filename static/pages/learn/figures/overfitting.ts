/** LeNet, trained in the page on few digits, with both of its losses. */

import { html } from "lit";
import { largest } from "../../../common/arrays.ts";
import { reducedMotion } from "../../../common/motion.ts";
import { _, counted, percent } from "../../../common/text.ts";
import { chart } from "../../../components/chart.ts";
import { startButton } from "../../../components/start-button.ts";
import { curvesOf } from "../../../components/training-curves.ts";
import { follow } from "../../../components/view.ts";
import { read } from "../../../engine/network/reading.ts";
import {
  overfitting as findingsOf,
  READY_EXPERIMENTS,
} from "../../../engine/training/experiments.ts";
import { isOver, networkIn } from "../../../engine/training/run.ts";
import { noWork } from "../../../engine/training/work.ts";
import { Workbench } from "../../../engine/training/workbench.ts";
import { watch } from "../../../state/store.ts";
import { Slider, toggle } from "../controls.ts";
import { finding, type Start } from "../live-figure.ts";

const COUNTS = [30, 100, 300, 1000, 5000];
const ABOUT = _("The loss on the training digits, and on the held-out ones");

export const overfitting: Start = ({ engine, load, subject }) => {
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

  const question = () => bench.entry && { ...subject(), run: bench.entry.run };
  const reading = load(question, async ({ input, pixels, run }) => {
    const { placement } = await engine.predict(input);
    const { label, probabilities } = read(networkIn(run), { ...pixels, placement }).prediction;
    if (label === null) return "";
    const sure = percent(largest(probabilities ?? [0]));
    return _("It takes your drawing for a %(label)s, with %(sure)s.", { label, sure });
  });
  const view = () => {
    const run = bench.entry?.run;
    const curves = run ? curvesOf([{ run, name: "", colour: 0 }], "loss") : null;
    return html`
      <div class="map-rows overfitting">
        <div class="chart">${chart(curves, ABOUT)}</div>
        ${finding(bench.problem || (run && isOver(run) ? findingsOf(run).join(" ") : ""))}
        <p class="note">${follow(() => reading.value)}</p>
      </div>`;
  };
  const motion = {
    start: () => reducedMotion.matches || bench.start(),
    stop: () => bench.isRunning && bench.pause(),
  };
  return { view, controls: [{ view: () => startButton(bench) }, digits, augment], motion };
};
