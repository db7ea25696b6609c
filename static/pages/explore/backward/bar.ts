/** The controls of the backward pass, above the layers: the true class, a step, and Fool it. */

import { ranking, type Tensor } from "../../../common/arrays.ts";
import { limitOf, mixColours } from "../../../common/colours.ts";
import { find, make, setText } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { signedScale } from "../../../common/palette.ts";
import { track } from "../../../common/tasks.ts";
import { _, distinctly, percent, share } from "../../../common/text.ts";
import { figure, tile, tileOf } from "../../../components/tiles.ts";
import type { Prediction } from "../../../engine/engine.ts";
import { type fool, LEVELS } from "../../../engine/network/fooling.ts";
import type { Backward } from "../store.ts";
import { hintFor, type Outcome } from "./hint.ts";
import { canStep, RATES } from "./link.ts";
import type { Parts } from "./pass.ts";

const SIDE = 64;

const menu = (label: string, options: string[]): HTMLSelectElement =>
  Object.assign(make("select", "button", ...options.map((words) => new Option(words))), {
    ariaLabel: label,
    translate: false,
  });

export class Bar {
  #opener = find("#backwards", HTMLElement);
  #loss = make("b", "loss");
  #hint = Object.assign(make("p", "note"), { role: "status" });
  #fooling = make("div", "fooling");
  #undo = make("button", "button", _("Undo step"));
  #fool = make("button", "button", _("Fool it"));
  /** The likeliest class but one, until the user chooses a target. */
  #rival: number | null = 0;
  #parts;
  #target;

  constructor(parts: Parts, takeStep: () => Promise<void>) {
    this.#parts = parts;
    const { graph, store, wiring } = parts;
    const [label, rate] = [
      menu(_("The true class"), wiring.classes),
      menu(_("Learning rate"), RATES.map(String)),
    ];
    this.#target = menu(_("The class to nudge it towards"), wiring.classes);
    const step = make("button", "button main", _("Take one step"));
    const views = {
      values: _("Values"),
      gradients: _("Gradients"),
      before: _("Before"),
      change: _("Change"),
    };
    const radios = Object.keys(views).map((value) =>
      Object.assign(make("input", ""), { type: "radio", name: "shows", value }),
    );
    const choices = make(
      "div",
      "choices",
      ...Object.values(views).map((words, i) => make("label", "", radios[i], words)),
    );
    Object.assign(choices, { role: "radiogroup", ariaLabel: _("What the layers show") });
    const stepping = make("div", "", make("label", "", _("Rate"), rate), step, this.#undo);
    stepping.hidden = !canStep(graph.id);
    const element = make(
      "div",
      "backward",
      make(
        "div",
        "",
        make("label", "", _("It really is"), label),
        make("span", "", _("Loss"), " ", this.#loss),
      ),
      choices,
      stepping,
      make("div", "", this.#fool, make("label", "", _("into"), this.#target)),
      this.#hint,
      this.#fooling,
    );
    Object.assign(element, { id: "backward", role: "group", ariaLabel: _("The backward pass") });
    find(".toolbar", HTMLElement).after(element);

    label.addEventListener("change", () => this.#change({ label: label.selectedIndex }));
    rate.addEventListener("change", () => this.#change({ rate: RATES[rate.selectedIndex] }));
    for (const radio of radios)
      radio.addEventListener("change", () =>
        this.#change({ shows: radio.value as Backward["shows"] }),
      );
    step.addEventListener("click", () =>
      track(takeStep().catch((error) => setText(this.#hint, reasonFor(error)))),
    );
    this.#undo.addEventListener("click", () => this.#undoStep());
    this.#fool.addEventListener("click", () => {
      const isOn = store.state.backward?.fool !== null;
      this.#change(isOn ? { fool: null } : { fool: this.#target.selectedIndex, shows: "values" });
    });
    this.#target.addEventListener("change", () => {
      this.#rival = null;
      if (store.state.backward?.fool !== null) this.#change({ fool: this.#target.selectedIndex });
    });
    store.catchUp(({ backward }) => {
      [element.hidden, this.#opener.ariaPressed] = [!backward, String(!!backward)];
      if (!backward) return void delete element.dataset.shows;
      const { steps, shows, fool: target } = backward;
      [label.selectedIndex, rate.value, element.dataset.shows] = [
        backward.label,
        String(backward.rate),
        shows,
      ];
      radios.forEach((radio, i) => {
        Object.assign(radio, { checked: radio.value === shows, disabled: i > 1 && !steps.length });
      });
      [this.#undo.ariaDisabled, this.#fool.ariaPressed] = [
        String(!steps.length),
        String(target !== null),
      ];
      if (target !== null) this.#target.selectedIndex = target;
      else this.#fooling.replaceChildren();
    });
  }

  show(
    outcome: Outcome,
    nudged: Awaited<ReturnType<typeof fool>> | null,
    { probabilities, label }: Prediction,
  ) {
    const { store, wiring, graph } = this.#parts;
    const { backward } = store.state;
    if (!backward) return;
    setText(this.#loss, distinctly(outcome.losses).join(" → "));
    setText(
      this.#hint,
      backward.fool === null ? hintFor(backward, outcome, canStep(graph.id)) : "",
    );
    if (this.#rival !== null && backward.fool === null && probabilities)
      this.#target.selectedIndex = ranking(probabilities)[1];
    if (!nudged || backward.fool === null) return;
    const { before, after, levels, isFooled } = nudged;
    const facts = {
      levels,
      all: LEVELS,
      part: share(levels / LEVELS),
      label: label ?? "",
      target: wiring.classes[backward.fool],
    };
    const words = !isFooled
      ? _(
          "Nudges of up to %(levels)s of %(all)s levels did not make it read %(target)s. Try another class.",
          facts,
        )
      : levels
        ? _(
            "No pixel moved by more than %(levels)s of %(all)s levels (%(part)s), and the network now reads %(label)s, with %(sure)s. The layers show the nudged input.",
            { ...facts, sure: percent(Math.max(...(probabilities ?? [0]))) },
          )
        : _("The network reads %(target)s already. Choose another class.", facts);
    const nudge = after.values
      .map((value, i) => value - before.values[i])
      .subarray(0, before.shape[1] * before.shape[2]);
    this.#fooling.replaceChildren(
      figure(_("Input"), this.#picture(before)),
      figure(
        _("+ nudge"),
        tile(nudge, before.shape[2], { scale: signedScale(), limit: limitOf(nudge) }, SIDE),
      ),
      figure(_("= result"), this.#picture(after)),
      Object.assign(make("p", "", words), { role: "status" }),
    );
  }

  /** @param count of the steps so far */
  showNudging(count: number) {
    setText(this.#hint, _("Nudging: step %(count)s…", { count: count + 1 }));
  }

  #picture({ shape: [, rows, columns], values }: Tensor) {
    const image = new ImageData(columns, rows);
    mixColours(values, rows * columns, this.#parts.wiring, image);
    return tileOf(image, SIDE);
  }

  #undoStep() {
    const { steps = [], shows } = this.#parts.store.state.backward ?? {};
    const isLast = steps.length === 1 && shows !== "gradients";
    if (steps.length)
      this.#change({ steps: steps.slice(0, -1), ...(isLast && { shows: "values" }) });
  }

  #change(change: Partial<Backward>) {
    const { store } = this.#parts;
    if (store.state.backward) store.update({ backward: { ...store.state.backward, ...change } });
  }
}
