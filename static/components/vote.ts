/** Each class's score, beside the probability that it becomes. */

import { argmax, topPlaces, upTo } from "../common/arrays.ts";
import { limitOf } from "../common/colours.ts";
import { make, setText } from "../common/dom.ts";
import { signedScale } from "../common/palette.ts";
import { _, percent, toTenths } from "../common/text.ts";
import type { Model, Scene } from "./scenes.ts";

const MOST_CLASSES = 10;

export class Vote {
  element;
  #classes;
  #rows;

  /** @param classes of more than ten, the likeliest are shown */
  constructor(classes: string[]) {
    this.#classes = classes;
    this.#rows = upTo(Math.min(MOST_CLASSES, classes.length)).map(() => {
      const [name, score, share] = [make("b", ""), make("span", ""), make("span", "")];
      const bars = [make("i", ""), make("i", "")];
      const element = make(
        "div",
        "",
        name,
        make("span", "bar signed", bars[0]),
        score,
        make("span", "bar", bars[1]),
        share,
      );
      return { element, name, score, share, bars };
    });
    const titles = make(
      "div",
      "titles",
      make("span", "", _("Score")),
      make("span", "", _("Probability")),
    );
    this.element = make("div", "vote", titles, ...this.#rows.map(({ element }) => element));
  }

  /**
   * @param probabilities none for a blank pad
   * @param floor the least score that fills its bar
   */
  show(scores: number[], probabilities: number[] | null, floor?: number) {
    const shown = topPlaces(scores, this.#rows.length);
    const best = argmax(scores);
    const limit = limitOf(scores, floor);
    for (const [place, i] of shown.entries()) {
      const { element, name, score, share, bars } = this.#rows[place];
      element.classList.toggle("best", !!probabilities && i === best);
      setText(name, this.#classes[i]);
      setText(score, toTenths(scores[i]));
      setText(share, probabilities ? percent(probabilities[i]) : "");
      bars[0].style.scale = `${scores[i] / limit} 1`;
      bars[0].style.background = signedScale().colour(0.6 * Math.sign(scores[i]));
      bars[1].style.scale = `${probabilities?.[i] ?? 0} 1`;
    }
  }
}

export function voteScene({ engine, graph }: Model): Scene {
  const vote = new Vote(graph.classes);
  const [logits] = graph.layers[graph.layers.length - 1].sources;
  return {
    element: vote.element,
    async show(input) {
      const { tensors, prediction } = await engine.activations(input, { layers: logits });
      const scores = [...(tensors.get(logits)?.values ?? [])];
      // A lone score s stands for two classes, with −s/2 and s/2.
      vote.show(
        scores.length === 1 ? [-scores[0] / 2, scores[0] / 2] : scores,
        prediction.probabilities,
      );
    },
  };
}
