/** Each class's score, beside the probability that it becomes. */

import { html } from "lit";
import { argmax, ranking, upTo } from "../common/arrays.ts";
import { limitOf } from "../common/colours.ts";
import { signedScale } from "../common/palette.ts";
import { _, percent, toTenths } from "../common/text.ts";
import { whenLoaded } from "./loader.ts";
import type { Figure, Setting } from "./scenes.ts";
import { styles } from "./view.ts";

const MOST_CLASSES = 10;

/**
 * @param classes of more than ten, the likeliest are shown, in order
 * @param probabilities none for a blank pad
 * @param floor the least score that fills its bar
 */
export function vote(
  classes: string[],
  scores: number[],
  probabilities: ArrayLike<number> | null,
  floor?: number,
) {
  const limit = limitOf(scores, floor);
  const shown =
    classes.length > MOST_CLASSES ? ranking(scores).slice(0, MOST_CLASSES) : upTo(classes.length);
  const rows = shown.map((i) => {
    const background = signedScale().colour(0.6 * Math.sign(scores[i]));
    return html`
      <div class=${probabilities && i === argmax(scores) ? "best" : ""}>
        <b>${classes[i]}</b>
        <span class="bar signed">
          <i ${styles({ scale: `${scores[i] / limit} 1`, background })}></i>
        </span>
        <span>${toTenths(scores[i])}</span>
        <span class="bar"><i ${styles({ scale: `${probabilities?.[i] ?? 0} 1` })}></i></span>
        <span>${probabilities && percent(probabilities[i])}</span>
      </div>`;
  });
  return html`
    <div class="vote">
      <div class="titles"><span>${_("Score")}</span><span>${_("Probability")}</span></div>
      ${rows}
    </div>`;
}

export function voteScene({ engine, graph, load, subject }: Setting): Figure {
  const [logits] = graph.layers[graph.layers.length - 1].sources;
  const reading = load(subject, ({ input }) => engine.activations(input, { layers: logits }));
  const view = whenLoaded(reading, ({ tensors, prediction }) => {
    const given = [...(tensors.get(logits)?.values ?? [])];
    // A lone score s stands for two classes, with −s/2 and s/2.
    const scores = given.length === 1 ? [-given[0] / 2, given[0] / 2] : given;
    return vote(graph.classes, scores, prediction.probabilities);
  });
  return { view };
}
