/** The user's own classes: their names, and their drawings from the pad. */

import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { repeat } from "lit/directives/repeat.js";
import type { Tensor } from "../../common/arrays.ts";
import { find } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { painted, pictureOf } from "../../components/paint.ts";
import { validity } from "../../components/view.ts";
import { drawingOf, isHeldOut } from "../../engine/training/examples.ts";
import { newId, type UserClass } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { undoHistory } from "../../state/undo.ts";
import { CLASSES, requireClasses } from "./class-rules.ts";
import type { Messages } from "./messages.ts";

export const faceOf = (levels: Uint8Array) =>
  html`${guard([levels], () => html`<canvas class="tile" ${painted(pictureOf(drawingOf(levels)))}></canvas>`)}`;

/** For a browser that cannot size a field to its text. A Chinese character is as wide as two letters. */
const lettersWide = (name: string) =>
  Math.max(8, name.replace(/[\u2e80-\uffff]/g, "xx").length + 2);

export class Classes {
  #bench;
  #messages;
  #takeDrawing;

  /** @param drawing what is on the pad, as a network receives it */
  constructor(bench: Workbench, messages: Messages, drawing: () => Promise<Tensor | null>) {
    this.#bench = bench;
    this.#messages = messages;
    this.#takeDrawing = drawing;
  }

  view() {
    const { classes } = this.#bench.work;
    const rows = () =>
      repeat(
        classes,
        ({ id }) => id,
        (one, index) => this.#row(one, index),
      );
    return html`
      <ul>${guard([classes], rows)}</ul>
      <button type="button" id="add-class" class="button" ?hidden=${classes.length === CLASSES.most}
        @click=${() => this.#addClass()}>${_("+ Class")}</button>
      <p class="note">${_("Draw on the pad, and add the drawing to its class. Four or more of each work best. The outlined ones are held out for testing. Press a drawing to remove it.")}</p>`;
  }

  #row({ id, name, drawings }: UserClass, index: number) {
    const faces = drawings.map((levels, at) => {
      const words = _("Remove drawing %(number)s", { number: at + 1 });
      const remove = () =>
        this.#amend(
          id,
          () => ({ drawings: drawings.toSpliced(at, 1) }),
          _("The drawing was removed."),
        );
      return html`<button class=${isHeldOut(at) ? "held-out" : ""} title=${words} aria-label=${words}
        @click=${remove}>${faceOf(levels)}</button>`;
    });
    const remove = () =>
      this.#change((all) => all.toSpliced(index, 1), _("The class was removed."));
    // A name that was refused goes at the next change, but another tab's drawing wipes out no typing.
    const showName = (field?: Element) => {
      if (!(field instanceof HTMLInputElement) || field === document.activeElement) return;
      field.value = name;
      field.setCustomValidity("");
    };
    return html`<li>
      <input type="text" autocomplete="off" size=${lettersWide(name)} .value=${name} ${guard([name], () => validity(""))}
        ${ref(showName)} aria-label=${_("Name of class %(number)s", { number: index + 1 })}
        @change=${({ target }: Event) => this.#rename(id, target as HTMLInputElement)}>
      <button class="button add" aria-label=${_("Add the drawing to %(name)s", { name })}
        @click=${() => this.#addDrawing(id)}>${_("+ Add the drawing")}</button>
      <div class="drawings">${faces}</div>
      <button class="icon-button" aria-label=${_("Remove the class %(name)s", { name })}
        ?hidden=${this.#bench.work.classes.length === CLASSES.least} @click=${remove}>×</button>
    </li>`;
  }

  async #addClass() {
    await this.#change((classes) => {
      const names = classes.map(({ name }) => name);
      const free = [...names, ""]
        .map((_name, i) => _("class %(label)s", { label: i + 1 }))
        .findLast((name) => !names.includes(name));
      return [...classes, { id: newId(), name: free ?? "", drawings: [] }];
    });
    find("#classes li:last-child input", HTMLInputElement).select();
  }

  async #rename(id: string, field: HTMLInputElement) {
    const name = field.value.normalize().trim();
    const isTaken = await this.#amend(id, () => ({ name }));
    field.setCustomValidity(isTaken ? "" : _("This name was not taken."));
    if (isTaken) field.value = name;
  }

  async #addDrawing(id: string) {
    const input = await this.#takeDrawing();
    const isAdded = await this.#amend(id, ({ drawings }) => {
      if (!input) throw new Refusal(_("The pad is empty. Draw an example there first."));
      const levels = Uint8Array.from(input.values, (value) => Math.round(255 * value));
      return { drawings: [...drawings, levels] };
    });
    if (!isAdded) return;
    find("#clear", HTMLElement).click();
    undoHistory.join();
  }

  #amend(id: string, change: (one: UserClass) => Partial<UserClass>, loss?: string) {
    const amended = (one: UserClass) => (one.id === id ? { ...one, ...change(one) } : one);
    return this.#change((classes) => classes.map(amended), loss);
  }

  /** @param loss what to say, if something is removed */
  #change(change: (classes: UserClass[]) => UserClass[], loss?: string) {
    return this.#messages.attempt(
      () => this.#bench.setClasses(requireClasses(change(this.#bench.work.classes))),
      loss,
    );
  }
}
