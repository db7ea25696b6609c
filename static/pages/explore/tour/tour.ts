/** The tour: one step at a time in the network's place, on whatever is on the pad. */

import { find, isTyping, make, setText } from "../../../common/dom.ts";
import { darkTheme } from "../../../common/palette.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import { keepFitted } from "../../../components/fitting.ts";
import { bringIntoView } from "../../../components/input/landing.ts";
import { type Scene, valuesOf } from "../../../components/scenes.ts";
import { displayIs } from "../../../state/switches.ts";
import type { Parts } from "../parts.ts";
import { liveliest } from "./liveliest.ts";
import { type Step, stepsOf } from "./steps.ts";

/** A presenter's clicker sends the page keys, or the arrows. */
const KEYS: Record<string, number> = {
  ArrowRight: 1,
  PageDown: 1,
  " ": 1,
  ArrowLeft: -1,
  PageUp: -1,
};

export class Tour {
  #element = find("#tour", HTMLElement);
  #figure = find("#tour-figure", HTMLElement);
  #next = find("#tour-next", HTMLElement);
  #task = new LatestTask();
  #parts;
  #steps;
  #dots;
  #shown: { step: Step; scene?: Scene; channel: number | null } | null = null;
  /** What the API was sent for the values now shown. */
  #input: object | null = null;

  constructor(parts: Parts) {
    const { store } = parts;
    this.#parts = parts;
    // A frame has no button to start the tour again, so there it goes round and never ends.
    this.#steps = stepsOf(parts).filter(({ scene }) => scene || !displayIs("embedded"));
    this.#dots = this.#steps.map(({ id, title }, i) => {
      const dot = make("button", "", String(i + 1));
      dot.title = dot.ariaLabel = `${i + 1}. ${title}`;
      dot.addEventListener("click", () => store.update({ tour: id }, "step"));
      return dot;
    });
    find("#tour-steps", HTMLElement).append(...this.#dots);
    this.#next.addEventListener("click", () => this.#move(1));
    find("#tour-back", HTMLElement).addEventListener("click", () => this.#move(-1));
    find("#tour-close", HTMLElement).addEventListener("click", () => this.#close());
    addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
    darkTheme.addEventListener("change", () => this.#paint(false));
    keepFitted(this.#figure);
    store.catchUp(({ tour }, before) => tour === before.tour || this.#open(tour));
    parts.subject.subscribe((shown) => shown && this.show(shown.input, shown.isDrawing));
  }

  show(input: object, isDrawing: boolean) {
    this.#input = input;
    // Under the pen, a change of filter would be taken for the pen's doing.
    this.#paint(!isDrawing);
  }

  /** @param id another model may have no such step, and then starts from its first */
  #open(id: string | null) {
    const wasOpen = !!this.#shown;
    this.#shown?.scene?.motion?.stop();
    this.#task.cancel();
    this.#element.hidden = !id;
    this.#shown = null;
    if (!id) return this.#figure.replaceChildren();
    const step = this.#steps.find((one) => one.id === id) ?? this.#steps[0];
    const scene = step.scene?.();
    this.#shown = { step, scene, channel: null };
    this.#element.dataset.step = step.id;
    setText(find("#tour-title", HTMLElement), step.title);
    setText(find("#tour-words", HTMLElement), step.words);
    setText(this.#next, scene ? _("Next") : _("Done"));
    for (const [i, dot] of this.#dots.entries())
      dot.ariaCurrent = this.#steps[i] === step ? "step" : null;
    this.#figure.replaceChildren(...(scene ? [scene.element] : []));
    this.#figure.hidden = !scene;
    this.#figure.dataset.heading = step.title;
    this.#paint(true);
    scene?.motion?.start();
    if (wasOpen) return;
    if (!displayIs("embedded")) this.#next.focus({ preventScroll: true, focusVisible: false });
    bringIntoView(this.#element);
  }

  #paint(choosesAnew: boolean) {
    const [shown, input] = [this.#shown, this.#input];
    if (!shown || !input) return;
    if (choosesAnew) shown.channel = null;
    const { lively } = shown.step;
    const paint = async () => {
      const values =
        lively && shown.channel === null && (await valuesOf(this.#parts, input, [lively]));
      if (values) shown.channel = liveliest(values[0], lively.shape[0]);
      await shown.scene?.show(input, shown.channel ?? 0);
    };
    this.#task.run(paint, (error) => this.#parts.inputPanel.notice.aboutReading(error));
  }

  #move(by: number) {
    const place = this.#steps.findIndex(({ id }) => id === this.#shown?.step.id) + by;
    if (place === this.#steps.length) this.#close();
    else if (place >= 0) this.#parts.store.update({ tour: this.#steps[place].id }, "step");
  }

  #close() {
    if (displayIs("embedded")) return this.#parts.store.update({ tour: this.#steps[0].id }, "step");
    this.#parts.store.update({ tour: null });
    this.#parts.stage.cursor.focus({ preventScroll: true, focusVisible: false });
  }

  /** @returns whether the key was used */
  #press(event: KeyboardEvent): boolean {
    const { key, target, altKey, ctrlKey, metaKey, defaultPrevented } = event;
    if (!this.#shown || altKey || ctrlKey || metaKey || defaultPrevented || isTyping(event))
      return false;
    const own =
      key === " " ? "button, input, select, summary, #stage *" : "input, select, #stage *";
    const isShared = key === " " || key.startsWith("Arrow");
    if (isShared && target instanceof Element && target.matches(own)) return false;
    if (key === "Escape") this.#close();
    else if (key in KEYS) this.#move(KEYS[key]);
    else return false;
    return true;
  }
}
