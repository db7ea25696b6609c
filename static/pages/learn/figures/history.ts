/** ImageNet's error and the networks' depth by year, and the diagram of the network that is chosen. */

import { find, make } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { Diagram } from "../../../components/diagram/diagram.ts";
import type { Start } from "../live-figure.ts";
import { LANDMARKS } from "./landmarks.ts";

const FIRST = "alexnet";

/** The chart and the words are the lesson's own. */
export const history: Start = ({ host, choice }) => {
  const element = find(".history", HTMLElement, host);
  for (const bar of element.querySelectorAll("[data-share]"))
    if (bar instanceof HTMLElement) bar.style.setProperty("--share", bar.dataset.share ?? "");
  const buttons = [...element.querySelectorAll("button")];
  for (const button of buttons) button.addEventListener("click", () => choice.set(button.value));
  return {
    element,
    show() {
      const id = choice.value ?? FIRST;
      for (const button of buttons) button.ariaPressed = String(button.value === id);
      for (const idea of element.querySelectorAll(".idea"))
        idea.toggleAttribute("hidden", idea.id !== `idea-${id}`);
    },
  };
};

export const landmark: Start = ({ choice }) => {
  const diagram = new Diagram();
  const options = Object.keys(LANDMARKS).map(
    (id) => new Option(find(`#idea-${id} b`, HTMLElement).textContent ?? "", id),
  );
  const menu = Object.assign(make("select", "button", ...options), { translate: false });
  menu.addEventListener("change", () => choice.set(menu.value));
  let shown = "";
  return {
    element: diagram.element,
    controls: [make("label", "", _("Network"), menu)],
    show() {
      menu.value = choice.value ?? FIRST;
      if (menu.value === shown) return;
      shown = menu.value;
      diagram.show(LANDMARKS[shown]());
      diagram.open(null);
    },
  };
};
