/** LeNet, trained in the page on few digits, with both of its losses. */

import { Chart } from "../../common/chart.js";
import { make, setText } from "../../common/dom.js";
import { reducedMotion } from "../../common/motion.js";
import { _, counted, percent } from "../../common/text.js";
import { read } from "../../engine/network/network.js";
import { isOver, networkIn } from "../../engine/training/train.js";
import { CLASSICS, overfitting as findingsOf } from "../../train/classics.js";
import { curvesOf } from "../../train/curves.js";
import { noWork } from "../../train/work.js";
import { Workbench } from "../../train/workbench.js";
import { Slider, toggle } from "../controls.js";

const COUNTS = [30, 100, 300, 1000, 5000];

/** @type {import("../live-figure.js").Start} */
export function overfitting({ engine, refresh }) {
  const bench = new Workbench();
  const [plot, sentence, reading] = [make("div", "chart"), make("p", "finding"), make("p", "note")];
  const element = make("div", "map-rows overfitting", plot, sentence, reading);
  const chart = new Chart(plot, _("The loss on the training digits, and on the held-out ones"));
  const button = make("button", "button main");
  const renew = () => {
    const own = { count: COUNTS[slider.value], augment: augment.box.checked };
    bench.load({ ...noWork(), settings: { ...CLASSICS.overfitting.runs[0], ...own } });
  };
  const range = {
    max: COUNTS.length - 1,
    value: 1,
    format: (/** @type {number} */ i) => counted(COUNTS[i]),
  };
  const [slider, augment] = [
    new Slider(_("Digits"), range, renew),
    toggle(_("Augmentation"), renew),
  ];
  button.addEventListener("click", () => (bench.isRunning ? bench.pause() : bench.start()));
  bench.onChange = refresh;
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
      chart.show(curvesOf([{ run: entry.run, name: "", colour: 0 }], "loss"));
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
}
