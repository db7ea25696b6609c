/** The choice of view, and in the menu that of details, colour scale and hidden layers. */

import { effect } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { find } from "../../../common/dom.ts";
import { bind, bindRadios } from "../../../components/bind.ts";
import { mount } from "../../../components/view.ts";
import type { Selection, State } from "../store.ts";
import type { StageParts } from "./types.ts";

export function connectToolbar(parts: StageParts) {
  const { store, wiring } = parts;
  const chooseView = (view: string) => store.update({ view: view as State["view"], tour: null });
  bindRadios("view", () => store.get("view"), chooseView);
  bind(
    find("#scale", HTMLSelectElement),
    () => store.get("scale"),
    (scale) => store.update({ scale: scale as State["scale"] }),
  );
  const details = find("#details", HTMLInputElement);
  details.addEventListener("change", () => store.update({ details: details.checked }));
  // The choice of one layer appears once there is a layer to choose.
  const oneLayer = find("label:has([name=view][value=layer])", HTMLElement);
  effect(() => {
    details.checked = store.get("details");
    oneLayer.hidden = !store.get("selection");
  });

  const attention = wiring.layers.find(({ kind, tokens }) => kind === "attention" && tokens);
  if (attention) {
    const button = find("#attention", HTMLElement);
    const selection: Selection = { ...wiring.middleOf(attention), level: "layer" };
    button.hidden = false;
    button.addEventListener("click", () =>
      store.update({ view: "layer", selection, backward: null }),
    );
  }
  connectLayerMenu(parts);
}

function connectLayerMenu({ store, wiring }: StageParts) {
  const names = wiring.layers.filter(({ kind }) => kind !== "reshape").map(({ name }) => name);
  const toggle = (name: string) => {
    const hidden = names.filter((one) => store.state.hidden.includes(one) !== (one === name));
    store.update({ hidden }, "hide");
  };
  mount(find("#layer-menu", HTMLElement), () => {
    const hidden = store.get("hidden");
    const isLast = hidden.length === names.length - 1;
    return names.map((name) => {
      const isShown = !hidden.includes(name);
      return html`
        <label translate="no"><input type="checkbox" value=${name} .checked=${live(isShown)}
          ?disabled=${isShown && isLast} @change=${() => toggle(name)}>${name}</label>`;
    });
  });
}
