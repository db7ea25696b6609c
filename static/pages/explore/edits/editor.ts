/** In the inspector: switches the selected filter off, or takes new weights for it. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import { find, make, setText } from "../../../common/dom.ts";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { darkTheme } from "../../../common/palette.ts";
import { _, dimensions, roughly } from "../../../common/text.ts";
import {
  isSeveral,
  pastedText,
  plainNumber,
  readMatrix,
  readNumber,
} from "../../../components/input/typed.ts";
import type { ActivationCache } from "../activations.ts";
import { hasFilters, kindOf } from "../kinds/kinds.ts";
import type { Store } from "../store.ts";
import type { Wiring } from "../wiring.ts";
import { type Edit, editOf, type Limits, withEdit } from "./edits.ts";

/** A dense unit's weights are shown this many at a time, as rows and columns. */
const DENSE = [5, 5];

export class Editor {
  #element = find("#editor", HTMLElement);
  #off = find("#switch-off", HTMLButtonElement);
  #unfold = find("#type-weights", HTMLButtonElement);
  #form = find("#weight-form", HTMLElement);
  #grid = find(".weight-fields", HTMLElement);
  #part = find("#weight-part", HTMLSelectElement);
  #problem = find(".problem", HTMLElement, this.#element);
  #parts;
  #limits;
  #chosen: { layer: string; filter: number } | null = null;
  /** The chosen filter's trained weights, once they have come. */
  #trained: number[] = [];
  #shape = DENSE;
  #beforeTyping: Edit | null = null;

