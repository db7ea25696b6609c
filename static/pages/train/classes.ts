/** The user's own classes: their names, and their drawings from the pad. */

import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Tensor } from "../../common/arrays.ts";
import { find } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { painted, pictureOf } from "../../components/paint.ts";
import { drawingOf, isHeldOut } from "../../engine/training/examples.ts";
import type { UserClass } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { undoHistory } from "../../state/undo.ts";
import { ClassList } from "./class-list.ts";
import { requireClasses } from "./class-rules.ts";
import type { Messages } from "./messages.ts";

export const faceOf = (levels: Uint8Array) =>
  html`${guard([levels], () => html`<canvas class="tile" ${painted(pictureOf(drawingOf(levels)))}></canvas>`)}`;

export class Classes {
  #list;
  #takeDrawing;

  /** @param drawing what is on the pad, as a network receives it */
  constructor(bench: Workbench, messages: Messages, drawing: () => Promise<Tensor | null>) {
    this.#takeDrawing = drawing;
    this.#list = new ClassList<UserClass>(messages, {
      host: "#classes",
      adder: "add-class",
      get: () => bench.work.classes,
      set: (classes) => bench.setClasses(requireClasses(classes)),
      empty: { drawings: [] },
      examples: (one) => this.#examples(one),
    });
  }

  view() {
    return html`${this.#list.view()}
      <p class="note">${_("Draw on the pad, and add the drawing to its class. Four or more of each work best. The outlined ones are held out for testing. Press a drawing to remove it.")}</p>`;
  }

  #examples({ id, name, drawings }: UserClass) {
    const faces = drawings.map((levels, at) => {
      const words = _("Remove drawing %(number)s", { number: at + 1 });
      const remove = () =>
        this.#list.amend(
          id,
          () => ({ drawings: drawings.toSpliced(at, 1) }),
          _("The drawing was removed."),
        );
      return html`<button class=${isHeldOut(at) ? "held-out" : ""} title=${words} aria-label=${words}
        @click=${remove}>${faceOf(levels)}</button>`;
    });
    return html`
      <button class="button add" aria-label=${_("Add the drawing to %(name)s", { name })}
        @click=${() => this.#addDrawing(id)}>${_("+ Add the drawing")}</button>
      <div class="drawings">${faces}</div>`;
  }

  async #addDrawing(id: string) {
    const input = await this.#takeDrawing();
    const isAdded = await this.#list.amend(id, ({ drawings }) => {
      if (!input) throw new Refusal(_("The pad is empty. Draw an example there first."));
      const levels = Uint8Array.from(input.values, (value) => Math.round(255 * value));
      return { drawings: [...drawings, levels] };
    });
    if (!isAdded) return;
    find("#clear", HTMLElement).click();
    undoHistory.join();
  }
}
