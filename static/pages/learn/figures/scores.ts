/** LeNet's scores for the pad and their probabilities, with a number to add to them all. */

import { _ } from "../../../common/text.ts";
import { whenLoaded } from "../../../components/loader.ts";
import { layerOf } from "../../../components/scenes.ts";
import { vote } from "../../../components/vote.ts";
import { shares } from "../../../engine/ops/softmax.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";
import { logitsFor } from "./loss.ts";

const MOST_ADDED = 10;

export const scores: Start = (parts) => {
  const { graph, inputPanel, load, subject } = parts;
  // The lesson's scribbles are buttons that put themselves on the pad.
  for (const button of document.querySelectorAll("[data-strokes]")) {
    const strokes = JSON.parse(button.getAttribute("data-strokes") ?? "");
    button.addEventListener("click", () =>
      inputPanel.restore({ strokes, sample: null, fit: "ink" }),
    );
  }
  const added = new Slider(_("Add to every score"), {
    min: -MOST_ADDED,
    max: MOST_ADDED,
    value: 0,
  });
  const floor = layerOf(parts, "fc3").typical_peak + MOST_ADDED;
  const loaded = load(subject, ({ input }) => logitsFor(parts, input));
  const view = whenLoaded(loaded, (logits) => {
    const shifted = logits.map((score) => score + added.value);
    return vote(graph.classes, shifted, shares(shifted), floor);
  });
  return { view, controls: [added] };
};
