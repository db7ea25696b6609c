/** The user's own classes: a name and some drawings for each. */

import type { Tensor } from "../../common/arrays.ts";
import { paintPicture } from "../../common/colours.ts";
import { find, make } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { drawingOf, isHeldOut } from "../../engine/training/examples.ts";
import { newId, type UserClass } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { undoHistory } from "../../state/undo.ts";
import { CLASSES, requireClasses } from "./class-rules.ts";
import type { Messages } from "./messages.ts";

export const faceOf = (levels: Uint8Array) =>
  paintPicture(make("canvas", "tile"), drawingOf(levels));

export class Classes {
  #element = find("#classes", HTMLElement);
  #list = find("ul", HTMLElement, this.#element);
  #add = find("#add-class", HTMLButtonElement);
  #shown: UserClass[] | null = null;
  #bench;
  #messages;
  #takeDrawing;

  /** @param drawing what is on the pad, as a network receives it */
  constructor(bench: Workbench, messages: Messages, drawing: () => Promise<Tensor | null>) {
    this.#bench = bench;
    this.#messages = messages;
    this.#takeDrawing = drawing;
    this.#add.addEventListener("click", () =>
      this.#change((classes) => {
        const names = classes.map(({ name }) => name);
        const free = [...names, ""]
          .map((_name, i) => _("class %(label)s", { label: i + 1 }))
          .findLast((name) => !names.includes(name));
        return [...classes, { id: newId(), name: free ?? "", drawings: [] }];
      }).then(() => [...this.#list.querySelectorAll("input")].at(-1)?.select()),
    );
  }

  show() {
    const { classes, settings } = this.#bench.work;
    this.#element.hidden = settings.data !== "own";
    if (classes === this.#shown) return;
    this.#shown = classes;
    this.#add.hidden = classes.length === CLASSES.most;
    // A row is kept, or else renaming a class would swallow the click that ended the typing.
    for (const row of [...this.#list.children].slice(classes.length)) row.remove();
    for (const [index, { id, name, drawings }] of classes.entries()) {
      const row = this.#list.children[index] ?? this.#list.appendChild(this.#row(index));
      const field = find("input", HTMLInputElement, row);
      // Another tab's change must not wipe out a name that is being typed.
      const isSame = field.dataset.id === id && field.defaultValue === name;
      if (!isSame || field !== document.activeElement) {
        Object.assign(field, { value: name, defaultValue: name }).setCustomValidity("");
        field.dataset.id = id;
      }
      find(".add", HTMLElement, row).ariaLabel = _("Add the drawing to %(name)s", { name });
      Object.assign(find(".icon-button", HTMLElement, row), {
        ariaLabel: _("Remove the class %(name)s", { name }),
        hidden: classes.length === CLASSES.least,
      });
      find(".drawings", HTMLElement, row).replaceChildren(
        ...drawings.map((levels, at) => this.#drawing(levels, index, at)),
      );
    }
  }

  #row(index: number) {
    const name = Object.assign(make("input", ""), {
      type: "text",
      autocomplete: "off",
      ariaLabel: _("Name of class %(number)s", { number: index + 1 }),
    });
    const [add, remove] = [
      make("button", "button add", _("+ Add the drawing")),
      make("button", "icon-button", "×"),
    ];
    name.addEventListener("change", async () => {
      const isTaken = await this.#change((classes) =>
        classes.with(index, { ...classes[index], name: name.value.normalize().trim() }),
      );
      name.setCustomValidity(isTaken ? "" : _("This name was not taken."));
    });
    add.addEventListener("click", async () => {
      const input = await this.#takeDrawing();
      const isAdded = await this.#change((classes) => {
        if (!input) throw new Refusal(_("The pad is empty. Draw an example there first."));
        const levels = Uint8Array.from(input.values, (value) => Math.round(255 * value));
        return classes.with(index, {
          ...classes[index],
          drawings: [...classes[index].drawings, levels],
        });
      });
      if (!isAdded) return;
      find("#clear", HTMLElement).click();
      undoHistory.join();
    });
    remove.addEventListener("click", () =>
      this.#change((classes) => classes.toSpliced(index, 1), _("The class was removed.")),
    );
    return make("li", "", name, add, make("div", "drawings"), remove);
  }

  #drawing(levels: Uint8Array, index: number, at: number): HTMLElement {
    const button = make("button", isHeldOut(at) ? "held-out" : "", faceOf(levels));
    button.title = button.ariaLabel = _("Remove drawing %(number)s", { number: at + 1 });
    button.addEventListener("click", () =>
      this.#change(
        (classes) =>
          classes.with(index, {
            ...classes[index],
            drawings: classes[index].drawings.toSpliced(at, 1),
          }),
        _("The drawing was removed."),
      ),
    );
    return button;
  }

  /** @param loss what to say, if something is removed */
  #change(change: (classes: UserClass[]) => UserClass[], loss?: string) {
    return this.#messages.attempt(
      () => this.#bench.setClasses(requireClasses(change(this.#bench.work.classes))),
      loss,
    );
  }
}
