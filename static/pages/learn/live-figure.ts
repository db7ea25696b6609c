/** One figure of a lesson: starts it, keeps it in step with the pad, and says if that fails. */

import type { Tensor } from "../../common/arrays.ts";
import { find, make, setText } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { darkTheme } from "../../common/palette.ts";
import { LatestTask, once } from "../../common/tasks.ts";
import { keepFitted } from "../../components/fitting.ts";
import type { InputPanel } from "../../components/input/panel.ts";
import type { Model } from "../../components/scenes.ts";
import type { Choice } from "./choice.ts";
import { FIGURES } from "./figures/figures.ts";

/** What the API takes for the pad, and what LeNet receives. */
export type Subject = { input: object; pixels: Tensor };
/**
 * The model is LeNet. `refresh` has the figure shown again, after one of its controls has changed.
 */
export type Parts = Model & {
  inputPanel: InputPanel;
  choice: Choice;
  refresh: () => void;
  host: HTMLElement;
};
export interface Figure {
  element: HTMLElement;
  controls?: HTMLElement[];
  show?: (subject: Subject) => void | Promise<void>;
  /** It plays when the reader first comes to it. */
  motion?: { start: () => void; stop: () => void };
}
export type Start = (parts: Parts) => Figure | Promise<Figure>;

export class LiveFigure {
  #task = new LatestTask();
  #notice = Object.assign(make("p", "notice"), { role: "alert", hidden: true });
  #subject: Subject | null = null;
  #load;

  constructor(host: HTMLElement, parts: Omit<Parts, "refresh" | "host">) {
    const box = find(".live-box", HTMLElement, host);
    host.append(this.#notice);
    keepFitted(box);
    this.#load = once(async () => {
      const start = FIGURES[host.dataset.figure ?? ""];
      const figure = await start({ ...parts, host, refresh: () => this.#refresh() });
      box.replaceChildren(figure.element);
      find(".live-controls", HTMLElement, host).replaceChildren(...(figure.controls ?? []));
      playOnce(box, figure.motion);
      return figure;
    });
    darkTheme.addEventListener("change", () => this.#refresh());
  }

  /** @param subject by default, the same again */
  show(subject: Subject | null = this.#subject) {
    this.#subject = subject;
    this.#refresh();
  }

  #refresh() {
    const subject = this.#subject;
    if (!subject) return;
    const show = async () => {
      await (await this.#load()).show?.(subject);
      this.#notice.hidden = true;
    };
    this.#task.run(show, (error) => {
      setText(this.#notice, reasonFor(error));
      this.#notice.hidden = false;
    });
  }
}

/** It stops if it leaves the screen. */
function playOnce(box: Element, motion: Figure["motion"]) {
  let hasPlayed = false;
  const watch = (entries: IntersectionObserverEntry[]) => {
    const seen = entries[entries.length - 1].intersectionRatio;
    if (!seen) motion?.stop();
    if (seen < 0.7 || hasPlayed) return;
    hasPlayed = true;
    motion?.start();
  };
  new IntersectionObserver(watch, { threshold: [0, 0.7] }).observe(box);
}
