/** The prediction and its probability bars. */

import { upTo } from "../../common/arrays.ts";
import { find, setText } from "../../common/dom.ts";
import { _, percent } from "../../common/text.ts";
import type { Prediction } from "../../engine/engine.ts";
import { flushLiveNumbers, setLiveNumber } from "../live-numbers.ts";

/** A screen reader hears the prediction once it has stood this long, not at every move. */
const SETTLE_MS = 700;

/** Below this probability, a class's figure waits until the pointer asks for it. */
const UNLIKELY = 0.005;

const barsOf = () =>
  [...find("#bars", HTMLElement).children].map((row) => ({
    row,
    name: find(".name", HTMLElement, row),
    fill: find("i", HTMLElement, row),
    share: find(".share", HTMLElement, row),
  }));

/** It changes at every move of the pen, so it writes straight to the elements of the page's template. */
export class Readout {
  #element = find(".readout", HTMLElement);
  #label = find("#prediction", HTMLElement);
  #confidence = find("#confidence", HTMLElement);
  #announcement = find("#announcement", HTMLElement);
  #bars = barsOf();
  #named = "";
  #timer = 0;

  /** For classes that only the page knows. */
  name(classes: string[]) {
    if (JSON.stringify(classes) === this.#named) return;
    this.#named = JSON.stringify(classes);
    const list = find("#bars", HTMLElement);
    const [first] = list.children;
    list.replaceChildren(...classes.map(() => first.cloneNode(true)));
    this.#bars = barsOf();
    for (const [i, { name }] of this.#bars.entries()) name.textContent = name.title = classes[i];
    const hasWords = classes.some(({ length }) => length > 2);
    this.#element.classList.toggle("named", hasWords);
  }

  /** With fewer bars than classes, the bars are those of the likeliest. */
  show({ label, index, probabilities, blank }: Prediction, classes: string[]) {
    const order = upTo(classes.length);
    const isRanked = this.#bars.length < classes.length;
    if (isRanked && probabilities) order.sort((a, b) => probabilities[b] - probabilities[a]);
    const confidence = probabilities && percent(Math.max(...probabilities));
    const none = blank ? _("No ink") : _("No answer");
    setLiveNumber(this.#confidence, confidence ?? none);
    this.#bars.forEach(({ row, name, fill, share }, place) => {
      const i = order[place];
      if (isRanked) {
        name.title = probabilities ? classes[i] : "";
        setText(name, name.title);
      }
      row.classList.toggle("best", i === index);
      row.classList.toggle("unlikely", (probabilities?.[i] ?? 0) < UNLIKELY);
      row.setAttribute("data-class", String(i));
      fill.style.transform = `scaleX(${(probabilities?.[i] ?? 0).toFixed(3)})`;
      setLiveNumber(share, probabilities ? percent(probabilities[i]) : "");
    });
    if (this.#label.textContent !== (label ?? "") || isRanked) flushLiveNumbers();
    setText(this.#label, label ?? "");
    // Where the answer stands among the other classes, it takes its own class's row.
    const row =
      typeof index === "number" ? order.indexOf(index) : Math.floor(this.#bars.length / 2);
    this.#element.style.setProperty("--place", String(1 + row));
    const sentence =
      label && confidence ? _("Reads %(label)s, with %(confidence)s", { label, confidence }) : none;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => setText(this.#announcement, sentence), SETTLE_MS);
  }
}
