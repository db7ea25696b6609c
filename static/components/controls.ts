/** Fields, sliders and switches. Each shows a part of a document, and changes it. */

import { make } from "../common/dom.ts";
import { Refusal, reasonFor } from "../common/errors.ts";
import { _ } from "../common/text.ts";
import { simplest } from "../engine/playground/nested.ts";
import { type Range, within } from "../engine/playground/rules.ts";

/** A field of the document by its name, or a way to read it and to say what changes with it. */
export type Binding<Doc> =
  (keyof Doc & string) | { get: (doc: Doc) => any; set: (value: any, doc: Doc) => Partial<Doc> };

/** Whoever holds the document. */
export interface Owner<Doc> {
  doc: () => Doc;
  /** Throws a `Refusal` if the change cannot be made. */
  update: (change: Partial<Doc>, gesture?: string) => void;
  /** With no text, says what is wrong with a field, if any is. */
  tell: (text: string) => void;
}

let count = 0;

export class Controls<Doc> {
  #shows: ((doc: Doc) => void)[] = [];
  #context;

  constructor(context: Owner<Doc>) {
    this.#context = context;
  }

  show(doc: Doc) {
    for (const show of this.#shows) show(doc);
  }

  /** A field for a size, which also takes "3×5" and the range's words. Up and Down step it. */
  field(label: string, binding: Binding<Doc>, range: Range) {
    const { get, set } = bound(binding);
    const input = Object.assign(make("input", ""), {
      id: `setting-${++count}`,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
      size: 1,
      title: advice(range),
    });
    const caption = Object.assign(make("label", "", label), { htmlFor: input.id });
    let isTyped = false;
    const apply = (value: unknown) => {
      isTyped = false;
      input.setCustomValidity("");
      try {
        if (!within(range)(value)) throw new Refusal(advice(range));
        this.#context.update(set(value, this.#context.doc()), input.id);
      } catch (error) {
        input.setCustomValidity(_("%(label)s: %(reason)s", { label, reason: reasonFor(error) }));
        this.#context.tell("");
      }
    };
    const step = (by: number) => {
      const now = get(this.#context.doc());
      const moved = [now].flat().map((n) => Math.min(range.most, Math.max(range.least, n + by)));
      const next = typeof now === "string" ? range.least : simplest(moved);
      input.value = writeSize(next);
      apply(next);
    };
    // Typing what a field already shows is no "change", but it fixes a stride that followed its window.
    const applyTyped = () => isTyped && apply(readSize(input.value));
    input.addEventListener("input", () => (isTyped = true));
    input.addEventListener("change", applyTyped);
    input.addEventListener("blur", applyTyped);
    input.addEventListener("focus", () => input.select());
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) applyTyped();
      const by = { ArrowUp: 1, ArrowDown: -1, Escape: 0 }[event.key];
      if (by === undefined || event.isComposing) return;
      event.preventDefault();
      if (by) return step(by);
      isTyped = false;
      input.value = writeSize(get(this.#context.doc()));
      input.setCustomValidity("");
      this.#context.tell("");
    });
    let shown = "";
    this.#shows.push((doc) => {
      const text = writeSize(get(doc));
      if (text !== shown) input.setCustomValidity("");
      if (input.validity.valid) input.value = text;
      input.style.setProperty("--letters", `${text.length}`);
      shown = text;
    });
    return { caption, input, step };
  }

  stepper(label: string, binding: Binding<Doc>, range: Range) {
    const { caption, input, step } = this.field(label, binding, range);
    const button = (sign: string, name: string, by: number): HTMLElement => {
      const made = Object.assign(make("button", "", sign), { tabIndex: -1, ariaLabel: name });
      made.addEventListener("click", () => step(by));
      return made;
    };
    const less = button("−", _("%(label)s: less", { label }), -1);
    return make(
      "div",
      "stepper",
      caption,
      less,
      input,
      button("+", _("%(label)s: more", { label }), 1),
    );
  }

  /** @param range in degrees */
  slider(label: string, binding: Binding<Doc>, { least, most }: Range) {
    const { get, set } = bound(binding);
    const input = Object.assign(make("input", ""), {
      type: "range",
      min: least,
      max: most,
      step: 5,
    });
    const reading = Object.assign(make("span", ""), { ariaHidden: "true" });
    input.addEventListener("input", () =>
      this.#context.update(set(input.valueAsNumber, this.#context.doc()), label),
    );
    this.#shows.push((doc) => {
      input.value = get(doc);
      reading.textContent = `${input.value}°`;
    });
    return make("label", "toggle", label, input, reading);
  }

  toggle(label: string, binding: Binding<Doc>) {
    const { get, set } = bound(binding);
    const input = Object.assign(make("input", ""), { type: "checkbox", role: "switch" });
    input.addEventListener("change", () =>
      this.#context.update(set(input.checked, this.#context.doc())),
    );
    this.#shows.push((doc) => (input.checked = get(doc)));
    return make("label", "toggle", input, label);
  }

  /** @param options the words for each value */
  choice(label: string, binding: Binding<Doc>, options: Record<string, string>) {
    const { get, set } = bound(binding);
    const name = `setting-${++count}`;
    const labels = Object.entries(options).map(([value, words]) => {
      const input = Object.assign(make("input", ""), { type: "radio", name, value });
      input.addEventListener("change", () => this.#context.update(set(value, this.#context.doc())));
      this.#shows.push((doc) => (input.checked = get(doc) === value));
      return make("label", "", input, words);
    });
    return Object.assign(make("div", "choices", ...labels), {
      role: "radiogroup",
      ariaLabel: label,
    });
  }
}

function bound<Doc>(binding: Binding<Doc>): Exclude<Binding<any>, string> {
  if (typeof binding !== "string") return binding;
  return { get: (doc) => doc[binding], set: (value) => ({ [binding]: value }) };
}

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
