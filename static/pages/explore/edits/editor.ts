/** In the inspector: switches the selected filter off, or takes new weights for it. */

import { computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { sizeOf, upTo } from "../../../common/arrays.ts";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { track } from "../../../common/tasks.ts";
import { _, dimensions, roughly } from "../../../common/text.ts";
import { menu } from "../../../components/choices.ts";
import { isSeveral, pastedText, readMatrix } from "../../../components/input/typed.ts";
import { KernelEditor } from "../../../components/kernel-editor.ts";
import { type Place, shaded } from "../../../components/number-grid.ts";
import { fetched } from "../../../state/fetched.ts";
import { watch } from "../../../state/store.ts";
import { hasFilters, kindOf } from "../kinds/kinds.ts";
import type { Parts } from "../parts.ts";
import { type Edit, stepsOf } from "../store.ts";
import type { Accuracy } from "./banner.ts";
import { areWithin, editOf, withEdit } from "./edits.ts";
import type { EditRecorder } from "./undo.ts";

/** A dense unit's weights are shown this many at a time, as rows and columns. */
const DENSE = [5, 5];

export class Editor {
  #isOpen = signal(false);
  /** Which kernel of the filter, or which run of a dense unit's weights, is in the grid. */
  #part = signal(0);
  #problem = signal("");
  /** The selected filter, if it can be edited. */
  #chosen = computed(() => {
    const { wiring, store } = this.#parts;
    const selection = store.get("selection");
    if (selection?.level !== "filter" || store.get("backward")?.shows === "gradients") return null;
    const { layer } = selection;
    const filter = wiring.channelOf(selection);
    // A step changes its weights.
    const steps = stepsOf({ backward: store.get("backward") }).length;
    return hasFilters(wiring.layer(layer)) ? { layer, filter, steps } : null;
  });
  #fields = new KernelEditor({
    get: (place) => this.#shown[this.#indexOf(place)],
    set: (place, value) => this.#write(this.#shown.with(this.#indexOf(place), value), "type"),
    remember: () => {
      const before = this.#edit;
      this.#recorder.beginNumber();
      return () => this.#change(before, "type");
    },
  });
  #parts;
  #recorder;
  #accuracy;
  #trained;

  constructor(parts: Parts, recorder: EditRecorder, accuracy: Accuracy) {
    this.#parts = parts;
    this.#recorder = recorder;
    this.#accuracy = accuracy;
    this.#trained = fetched(
      () => (this.#isOpen.value ? this.#chosen.value : null),
      ({ layer, filter }) => trainedWeights(parts, layer, filter),
    );
    watch(
      () => JSON.stringify(this.#chosen.value),
      () => this.#showPart(0),
    );
    parts.store.subscribe(({ edits }, before, gesture) => {
      if (edits !== before.edits && !gesture) this.#forgetTyping();
    });
  }

  view() {
    if (!this.#chosen.value) return null;
    const { off } = this.#edit;
    const isOpen = this.#isOpen.value;
    const { words, isBusy } = this.#accuracy;
    const problem =
      this.#problem.value || this.#fields.mistake?.mistake || this.#trained.value.problem;
    const toggle = () => this.#attempt(() => this.#change({ off: !off }));
    return html`
      <div class="buttons">
        <button type="button" id="switch-off" class="button ${off ? "main" : ""}"
          @click=${toggle}>${off ? _("Switch on") : _("Switch off")}</button>
        <button type="button" id="type-weights" class="button" aria-expanded=${isOpen}
          aria-controls="weight-form"
          @click=${() => (this.#isOpen.value = !isOpen)}>${_("Type new weights")}</button>
      </div>
      <div id="weight-form" class="weight-form" ?hidden=${!isOpen}>${this.#form()}</div>
      <p class="problem" role="alert">${problem}</p>
      <p id="accuracy-again" class="again" aria-busy=${isBusy.value}>${words.value}</p>`;
  }

  #form() {
    if (!this.#weights.length) return null;
    const { activations, wiring } = this.#parts;
    const { layer, off, weight } = this.#edit;
    const shown = this.#shown;
    const parts = this.#partNames();
    const about = { id: "weight-part", label: _("Which weights") };
    const limit = activations.weights.limit(wiring.layer(layer));
    const grid = this.#fields.view({
      values: shown,
      columns: this.#shape[1],
      paint: shaded({ scale: activations.signed, limit }),
      write: written,
      label: _("Type or paste weights"),
      className: "weight-fields",
    });
    const button = (id: string, label: string, press: () => void, isDisabled = false) =>
      html`<button type="button" id=${id} class="button" aria-disabled=${isDisabled}
        @click=${() => this.#attempt(press)}>${label}</button>`;
    const restore = () => this.#change({ off: false, weight: null });
    return html`
      ${parts.length > 1 ? menu(parts, this.#part.value, (i) => this.#showPart(i), about) : null}
      <div @paste=${(event: ClipboardEvent) => this.#attempt(() => this.#paste(event))}>${grid}</div>
      <div class="buttons">
        ${button("negate", _("Negate"), () => this.#write(shown.map((value) => 0 - value)))}
        ${button("zero", _("All 0"), () => this.#write(shown.map(() => 0)))}
        ${button("restore", _("As trained"), restore, !off && !weight)}
      </div>`;
  }

  get #edit() {
    const { layer = "", filter = 0 } = this.#chosen.value ?? {};
    return editOf(this.#parts.store.get("edits"), layer, filter);
  }

  /** All of the filter's; none until the trained ones have come. */
  get #weights() {
    const trained = this.#trained.value.value;
    return trained ? (this.#edit.weight ?? trained) : [];
  }

  /** Of the grid. */
  get #shape() {
    const layer = this.#parts.wiring.layer(this.#edit.layer);
    return (layer && kindOf(layer).hasKernels && layer.weight_shape?.slice(2)) || DENSE;
  }

  /** Where the weights in the grid start among the filter's. */
  get #start() {
    return this.#part.value * sizeOf(this.#shape);
  }

  get #shown() {
    return this.#weights.slice(this.#start, this.#start + sizeOf(this.#shape));
  }

  #indexOf([row, column]: Place) {
    return row * this.#shape[1] + column;
  }

  #partNames() {
    const count = this.#weights.length;
    const run = sizeOf(this.#shape);
    return upTo(Math.ceil(count / run)).map((index) => {
      const ends = { first: index * run, last: Math.min(count, (index + 1) * run) - 1 };
      return this.#shape === DENSE
        ? _("Weights %(first)s–%(last)s", ends)
        : _("Kernel %(index)s", { index });
    });
  }

  #showPart(index: number) {
    this.#forgetTyping();
    this.#part.value = index;
  }

  #forgetTyping() {
    this.#fields.forget();
    this.#problem.value = "";
  }

  async #attempt(action: () => unknown) {
    try {
      await action();
    } catch (error) {
      this.#problem.value = reasonFor(error);
    }
  }

  async #paste(event: ClipboardEvent) {
    const text = pastedText(event.clipboardData);
    if (!isSeveral(text)) return;
    event.preventDefault();
    const grid = () => JSON.stringify([this.#chosen.value, this.#part.value]);
    const pastedInto = grid();
    const { matrix } = await track(readMatrix(text));
    if (grid() !== pastedInto) return;
    const values = matrix.flat(Infinity);
    const fits = [values.length, this.#shape[0]].includes(matrix.length);
    if (!fits || values.length !== this.#shown.length) {
      const shape = [matrix.length, ...(Array.isArray(matrix[0]) ? [matrix[0].length] : [])];
      const sizes = { given: dimensions(shape), wanted: dimensions(this.#shape) };
      throw new Refusal(_("That is %(given)s numbers; this grid takes %(wanted)s.", sizes));
    }
    this.#write(values);
  }

  /** @param values for the whole grid */
  #write(values: number[], gesture?: "type") {
    const { limits } = this.#parts;
    if (!areWithin(values, limits))
      throw new Refusal(_("A weight must lie within ±%(most)s.", { most: limits.value }));
    const weight = this.#weights.toSpliced(this.#start, values.length, ...values);
    const isNew = weight.some((value, i) => value !== this.#trained.value.value?.[i]);
    this.#change({ off: false, weight: isNew ? weight : null }, gesture);
  }

  #change(change: Partial<Edit>, gesture?: "type") {
    const { store, limits } = this.#parts;
    const edits = withEdit(store.state.edits, { ...this.#edit, ...change });
    if (edits.length > limits.edits)
      throw new Refusal(_("%(most)s filters may be edited at most.", { most: limits.edits }));
    this.#problem.value = "";
    store.update({ edits }, gesture);
  }
}

async function trainedWeights({ wiring, activations }: Parts, name: string, filter: number) {
  const layer = wiring.layer(name);
  await activations.weights.load(layer, filter);
  const count = sizeOf(layer.weight_shape?.slice(1) ?? []);
  const own = activations.weights.trainedFrom(layer, filter)?.subarray(0, count);
  return Array.from(own ?? [], shortest);
}

/** The shortest decimal that is the same float32, which keeps a link short. */
function shortest(value: number) {
  const decimals = upTo(9).map((digits) => Number(value.toPrecision(digits + 1)));
  return decimals.find((decimal) => Math.fround(decimal) === value) ?? value;
}

const written = (value: number) =>
  String(Math.abs(value)).length <= 6 ? String(value).replace("-", "−") : roughly(value);
