/** One figure of a lesson: starts it once the pad has been read, and says if it fails. */

import type { ReadonlySignal } from "@preact/signals-core";
import { html } from "lit";
import type { Tensor } from "../../common/arrays.ts";
import { find } from "../../common/dom.ts";
import { once } from "../../common/tasks.ts";
import { keepFitted } from "../../components/fitting.ts";
import type { InputPanel } from "../../components/input/panel.ts";
import { type Load, Loader } from "../../components/loader.ts";
import type { Figure, Model } from "../../components/scenes.ts";
import { type Content, mount } from "../../components/view.ts";
import type { Prediction } from "../../engine/engine.ts";
import type { Store } from "../../state/store.ts";
import type { State } from "./fields.ts";

/** What the API takes for the pad, what the model receives, and its answer. */
type Subject = { input: object; pixels: Tensor; prediction: Prediction };
/** The model is LeNet, unless the lesson is on photos. `host` is the figure's element. */
type Lesson = Model & { inputPanel: InputPanel; store: Store<State>; host: HTMLElement };
export type Parts = Lesson & { load: Load; subject: () => Subject };

type LiveFigure = Figure & { controls?: { view: () => Content }[] };
export type Start = (parts: Parts) => LiveFigure | Promise<LiveFigure>;

export function startFigure(start: Start, lesson: Lesson, latest: ReadonlySignal<Subject | null>) {
  const box = find(".live-box", HTMLElement, lesson.host);
  const loader = new Loader();
  const subject = () => latest.value as Subject;
  const started = once(async () => {
    const figure = await start({ ...lesson, load: loader.load, subject });
    playOnce(box, figure.motion);
    return figure;
  });
  // If it fails to start, it tries again at the next change of the pad.
  const figure = loader.load(subject, started);
  mount(box, () => figure.value?.view?.());
  mount(find(".live-controls", HTMLElement, lesson.host), () =>
    figure.value?.controls?.map((control) => control.view()),
  );
  mount(lesson.host, () => loader.notice());
  keepFitted(box);
}

/** The sentence below a figure. */
export const finding = (words: string) => html`<p class="finding">${words}</p>`;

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
