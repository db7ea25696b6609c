/** A list of the user's classes, of drawings or of photos: naming, adding and removing them. */

import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { repeat } from "lit/directives/repeat.js";
import { find } from "../../common/dom.ts";
import { _ } from "../../common/text.ts";
import { type Content, validity } from "../../components/view.ts";
import { newId } from "../../engine/training/work.ts";
import { CLASSES } from "./class-rules.ts";
import type { Messages } from "./messages.ts";

type Named = { id: string; name: string };

interface Parts<One> {
  /** A selector of the element that holds it. */
  host: string;
  /** The id of the button that adds a class. */
  adder: string;
  get: () => One[];
  /** It may refuse them. */
  set: (classes: One[]) => void;
  /** The rest of a new class. */
  empty: Omit<One, keyof Named>;
  /** What a row shows after the name. */
  examples: (one: One) => Content;
}

/** For a browser that cannot size a field to its text. A Chinese character is as wide as two letters. */
const lettersWide = (name: string) =>
  Math.max(8, name.replace(/[\u2e80-\uffff]/g, "xx").length + 2);

export class ClassList<One extends Named> {
  #messages;
  #parts;

  constructor(messages: Messages, parts: Parts<One>) {
    this.#messages = messages;
    this.#parts = parts;
  }

  view() {
    const classes = this.#parts.get();
    const rows = () =>
      repeat(
        classes,
        ({ id }) => id,
        (one, index) => this.#row(one, index),
      );
    return html`
      <ul>${guard([classes], rows)}</ul>
      <button type="button" id=${this.#parts.adder} class="button" ?hidden=${classes.length === CLASSES.most}
        @click=${() => this.#addClass()}>${_("+ Class")}</button>`;
  }

  amend(id: string, change: (one: One) => Partial<One>, loss?: string) {
    const amended = (one: One) => (one.id === id ? { ...one, ...change(one) } : one);
    return this.change((classes) => classes.map(amended), loss);
  }

  /** @param loss what to say, if something is removed */
  change(change: (classes: One[]) => One[], loss?: string) {
    return this.#messages.attempt(() => this.#parts.set(change(this.#parts.get())), loss);
  }

  #row(one: One, index: number) {
    const { id, name } = one;
    const remove = () => this.change((all) => all.toSpliced(index, 1), _("The class was removed."));
    // A name that was refused goes at the next change, but another tab's drawing wipes out no typing.
    const showName = (field?: Element) => {
      if (!(field instanceof HTMLInputElement) || field === document.activeElement) return;
      field.value = name;
      field.setCustomValidity("");
    };
    return html`<li data-class=${id}>
      <input type="text" autocomplete="off" size=${lettersWide(name)} .value=${name} ${guard([name], () => validity(""))}
        ${ref(showName)} aria-label=${_("Name of class %(number)s", { number: index + 1 })}
        @change=${({ target }: Event) => this.#rename(id, target as HTMLInputElement)}>
      ${this.#parts.examples(one)}
      <button class="icon-button" aria-label=${_("Remove the class %(name)s", { name })}
        ?hidden=${this.#parts.get().length === CLASSES.least} @click=${remove}>×</button>
    </li>`;
  }

  async #addClass() {
    await this.change((classes) => {
      const names = classes.map(({ name }) => name);
      const free = [...names, ""]
        .map((_name, i) => _("class %(label)s", { label: i + 1 }))
        .findLast((name) => !names.includes(name));
      return [...classes, { ...this.#parts.empty, id: newId(), name: free ?? "" } as One];
    });
    find(`${this.#parts.host} li:last-child input`, HTMLInputElement).select();
  }

  async #rename(id: string, field: HTMLInputElement) {
    const name = field.value.normalize().trim();
    const isTaken = await this.amend(id, () => ({ name }) as Partial<One>);
    field.setCustomValidity(isTaken ? "" : _("This name was not taken."));
    if (isTaken) field.value = name;
  }
}
