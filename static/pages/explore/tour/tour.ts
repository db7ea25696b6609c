/** The tour: one step at a time in the network's place, on whatever is on the pad. */

import { effect, signal, untracked } from "@preact/signals-core";
import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { find, isTyping } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { keepFitted } from "../../../components/fitting.ts";
import { bringIntoView } from "../../../components/input/landing.ts";
import { Loader } from "../../../components/loader.ts";
import { type Figure, valuesOf } from "../../../components/scenes.ts";
import { CROSS, follow, iconButton, mount } from "../../../components/view.ts";
import { watch } from "../../../state/store.ts";
import { displayIs } from "../../../state/switches.ts";
import type { Parts } from "../parts.ts";
import { mostActiveChannel } from "./most-active.ts";
import { PHOTO_MODEL } from "./offer.ts";
import { photoStepsOf } from "./photo-steps.ts";
import { type Step, stepsOf } from "./steps.ts";

/** A presenter's clicker sends the page keys, or the arrows. */
const KEYS: Record<string, number> = {
  ArrowRight: 1,
  PageDown: 1,
  " ": 1,
  ArrowLeft: -1,
  PageUp: -1,
};
const QUIETLY = { preventScroll: true, focusVisible: false };

export class Tour {
  #element = find("#tour", HTMLElement);
  #shown = signal<{ step: Step; scene?: Figure; loader: Loader } | null>(null);
  #parts;
  #steps;

  constructor(parts: Parts) {
    this.#parts = parts;
    const steps = (parts.graph.id === PHOTO_MODEL ? photoStepsOf : stepsOf)(parts);
    // A frame has no button to start the tour again, so there it goes round and never ends.
    this.#steps = steps.filter(({ scene }) => scene || !displayIs("embedded"));
    mount(this.#element, () => this.#view());
    keepFitted(find("#tour-figure", HTMLElement));
    addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
    watch(
      () => !!this.#shown.value,
      (isOpen) => isOpen && this.#arrive(),
    );
    watch(
      () => this.#shown.value?.step,
      (step) => step && bringIntoView(find("main", HTMLElement)),
    );
    effect(() => {
      const id = parts.store.get("tour");
      const shown = id ? untracked(() => this.#start(id)) : null;
      this.#element.hidden = !shown;
      this.#shown.value = shown;
      return () => {
        shown?.loader.stop();
        shown?.scene?.motion?.stop();
      };
    });
  }

  #view() {
    const { step, scene, loader } = this.#shown.value ?? {};
    const dots = this.#steps.map((one, i) => {
      const label = `${i + 1}. ${one.title}`;
      return html`<button title=${label} aria-label=${label}
        aria-current=${one === step ? "step" : nothing} @click=${() => this.#go(i)}></button>`;
    });
    return html`
      <header aria-live="polite">
        <h1 id="tour-title">${step?.title}</h1>
        <div class="tour-text">
          <p id="tour-words">${step?.words}</p>
          <p class="notice if-blank">${_("The pad is empty. Draw something to see this step at work.")}</p>
          ${follow(() => loader?.notice())}
        </div>
      </header>
      <div id="tour-figure" class="tour-figure" ?hidden=${!scene}
        data-picture=${_("This step of the tour")} data-heading=${step?.title ?? nothing}>
        ${keyed(
          step,
          follow(() => scene?.view?.()),
        )}
      </div>
      <footer class="unpictured">
        ${iconButton("tour-close", _("End the tour"), CROSS, () => this.#close())}
        <div id="tour-steps" class="tour-steps" role="group" aria-label=${_("Steps of the tour")}>
          ${dots}
        </div>
        ${iconButton("tour-back", _("Previous"), "M12 5l-5 5 5 5", () => this.#move(-1))}
        <button type="button" id="tour-next" class="button main" @click=${() => this.#move(1)}
          >${scene ? _("Next") : _("Done")}</button>
      </footer>`;
  }

  /** @param id another model may have no such step, and then starts from its first */
  #start(id: string) {
    const { engine, graph, subject } = this.#parts;
    const step = this.#steps.find((one) => one.id === id) ?? this.#steps[0];
    const { followed } = step;
    const loader = new Loader();
    let channel: number | undefined;
    const chosen = loader.load(
      () => subject.value,
      async ({ input, isDrawing }) => {
        // Under the pen, a change of filter would be taken for the pen's doing.
        if (followed && (channel === undefined || !isDrawing)) {
          const [values] = await valuesOf(this.#parts, input, [followed]);
          channel = mostActiveChannel(values, followed.shape[0]);
        }
        return { input, channel: channel ?? 0 };
      },
    );
    const scene = step.scene?.({ engine, graph, load: loader.load, subject: () => chosen.value });
    scene?.motion?.start();
    this.#element.dataset.step = step.id;
    return { step, scene, loader };
  }

  #arrive() {
    if (!displayIs("embedded")) find("#tour-next", HTMLElement).focus(QUIETLY);
  }

  #go(place: number) {
    this.#parts.store.update({ tour: this.#steps[place].id }, "step");
  }

  #move(by: number) {
    const place = this.#steps.findIndex(({ id }) => id === this.#shown.value?.step.id) + by;
    if (place === this.#steps.length) this.#close();
    else if (place >= 0) this.#go(place);
  }

  #close() {
    if (displayIs("embedded")) return this.#go(0);
    this.#parts.store.update({ tour: null });
    this.#parts.stage.cursor.focus(QUIETLY);
  }

  /** @returns whether the key was used */
  #press(event: KeyboardEvent): boolean {
    const { key, target, altKey, ctrlKey, metaKey, defaultPrevented } = event;
    if (!this.#shown.value || altKey || ctrlKey || metaKey || defaultPrevented || isTyping(event))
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
