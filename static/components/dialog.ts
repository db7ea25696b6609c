/** A modal dialog. Its title's button, its backdrop, Escape and Back close it. */

import { html } from "lit";
import { find, make } from "../common/dom.ts";
import { _ } from "../common/text.ts";
import { type Content, CROSS, iconButton, mount } from "./view.ts";

export class Dialog {
  element = make("dialog", "dialog");
  #stop = () => {};

  constructor(id: string) {
    const { element } = this;
    element.id = id;
    element.setAttribute("aria-labelledby", `${id}-title`);
    element.addEventListener("pointerdown", ({ target }) => {
      if (target === element) this.close();
    });
    addEventListener("popstate", () => this.close());
    find("main", HTMLElement).append(element);
  }

  get isOpen() {
    return this.element.open;
  }

  open(title: string, view: () => Content) {
    const { id } = this.element;
    this.#stop();
    this.#stop = mount(
      this.element,
      () => html`<div>
        <div class="title">
          <h2 id="${id}-title">${title}</h2>
          ${iconButton(`close-${id}`, _("Close"), CROSS, () => this.close())}
        </div>
        ${view()}
      </div>`,
    );
    this.element.showModal();
  }

  close() {
    this.element.close();
  }
}
