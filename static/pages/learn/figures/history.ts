/** ImageNet's error and the networks' depth by year, and the diagram of the network that is chosen. */

import { effect } from "@preact/signals-core";
import { html } from "lit";
import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { menu } from "../../../components/choices.ts";
import { Diagram } from "../../../components/diagram/diagram.ts";
import type { Parts, Start } from "../live-figure.ts";
import { LANDMARKS } from "./landmarks.ts";

const networkIn = (store: Parts["store"]) => store.get("network") ?? "alexnet";

/** The chart and the words are the lesson's own. */
export const history: Start = ({ host, store }) => {
  for (const bar of host.querySelectorAll<HTMLElement>("[data-share]"))
    bar.style.setProperty("--share", bar.dataset.share ?? "");
  for (const button of host.querySelectorAll<HTMLButtonElement>("[data-chooses]")) {
    const network = button.value;
    button.addEventListener("click", () => store.update({ network }));
    effect(() => {
      const isChosen = network === networkIn(store);
      button.ariaPressed = String(isChosen);
      find(`#idea-${network}`, HTMLElement).hidden = !isChosen;
    });
  }
  return {};
};

export const landmark: Start = ({ store }) => {
  const diagram = new Diagram();
  effect(() => {
    diagram.show(LANDMARKS[networkIn(store)]());
    diagram.open(null);
  });
  const ids = Object.keys(LANDMARKS);
  const names = ids.map((id) => find(`#idea-${id} b`, HTMLElement).textContent);
  const choose = (index: number) => store.update({ network: ids[index] });
  const view = () => html`
    <label>
      ${_("Network")}${menu(names, ids.indexOf(networkIn(store)), choose, { isVerbatim: true })}
    </label>`;
  return { view: () => diagram.element, controls: [{ view }] };
};
