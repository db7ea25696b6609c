/** The controls of the backward pass, above the layers: the true class, a step, and Fool it. */

import { batch, effect, signal } from "@preact/signals-core";
import { html } from "lit";
import { ranking } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { find } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { signedScale } from "../../../common/palette.ts";
import { track } from "../../../common/tasks.ts";
import { _, distinctly } from "../../../common/text.ts";
import { menu, radios } from "../../../components/choices.ts";
import { pictureOf } from "../../../components/paint.ts";
import { figure, tile } from "../../../components/tile.ts";
import { follow, mount } from "../../../components/view.ts";
import type { Prediction } from "../../../engine/engine.ts";
import type { Parts } from "../parts.ts";
import type { Backward } from "../store.ts";
import { foolingInWords, hintFor, type Nudged, type Outcome } from "./hint.ts";
import { canStep, RATES } from "./link.ts";

const SIDE = 64;

export class Bar {
  #loss = signal("");
  #hint = signal("");
  #fooling = signal<(Nudged & { words: string }) | null>(null);
  /** The class that Fool it would aim at: the likeliest but one, until the user chooses. */
  #target = signal(0);
  #hasChosenTarget = false;
  #parts;
  #takeStep;

  constructor(parts: Parts, takeStep: () => Promise<void>) {
    this.#parts = parts;
    this.#takeStep = takeStep;
    effect(() => {
      const backward = parts.store.get("backward");
      find("#backwards", HTMLElement).ariaPressed = String(!!backward);
      if (backward && backward.fool !== null) this.#target.value = backward.fool;
      else this.#fooling.value = null;
    });
    mount(find("#backward", HTMLElement), () => this.#view());
  }

  show(outcome: Outcome, nudged: Nudged | null, prediction: Prediction) {
    const { store, wiring, graph } = this.#parts;
    const { backward } = store.state;
    if (!backward) return;
    const { fool } = backward;
    batch(() => {
      this.#loss.value = distinctly(outcome.losses).join(" → ");
      this.#hint.value = fool === null ? hintFor(backward, outcome, canStep(graph.id)) : "";
      if (!this.#hasChosenTarget && fool === null && prediction.probabilities)
        this.#target.value = ranking(prediction.probabilities)[1];
      if (!nudged || fool === null) return;
      const words = foolingInWords(nudged, wiring.classes[fool], prediction);
      this.#fooling.value = { ...nudged, words };
    });
  }

  /** @param count of the steps so far */
  showNudging(count: number) {
    this.#hint.value = _("Nudging: step %(count)s…", { count: count + 1 });
  }

  #view() {
    const { store, wiring, graph } = this.#parts;
    const backward = store.get("backward");
    if (!backward) return null;
    const { label, shows, steps, fool } = backward;
    const classes = (label: string, chosen: number, choose: (index: number) => void) =>
      menu(wiring.classes, chosen, choose, { label, isVerbatim: true });
    const views = radios<Backward["shows"]>({
      name: "shows",
      label: _("What the layers show"),
      options: {
        values: _("Values"),
        gradients: _("Gradients"),
        before: _("Before"),
        change: _("Change"),
      },
      chosen: shows,
      choose: (shows) => this.#change({ shows }),
      isDisabled: (shows) => !steps.length && (shows === "before" || shows === "change"),
    });
    const truth = classes(_("The true class"), label, (label) => this.#change({ label }));
    const target = classes(_("The class to nudge it towards"), this.#target.value, (index) => {
      this.#hasChosenTarget = true;
      this.#target.value = index;
      if (fool !== null) this.#change({ fool: index });
    });
    const toggleFooling = () =>
      this.#change(fool === null ? { fool: this.#target.value, shows: "values" } : { fool: null });
    return html`
      <div data-shows=${shows}>
        <label>${_("It really is")}${truth}</label>
        <span>${_("Loss")} <b class="loss">${follow(() => this.#loss.value)}</b></span>
      </div>
      ${views}
      ${canStep(graph.id) ? this.#stepping(backward) : null}
      <div>
        <button class="button" aria-pressed=${fool !== null}
          @click=${toggleFooling}>${_("Fool it")}</button>
        <label>${_("into")}${target}</label>
      </div>
      <p class="note" role="status">${follow(() => this.#hint.value)}</p>
      ${this.#nudge()}`;
  }

  #stepping({ rate, steps, shows }: Backward) {
    const rates = menu(
      RATES.map(String),
      RATES.indexOf(rate),
      (index) => this.#change({ rate: RATES[index] }),
      { label: _("Learning rate"), isVerbatim: true },
    );
    const step = () =>
      track(this.#takeStep().catch((error) => (this.#hint.value = reasonFor(error))));
    const undo = () => {
      const isLast = steps.length === 1 && shows !== "gradients";
      if (steps.length)
        this.#change({ steps: steps.slice(0, -1), shows: isLast ? "values" : shows });
    };
    return html`<div>
      <label>${_("Rate")}${rates}</label>
      <button class="button main" @click=${step}>${_("Take one step")}</button>
      <button class="button" aria-disabled=${!steps.length} @click=${undo}>${_("Undo step")}</button>
    </div>`;
  }

  #nudge() {
    if (!this.#fooling.value) return null;
    const { wiring } = this.#parts;
    const { before, after, words } = this.#fooling.value;
    const [, rows, columns] = before.shape;
    const values = after.values
      .slice(0, rows * columns)
      .map((value, i) => value - before.values[i]);
    const nudge = { values, columns, scale: signedScale(), limit: limitOf(values) };
    return html`<div class="fooling">
      ${figure(_("Input"), tile(pictureOf(before, wiring), SIDE))}
      ${figure(_("+ nudge"), tile(nudge, SIDE))}
      ${figure(_("= result"), tile(pictureOf(after, wiring), SIDE))}
      <p role="status">${words}</p>
    </div>`;
  }

  #change(change: Partial<Backward>) {
    const { store } = this.#parts;
    if (store.state.backward) store.update({ backward: { ...store.state.backward, ...change } });
  }
}
