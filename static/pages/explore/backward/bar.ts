/** The controls of the backward pass, above the layers: the true class, a step, and Fool it. */

import { batch, effect, signal } from "@preact/signals-core";
import { html } from "lit";
import { find } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { track } from "../../../common/tasks.ts";
import { _, distinctly, wholeShare } from "../../../common/text.ts";
import { menu, radios } from "../../../components/choices.ts";
import { foolingControls, foolingFigure, foolingInWords } from "../../../components/fooling.ts";
import { type Content, follow, mount } from "../../../components/view.ts";
import type { Aim, Nudged } from "../../../engine/engine.ts";
import type { Gesture } from "../../../state/store.ts";
import type { Parts } from "../parts.ts";
import type { Backward } from "../store.ts";
import { hintFor, type Outcome } from "./hint.ts";
import { canStep, RATES } from "./link.ts";

export class Bar {
  #loss = signal("");
  #hint = signal("");
  #nudged = signal<Nudged | null>(null);
  #isNudging = signal(false);
  #parts;
  #actions;

  constructor(parts: Parts, actions: { step: () => Promise<void>; fool: () => void }) {
    this.#parts = parts;
    this.#actions = actions;
    effect(() => {
      const backward = parts.store.get("backward");
      find("#backwards", HTMLElement).ariaPressed = String(!!backward);
      if (!backward || backward.fool === null) this.#nudged.value = null;
    });
    mount(find("#backward", HTMLElement), () => this.#view());
  }

  show(outcome: Outcome, nudged: Nudged | null) {
    const { store, graph } = this.#parts;
    const { backward } = store.state;
    if (!backward) return;
    batch(() => {
      this.#loss.value = distinctly(outcome.losses).join(" → ");
      this.#isNudging.value = !nudged;
      if (backward.fool === null) this.#hint.value = hintFor(backward, outcome, canStep(graph.id));
      else if (nudged) {
        this.#nudged.value = nudged;
        this.#hint.value = _("%(outcome)s The layers show the result.", {
          outcome: foolingInWords(nudged, graph),
        });
      } else this.#hint.value = _("The nudge comes when you lift the pen or freeze the camera.");
    });
  }

  showNudging(share: number) {
    this.#isNudging.value = true;
    this.#hint.value = _("Searching for a nudge: %(share)s", { share: wholeShare(share) });
  }

  #view() {
    const { store, wiring, graph } = this.#parts;
    const backward = store.get("backward");
    if (!backward) return null;
    const { label, shows, steps, fool, nudge } = backward;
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
    const truth = menu(wiring.classes, label, (label) => this.#change({ label }), {
      label: _("The true class"),
      isVerbatim: true,
    });
    const toggleFooling = () =>
      fool === null ? this.#actions.fool() : this.#change({ fool: null, nudge: null });
    const note = html`<p class="note" role="status">${follow(() => this.#hint.value)}</p>`;
    return html`
      <div data-shows=${shows}>
        <label>${_("It really is")}${truth}</label>
        <span>${_("Loss")} <b class="loss">${follow(() => this.#loss.value)}</b></span>
      </div>
      ${views}
      ${canStep(graph.id) ? this.#stepping(backward) : null}
      <button class="button" aria-pressed=${fool !== null}
        @click=${toggleFooling}>${_("Fool it")}</button>
      ${fool === null ? note : this.#fooling({ target: fool, size: nudge }, note)}`;
  }

  #stepping({ rate, steps, shows }: Backward) {
    const rates = menu(
      RATES.map(String),
      RATES.indexOf(rate),
      (index) => this.#change({ rate: RATES[index] }),
      { label: _("Learning rate"), isVerbatim: true },
    );
    const step = () =>
      track(this.#actions.step().catch((error) => (this.#hint.value = reasonFor(error))));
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

  #fooling(aim: Aim, note: Content) {
    const { graph } = this.#parts;
    const nudged = this.#nudged.value;
    const change = ({ target, size }: Aim) =>
      this.#change({ fool: target, nudge: size }, size === aim.size ? undefined : "nudge");
    return html`<section class="fool" aria-busy=${this.#isNudging.value}>
      ${nudged && foolingFigure(nudged, graph)}
      <div>${foolingControls(graph, aim, nudged, change)}${note}</div>
    </section>`;
  }

  #change(change: Partial<Backward>, gesture?: Gesture) {
    const { store } = this.#parts;
    if (store.state.backward)
      store.update({ backward: { ...store.state.backward, ...change } }, gesture);
  }
}
