/** LeNet, trained in the page on few digits, with both of its losses. */

import { html } from "lit";
import { make, setText } from "../../../common/dom.ts";
import { reducedMotion } from "../../../common/motion.ts";
import { _, counted, percent } from "../../../common/text.ts";
import { chart } from "../../../components/chart.ts";
import { curvesOf } from "../../../components/training-curves.ts";
import { mount } from "../../../components/view.ts";
import { read } from "../../../engine/network/network.ts";
import {
  overfitting as findingsOf,
  READY_EXPERIMENTS,
} from "../../../engine/training/experiments.ts";
import { isOver, networkIn } from "../../../engine/training/train.ts";
import { noWork } from "../../../engine/training/work.ts";
import { Workbench } from "../../../engine/training/workbench.ts";
import { watch } from "../../../state/store.ts";
import { Slider, toggle } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const COUNTS = [30, 100, 300, 1000, 5000];

export const overfitting: Start = ({ engine, refresh }) => {
  const bench = new Workbench();
  const [plot, sentence, reading] = [make("div", "chart"), make("p", "finding"), make("p", "note")];
  const element = make("div", "map-rows overfitting", plot, sentence, reading);
  mount(plot, () => {
    const curves = bench.entry && curvesOf([{ run: bench.entry.run, name: "", colour: 0 }], "loss");
    return html`${chart(curves ?? null, _("The loss on the training digits, and on the held-out ones"))}`;
  });
  const button = make("button", "button main");
  const renew = () => {
    const own = { count: COUNTS[slider.value], augment: augment.box.checked };
    bench.load({ ...noWork(), settings: { ...READY_EXPERIMENTS.overfitting.runs[0], ...own } });
  };
  const range = {
    max: COUNTS.length - 1,
    value: 1,
    format: (i: number) => counted(COUNTS[i]),
  };
  const [slider, augment] = [
    new Slider(_("Digits"), range, renew),
    toggle(_("Augmentation"), renew),
  ];
  button.addEventListener("click", () => (bench.isRunning ? bench.pause() : bench.start()));
  watch(() => [bench.work, bench.isRunning, bench.problem], refresh);
  renew();
  return {
    element,
    controls: [button, slider.element, augment.element],
    motion: {
      start: () => reducedMotion.matches || bench.start(),
      stop: () => bench.isRunning && bench.pause(),
    },
    async show({ input, pixels }) {
      const { entry, isRunning, problem } = bench;
      const hasEnded = !!entry && isOver(entry.run);
      setText(button, isRunning ? _("Pause") : hasEnded ? _("Train more") : _("Start"));
      setText(sentence, problem || (hasEnded ? findingsOf(entry.run).join(" ") : ""));
      if (!entry) return;
      const { placement } = await engine.predict(input);
      const { prediction } = read(networkIn(entry.run), { ...pixels, placement });
      const [{ label }, sure] = [
        prediction,
        percent(Math.max(0, ...(prediction.probabilities ?? []))),
      ];
      setText(
        reading,
        label === null
          ? ""
          : _("It takes your drawing for a %(label)s, with %(sure)s.", { label, sure }),
      );
    },
  };
};
