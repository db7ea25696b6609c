/** Fields, sliders and switches. Each shows a part of a document, and changes it. */

import { batch, signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { Refusal, reasonFor } from "../common/errors.ts";
import { _ } from "../common/text.ts";
import { simplest } from "../engine/playground/nested.ts";
import { type Range, within } from "../engine/playground/rules.ts";
import { radios } from "./choices.ts";
import { styles, validity } from "./view.ts";

/** A field of the document by its name, or a way to read it and to say what changes with it. */
type Binding<Doc> =
  (keyof Doc & string) | { get: (doc: Doc) => any; set: (value: any, doc: Doc) => Partial<Doc> };

/** Whoever holds the document. */
export interface Owner<Doc> {
  /** It reads a signal, so that the controls follow it. */
  doc: () => Doc;
  /** Throws a `Refusal` if the change cannot be made. */
  update: (change: Partial<Doc>, gesture?: string) => void;
}

/** Typed text that has not taken effect. It lasts while the field's value is still `over`. */
type Draft = { text: string; over: string; mistake: string };

let count = 0;

export class Controls<Doc> {
  #drafts = signal<Record<string, Draft | undefined>>({});
  #ids: Record<string, string> = {};
  #owner;

  constructor(owner: Owner<Doc>) {
    this.#owner = owner;
  }

  /** What is wrong with the first field that cannot be read, if there is one. */
  get mistake() {
    return Object.values(this.#drafts.value).find((draft) => draft?.mistake)?.mistake ?? "";
  }

  forget() {
    this.#drafts.value = {};
  }

  /**
   * A field for a size, which also takes "3×5" and the range's words. Up and Down step it.
   * @param name tells apart fields that have the same label
   */
  field(label: string, binding: Binding<Doc>, range: Range, name = label) {
    const id = this.#idOf(name);
    const { value, set } = this.#bound(binding);
    const shown = writeSize(value);
    const draft = this.#drafts.value[id];
    if (draft && draft.over !== shown) this.#keep(id, undefined);

    const apply = (size: unknown, text = writeSize(size)) =>
      batch(() => {
        try {
          if (!within(range)(size)) throw new Refusal(advice(range));
          set(size, id);
          this.#keep(id, undefined);
        } catch (error) {
          const mistake = _("%(label)s: %(reason)s", { label, reason: reasonFor(error) });
          this.#keep(id, { text, over: shown, mistake });
        }
      });
    const step = (by: number) => {
      const moved = [value].flat().map((n) => Math.min(range.most, Math.max(range.least, n + by)));
      apply(typeof value === "string" ? range.least : simplest(moved));
    };
    const type = (event: Event) =>
      this.#keep(id, { text: fieldOf(event).value, over: shown, mistake: draft?.mistake ?? "" });
    // Typing what a field already shows is no "change", but fixes a stride that followed its window.
    const applyTyped = () => draft && apply(readSize(draft.text), draft.text);
    const press = (event: KeyboardEvent) => {
      if (event.isComposing) return;
      if (event.key === "Enter") applyTyped();
      const by = { ArrowUp: 1, ArrowDown: -1, Escape: 0 }[event.key];
      if (by === undefined) return;
      event.preventDefault();
      if (by) step(by);
      else this.#keep(id, undefined);
    };
    const input = html`<input type="text" id=${id} title=${advice(range)} size="1"
      autocomplete="off" autocapitalize="off" spellcheck="false"
      .value=${live(draft?.text ?? shown)}
      ${validity(draft?.mistake ?? "")}
      ${styles({ "--letters": shown.length })}
      @focus=${(event: Event) => fieldOf(event).select()}
      @input=${type} @change=${applyTyped} @blur=${applyTyped} @keydown=${press}>`;
    return { caption: html`<label for=${id}>${label}</label>`, input, step };
  }

  stepper(label: string, binding: Binding<Doc>, range: Range) {
    const { caption, input, step } = this.field(label, binding, range);
    const button = (sign: string, name: string, by: number) =>
      html`<button tabindex="-1" aria-label=${name} @click=${() => step(by)}>${sign}</button>`;
    return html`<div class="stepper">
      ${caption}
      ${button("−", _("%(label)s: less", { label }), -1)}
      ${input}
      ${button("+", _("%(label)s: more", { label }), 1)}
    </div>`;
  }

  /** @param range in degrees */
  slider(label: string, binding: Binding<Doc>, { least, most }: Range) {
    const { value, set } = this.#bound(binding);
    return html`<label class="toggle">${label}
      <input type="range" min=${least} max=${most} step="5" .value=${live(String(value))}
        @input=${(event: Event) => set(fieldOf(event).valueAsNumber, label)}>
      <span aria-hidden="true">${value}°</span>
    </label>`;
  }

  toggle(label: string, binding: Binding<Doc>) {
    const { value, set } = this.#bound(binding);
    return html`<label class="toggle"><input type="checkbox" role="switch" .checked=${live(!!value)}
      @change=${(event: Event) => set(fieldOf(event).checked)}>${label}</label>`;
  }

  /** @param options the words for each value */
  choice(label: string, binding: Binding<Doc>, options: Record<string, string>) {
    const { value, set } = this.#bound(binding);
    return radios({ name: this.#idOf(label), label, options, chosen: value, choose: set });
  }

  #bound(binding: Binding<Doc>) {
    const { doc, update } = this.#owner;
    const changeFor = (value: unknown) =>
      typeof binding === "string"
        ? ({ [binding]: value } as Partial<Doc>)
        : binding.set(value, doc());
    return {
      value: typeof binding === "string" ? doc()[binding] : binding.get(doc()),
      set: (value: unknown, gesture?: string) => update(changeFor(value), gesture),
    };
  }

  #idOf(name: string) {
    this.#ids[name] ??= `setting-${++count}`;
    return this.#ids[name];
  }

  #keep(id: string, draft: Draft | undefined) {
    this.#drafts.value = { ...this.#drafts.peek(), [id]: draft };
  }
}

const fieldOf = ({ target }: Event) => target as HTMLInputElement;

const writeSize = (size: unknown) => [size].flat().join("×");

function readSize(text: string) {
  const plain = text.normalize("NFKC").trim().toLowerCase();
  if (plain === "valid") return 0;
  const sizes = plain.match(/^[([]?(\d{1,9})(?: ?[ ×x*,、] ?(\d{1,9}))?[)\]]?$/);
  // "4,096" is one number to some readers, and two to others.
  if (!sizes || /,\d{3}/.test(plain)) return plain;
  return simplest(sizes.slice(1).filter(Boolean).map(Number));
}

function advice({ least, most, pairs, words = [] }: Range) {
  const bounds = { least, most: String(most) };
  return [
    pairs
      ? _("Type a whole number from %(least)s to %(most)s, or rows and columns as in 1×2.", bounds)
      : _("Type a whole number from %(least)s to %(most)s.", bounds),
    ...(words.length ? [_("It also takes: %(words)s.", { words: words.join(", ") })] : []),
  ].join(" ");
}
