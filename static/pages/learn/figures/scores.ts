/** LeNet's scores for the pad and their probabilities, with a number to add to them all. */

import { _ } from "../../../common/text.ts";
import { layerOf, valuesOf } from "../../../components/scenes.ts";
import { Vote } from "../../../components/vote.ts";
import { shares } from "../../../engine/ops/softmax.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

const MOST_ADDED = 10;

export const scores: Start = (parts) => {
  const { graph, inputPanel, refresh } = parts;
  // The lesson's scribbles are buttons that put themselves on the pad.
  for (const button of document.querySelectorAll("[data-strokes]")) {
    const strokes = JSON.parse(button.getAttribute("data-strokes") ?? "");
    button.addEventListener("click", () =>
      inputPanel.restore({ strokes, sample: null, fit: "ink" }),
    );
  }
  const vote = new Vote(graph.classes);
  const logits = layerOf(parts, "fc3");
  const slider = new Slider(
    _("Add to every score"),
    { min: -MOST_ADDED, max: MOST_ADDED, value: 0 },
    refresh,
  );
  return {
    element: vote.element,
    controls: [slider.element],
    async show({ input }) {
      const [values] = await valuesOf(parts, input, [logits]);
      const shifted = [...values].map((score) => score + slider.value);
      vote.show(shifted, [...shares(shifted)], logits.typical_peak + MOST_ADDED);
    },
  };
};