  constructor(
    parts: { wiring: Wiring; store: Store; activations: ActivationCache },
    limits: Limits,
  ) {
    this.#parts = parts;
    this.#limits = limits;
    const on = (id: string, press: () => void) =>
      find(id, HTMLElement).addEventListener("click", press);
    on("#switch-off", () => this.#change({ off: !this.#edit.off }));
    on("#type-weights", () => {
      this.#form.hidden = !this.#form.hidden;
      this.#unfold.ariaExpanded = String(!this.#form.hidden);
      this.#load();
    });
    on("#negate", () => this.#put(this.#shown.map((weight) => 0 - weight)));
    on("#zero", () => this.#put(this.#shown.map(() => 0)));
    on("#restore", () => this.#change({ off: false, weight: null }));
    this.#part.addEventListener("change", () => this.#build());
    this.#grid.addEventListener("input", ({ target }) => this.#type(target, false));
    this.#grid.addEventListener("change", ({ target }) => this.#type(target, true));
    this.#grid.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof HTMLInputElement)) return;
      const weight = this.#shown[[...this.#grid.children].indexOf(target)];
      if (target.validity.valid) target.value = inFull(weight);
      target.select();
      this.#beforeTyping = this.#edit;
    });
    this.#grid.addEventListener("focusout", () => this.#show());
    this.#grid.addEventListener("paste", (event) => this.#paste(event));
    darkTheme.addEventListener("change", () => this.#show());
    parts.store.subscribe((state, before, gesture) => {
      if (state.edits !== before.edits && !gesture) this.#forgetTyping();
      if (state.backward !== before.backward) this.#chosen = null; // A step changes its weights.
      const keys = ["selection", "edits", "backward"] as const;
      if (keys.some((key) => state[key] !== before[key])) this.#update();
    });
    this.#update();
  }

  get #edit() {
    const { layer, filter } = this.#chosen ?? { layer: "", filter: 0 };
    return editOf(this.#parts.store.state.edits, layer, filter);
  }

  /** Where the weights in the grid start among the filter's. */
  get #start() {
    return Math.max(0, this.#part.selectedIndex) * sizeOf(this.#shape);
  }

  get #shown() {
    return (this.#edit.weight ?? this.#trained).slice(
      this.#start,
      this.#start + sizeOf(this.#shape),
    );
  }

  #update() {
    const { wiring, store } = this.#parts;
    const { selection, backward } = store.state;
    const isFilter = selection?.level === "filter" && hasFilters(wiring.layer(selection.layer));
    const chosen =
      isFilter && backward?.shows !== "gradients"
        ? { layer: selection.layer, filter: wiring.channelOf(selection) }
        : null;
    this.#element.hidden = !chosen;
    if (JSON.stringify(chosen) !== JSON.stringify(this.#chosen)) {
      this.#chosen = chosen;
      this.#trained = [];
      this.#grid.replaceChildren();
      setText(this.#problem, "");
      this.#load();
    }
    this.#show();
  }

  async #load() {
    const chosen = this.#chosen;
    if (!chosen || this.#form.hidden || this.#trained.length) return;
    const layer = this.#parts.wiring.layer(chosen.layer);
    const { weights } = this.#parts.activations;
    try {
      await weights.load(layer, chosen.filter);
    } catch (error) {
      return setText(this.#problem, reasonFor(error));
    }
    if (chosen !== this.#chosen) return;
    const [, ...shape] = layer.weight_shape ?? [];
    const own = weights.trainedFrom(layer, chosen.filter)?.subarray(0, sizeOf(shape));
    this.#trained = Array.from(own ?? [], shortest);
    this.#shape = kindOf(layer).hasKernels ? shape.slice(1) : DENSE;
    const run = sizeOf(this.#shape);
    const options = upTo(Math.ceil(sizeOf(shape) / run)).map((index) => {
      const ends = { first: index * run, last: Math.min(sizeOf(shape), (index + 1) * run) - 1 };
      return kindOf(layer).hasKernels
        ? _("Kernel %(index)s", { index })
        : _("Weights %(first)s–%(last)s", ends);
    });
    this.#part.replaceChildren(...options.map((words) => make("option", "", words)));
    this.#part.hidden = options.length === 1;
    this.#build();
  }

  #build() {
    const [, columns] = this.#shape;
    this.#grid.style.setProperty("--columns", String(columns));
    const fields = this.#shown.map((_weight, i) =>
      Object.assign(make("input", ""), {
        type: "text",
        autocomplete: "off",
        ariaLabel: _("Row %(row)s, column %(column)s", {
          row: Math.floor(i / columns),
          column: i % columns,
        }),
      }),
    );
    this.#grid.replaceChildren(...fields);
    this.#show();
  }

  #show() {
    if (!this.#chosen) return;
    const { activations, wiring } = this.#parts;
    const { layer, off, weight } = this.#edit;
    setText(this.#off, off ? _("Switch on") : _("Switch off"));
    this.#off.classList.toggle("main", off);
    find("#restore", HTMLButtonElement).ariaDisabled = String(!off && !weight);
    const [shown, limit] = [this.#shown, activations.weights.limit(wiring.layer(layer))];
    this.#grid.querySelectorAll("input").forEach((field, i) => {
      if (!field.matches(":focus, :invalid")) field.value = written(shown[i]);
      field.style.backgroundColor = activations.signed.colour(shown[i] / limit);
      field.style.color = activations.signed.textOn(shown[i] / limit);
    });
  }

  /** A plain decimal takes effect as it is typed; other text, once it is finished. */
  async #type(field: EventTarget | null, isDone: boolean) {
    if (!(field instanceof HTMLInputElement)) return;
    // The next field may have the focus by the time that the text has been read.
    const [text, before] = [field.value, this.#beforeTyping];
    // Until it has been read, the text must not be written over.
    if (isDone) field.setCustomValidity(" ");
    try {
      const value = isDone ? await readNumber(text.trim() || "0") : plainNumber(text);
      const place = [...this.#grid.children].indexOf(field);
      if (value === null || field.value !== text || place < 0) return;
      this.#requireSmall([value]);
      field.setCustomValidity("");
      this.#write(this.#shown.with(place, value), "type");
      if (isDone) this.#beforeTyping = this.#edit;
    } catch (error) {
      field.setCustomValidity(" ");
      // The start of this text may have been a number, and taken effect.
      if (field.isConnected && before) {
        this.#beforeTyping = before;
        this.#change(before, "type");
      }
      setText(this.#problem, reasonFor(error));
    }
  }

  async #paste(event: ClipboardEvent) {
    const text = pastedText(event.clipboardData);
    if (!isSeveral(text)) return;
    event.preventDefault();
    const [first] = this.#grid.children;
    try {
      const { matrix } = await readMatrix(text);
      if (!first.isConnected) return;
      const values = matrix.flat(Infinity);
      const fits = [values.length, this.#shape[0]].includes(matrix.length);
      if (!fits || values.length !== this.#shown.length) {
        const shape = [matrix.length, ...(Array.isArray(matrix[0]) ? [matrix[0].length] : [])];
        const sizes = { given: dimensions(shape), wanted: dimensions(this.#shape) };
        throw new Refusal(_("That is %(given)s numbers; this grid takes %(wanted)s.", sizes));
      }
      this.#requireSmall(values);
      this.#put(values);
    } catch (error) {
      setText(this.#problem, reasonFor(error));
    }
  }

  #requireSmall(values: number[]) {
    const most = this.#limits.value;
    if (values.some((value) => Math.abs(value) > most))
      throw new Refusal(_("A weight must lie within ±%(most)s.", { most }));
  }

  /** @param values for the whole grid, whatever is being typed in it */
  #put(values: number[]) {
    this.#grid.querySelectorAll("input").forEach((field, i) => {
      field.setCustomValidity("");
      field.value = (field.matches(":focus") ? inFull : written)(values[i]);
    });
    this.#write(values);
  }

  #write(values: number[], gesture?: "type") {
    if (!values.length) return;
    const weight = (this.#edit.weight ?? this.#trained).toSpliced(
      this.#start,
      values.length,
      ...values,
    );
    const isNew = weight.some((value, i) => value !== this.#trained[i]);
    this.#change({ off: false, weight: isNew ? weight : null }, gesture);
  }

  #change(change: Partial<Edit>, gesture?: "type") {
    const { store } = this.#parts;
    const edits = withEdit(store.state.edits, { ...this.#edit, ...change });
    const most = this.#limits.edits;
    if (edits.length > most)
      return setText(this.#problem, _("%(most)s filters may be edited at most.", { most }));
    if (!this.#grid.querySelector(":invalid")) setText(this.#problem, "");
    store.update({ edits }, gesture);
  }

  #forgetTyping() {
    for (const field of this.#grid.querySelectorAll("input")) field.setCustomValidity("");
    setText(this.#problem, "");
    this.#beforeTyping = this.#edit;
  }
}

/** The shortest decimal that is the same float32, which keeps a link short. */
function shortest(value: number) {
  const decimals = upTo(9).map((digits) => Number(value.toPrecision(digits + 1)));
  return decimals.find((decimal) => Math.fround(decimal) === value) ?? value;
}

const inFull = (value: number) => String(value).replace("-", "−");

const written = (value: number) =>
  String(Math.abs(value)).length <= 6 ? inFull(value) : roughly(value);
