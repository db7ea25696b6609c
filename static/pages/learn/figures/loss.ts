/** The loss of the reader's drawing, and what one step against its gradient does. */

import { computed } from "@preact/signals-core";
import { html } from "lit";
import { ranking } from "../../../common/arrays.ts";
import { _, distinctly, threeFigures } from "../../../common/text.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
import { whenLoaded } from "../../../components/loader.ts";
import { greyPlane, mapRows, numberedMap } from "../../../components/map-row.ts";
import { layerOf, valuesOf } from "../../../components/scenes.ts";
import { vote } from "../../../components/vote.ts";
import { roundingNote } from "../../../components/working.ts";
import { crossEntropy } from "../../../engine/network/loss.ts";
import { shares } from "../../../engine/ops/softmax.ts";
import { Slider } from "../controls.ts";
import { finding, type Parts, type Start } from "../live-figure.ts";

const RATES = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1];

export async function logitsFor(parts: Parts, input: object) {
  const [values] = await valuesOf(parts, input, [layerOf(parts, "fc3")]);
  return [...values];
}

/** A slider for the true class, and the drawing as an example with that label. */
export function trueClass(parts: Parts) {
  const scored = parts.load(parts.subject, async (subject) => ({
    ...subject,
    logits: await logitsFor(parts, subject.input),
  }));
  // A right answer has almost no gradient, so until it is moved it names LeNet's second choice.
  const second = () => ranking(scored.value?.logits ?? [])[1] ?? 0;
  const slider = new Slider(_("It really is"), { max: 9, value: second });
  return { slider, example: whenLoaded(scored, (own) => ({ ...own, label: slider.value })) };
}

/** Probabilities, less their targets, are the gradients of the scores. */
export const loss: Start = (parts) => {
  const { classes } = parts.graph;
  const columns = classes.length;
  const truth = trueClass(parts);
  const view = whenLoaded(computed(truth.example), ({ logits, label }) => {
    const probabilities = shares(logits);
    const targets = logits.map((_score, i) => Number(i === label));
    const { loss, grad } = crossEntropy(logits, label);
    const gradients = { values: grad, columns, scale: gradientScale(), limit: 1 };
    const [probability] = distinctly([probabilities[label], 1]);
    return mapRows(
      html`<div class="class-names">${classes.map((name) => html`<b>${name}</b>`)}</div>`,
      numberedMap(greyPlane(probabilities, columns), { caption: _("Probability") }),
      numberedMap(greyPlane(targets, columns), { caption: _("− target") }),
      numberedMap(gradients, { caption: _("= the gradient of each score") }),
      roundingNote("numbers"),
      finding(
        _("Loss ≈ −ln %(probability)s ≈ %(loss)s", { probability, loss: threeFigures(loss) }),
      ),
    );
  });
  return { view, controls: [truth.slider] };
};

/** One step on the drawing, and what it does to LeNet's reading of other digits. */
export const descent: Start = async (parts) => {
  const { engine, graph, load } = parts;
  const all = await engine.samples();
  const samples = graph.classes.flatMap((name) => all.find(({ label }) => label === name) ?? []);
  const truth = trueClass(parts);
  const format = (i: number) => String(RATES[i]);
  const slider = new Slider(_("Rate"), { max: RATES.length - 1, value: 5, format });
  const player = slider.player();
  const question = () => {
    const example = truth.example();
    return example && { ...example, rate: RATES[slider.value] };
  };
  const stepped = load(question, async ({ input, pixels, logits, label, rate }) => {
    const updates = [{ pixels: [...pixels.values], label, rate }];
    const scores = await logitsFor(parts, { ...input, updates });
    let right = 0;
    for (const sample of samples) {
      const prediction = await engine.predict({ sample: sample.id, updates });
      if (prediction.label === sample.label) right++;
    }
    const losses = [logits, scores].map((own) => crossEntropy(own, label).loss);
    return { scores, losses, right };
  });
  const view = whenLoaded(stepped, ({ scores, losses, right }) => {
    const [before, after] = distinctly(losses);
    const words = _(
      "The loss goes from %(before)s to %(after)s. LeNet now reads %(right)s of %(all)s sample digits.",
      { before, after, right, all: samples.length },
    );
    const floor = layerOf(parts, "fc3").typical_peak;
    return mapRows(vote(graph.classes, scores, shares(scores), floor), finding(words));
  });
  return { view, controls: [player, slider, truth.slider], motion: player };
};
