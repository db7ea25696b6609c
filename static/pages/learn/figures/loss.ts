/** The loss of the reader's drawing, and what one step against its gradient does. */

import { argmax, topPlaces } from "../../../common/arrays.ts";
import { make, setText } from "../../../common/dom.ts";
import { _, distinctly, threeFigures } from "../../../common/text.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
import { greyPlane, MapView, roundingNote } from "../../../components/map-view.ts";
import { layerOf, valuesOf } from "../../../components/scenes.ts";
import { Vote } from "../../../components/vote.ts";
import { crossEntropy } from "../../../engine/network/loss.ts";
import { shares } from "../../../engine/ops/softmax.ts";
import { Slider } from "../controls.ts";
import type { Parts, Start } from "../live-figure.ts";

const RATES = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1];

const logitsFor = async (parts: Parts, input: object): Promise<number[]> => [
  ...(await valuesOf(parts, input, [layerOf(parts, "fc3")]))[0],
];

/** A right answer has almost no gradient, so until it is moved it names LeNet's second choice. */
export function truthSlider(parts: Parts) {
  let isChosen = false;
  const slider = new Slider(_("It really is"), { max: 9 }, parts.refresh);
  slider.element.addEventListener("input", () => (isChosen = true));
  async function labelFor(input: object) {
    const logits = await logitsFor(parts, input);
    const second = topPlaces(logits, 2).find((place) => place !== argmax(logits)) ?? 0;
    if (!isChosen && second !== slider.value) slider.set(second);
    return slider.value;
  }
  return { element: slider.element, labelFor };
}

/** Probabilities, less their targets, are the gradients of the scores. */
export const loss: Start = (parts) => {
  const { classes } = parts.graph;
  const truth = truthSlider(parts);
  const views = [_("Probability"), _("− target"), _("= the gradient of each score")].map(
    (caption) => new MapView(caption, { numbers: true }),
  );
  const names = make("div", "class-names", ...classes.map((name) => make("b", "", name)));
  const sentence = make("p", "finding");
  return {
    element: make(
      "div",
      "map-rows",
      names,
      ...views.map(({ element }) => element),
      roundingNote(),
      sentence,
    ),
    controls: [truth.element],
    async show({ input }) {
      const [label, logits] = [await truth.labelFor(input), await logitsFor(parts, input)];
      const [probabilities, { loss, grad }] = [shares(logits), crossEntropy(logits, label)];
      const targets = logits.map((_score, i) => Number(i === label));
      views[0].show(greyPlane(probabilities, classes.length));
      views[1].show(greyPlane(targets, classes.length));
      views[2].show({ values: grad, columns: classes.length, scale: gradientScale(), limit: 1 });
      setText(
        sentence,
        _("Loss ≈ −ln %(probability)s ≈ %(loss)s", {
          probability: distinctly([probabilities[label], 1])[0],
          loss: threeFigures(loss),
        }),
      );
    },
  };
};

/** One step on the drawing, and what it does to LeNet's reading of other digits. */
export const descent: Start = async (parts) => {
  const { engine, graph, refresh } = parts;
  const all = await engine.samples();
  const samples = graph.classes.flatMap((name) => all.find(({ label }) => label === name) ?? []);
  const [truth, vote, sentence] = [
    truthSlider(parts),
    new Vote(graph.classes),
    make("p", "finding"),
  ];
  const range = {
    max: RATES.length - 1,
    value: 5,
    format: (i: number) => String(RATES[i]),
  };
  const slider = new Slider(_("Rate"), range, refresh);
  const motion = slider.player();
  return {
    element: make("div", "map-rows", vote.element, sentence),
    controls: [motion.button, slider.element, truth.element],
    motion,
    async show({ input, pixels }) {
      const label = await truth.labelFor(input);
      const updates = [{ pixels: [...pixels.values], label, rate: RATES[slider.value] }];
      const [before, after] = [
        await logitsFor(parts, input),
        await logitsFor(parts, { ...input, updates }),
      ];
      let right = 0;
      for (const sample of samples)
        right += Number(
          (await engine.predict({ sample: sample.id, updates })).label === sample.label,
        );
      const losses = distinctly([before, after].map((logits) => crossEntropy(logits, label).loss));
      vote.show(after, shares(after), layerOf(parts, "fc3").typical_peak);
      setText(
        sentence,
        _(
          "The loss goes from %(before)s to %(after)s. LeNet now reads %(right)s of %(all)s sample digits.",
          {
            before: losses[0],
            after: losses[1],
            all: samples.length,
            right,
          },
        ),
      );
    },
  };
};
