/** The tabs, the open tab's examples, and the line that says what is on show. */

import { find, make } from "../../common/dom.ts";
import { _ } from "../../common/text.ts";
import type { Page } from "../../state/playground-link.ts";
import type { Example, Tab } from "./types.ts";

export class Menu {
  #examples = find("#examples", HTMLElement);
  #tab = "";
  #pressed: Element | null = null;
  #tabs;
  #radios;
  #chooseExample;

  constructor(
    tabs: Map<string, Tab<any>>,
    chooseTab: (tab: string) => void,
    chooseExample: (example: Example<any>) => void,
  ) {
    this.#tabs = tabs;
    this.#chooseExample = chooseExample;
    this.#radios = [...tabs].map(([value, { title }]) => {
      const radio = Object.assign(make("input", ""), { type: "radio", name: "tab", value });
      radio.addEventListener("change", () => chooseTab(value));
      find("#tabs", HTMLElement).append(make("label", "", radio, title));
      return radio;
    });
  }

  show({ tab, example, origin, isHidden }: Page) {
    const { examples, about, canHide } = this.#tabs.get(tab) as Tab<any>;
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

  #button(example: Example<any>) {
    const button = Object.assign(make("button", "button", example.title), { value: example.id });
    button.addEventListener("click", () => this.#chooseExample(example));
    return button;
  }
}
