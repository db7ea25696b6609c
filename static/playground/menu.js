/** The tabs, the open tab's examples, and the line that says what is on show. */

import { find, make } from "../common/dom.js";
import { _ } from "../common/text.js";

/** @import {Page} from "./link.js" */
/** @import {Example, Tab} from "./types.js" */

export class Menu {
  #examples = find("#examples", HTMLElement);
  #tab = "";
  /** @type {Element | null} */
  #pressed = null;
  #tabs;
  #radios;
  #chooseExample;

  /**
   * @param {Map<string, Tab<any>>} tabs
   * @param {(tab: string) => void} chooseTab
   * @param {(example: Example<any>) => void} chooseExample
   */
  constructor(tabs, chooseTab, chooseExample) {
    this.#tabs = tabs;
    this.#chooseExample = chooseExample;
    this.#radios = [...tabs].map(([value, { title }]) => {
      const radio = Object.assign(make("input", ""), { type: "radio", name: "tab", value });
      radio.addEventListener("change", () => chooseTab(value));
      find("#tabs", HTMLElement).append(make("label", "", radio, title));
      return radio;
    });
  }

  /** @param {Page} page */
  show({ tab, example, origin, isHidden }) {
    const { examples, about, canHide } = /** @type {Tab<any>} */ (this.#tabs.get(tab));
    for (const radio of this.#radios) radio.checked = radio.value === tab;
    if (tab !== this.#tab)
      this.#examples.replaceChildren(...examples.map((each) => this.#button(each)));
    this.#tab = tab;
    for (const button of this.#examples.querySelectorAll("button"))
      button.ariaPressed = String(button.value === example);
    const pressed = this.#examples.querySelector("[aria-pressed=true]");
    if (pressed instanceof HTMLElement && pressed !== this.#pressed)
      this.#examples.scrollLeft = pressed.offsetLeft - (innerWidth - pressed.offsetWidth) / 2;
    this.#pressed = pressed;
    // An example's note may give its answers away.
    const note = isHidden && canHide ? null : examples.find(({ id }) => id === example)?.note;
    const [layer, index] = origin?.split(",") ?? [];
    find("#about", HTMLElement).textContent = origin
      ? _("From the Explore page: a copy of %(layer)s, map %(index)s, with its real input.", {
          layer,
          index,
        })
      : (note ?? about);
  }

  /** @param {Example<any>} example */
  #button(example) {
    const button = Object.assign(make("button", "button", example.title), { value: example.id });
    button.addEventListener("click", () => this.#chooseExample(example));
    return button;
  }
}
