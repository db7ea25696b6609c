/** The choice of view, colour scale and hidden layers. */

import { effect } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { find } from "../../../common/dom.ts";
import { bind, bindRadios } from "../../../components/bind.ts";
import { mount } from "../../../components/view.ts";
import type { Selection, State } from "../store.ts";
import type { StageParts } from "./types.ts";

/** @param firstLayer the layer to show large when none is selected */
export function connectToolbar(parts: StageParts, firstLayer: () => Selection) {
  const { store, wiring } = parts;
  const chooseView = (view: string) => {
    const selection = store.state.selection ?? (view === "layer" ? firstLayer() : null);
    store.update({ view: view as State["view"], selection, tour: null });
  };
  bindRadios("view", () => store.get("view"), chooseView);
  bind(
    find("#scale", HTMLSelectElement),
    () => store.get("scale"),
    (scale) => store.update({ scale: scale as State["scale"] }),
  );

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

function connectLayerMenu({ store, wiring, folds }: StageParts) {
  const menu = find("#layer-menu", HTMLDetailsElement);
  const names = wiring.layers.filter(({ kind }) => kind !== "reshape").map(({ name }) => name);
  const toggle = (name: string) => {
    const hidden = names.filter((one) => store.state.hidden.includes(one) !== (one === name));
    store.update({ hidden }, "hide");
  };
  mount(find("fieldset", HTMLElement, menu), () => {
    const hidden = store.get("hidden");
    const isLast = hidden.length === names.length - 1;
    return names.map((name) => {
      const isShown = !hidden.includes(name);
      return html`
        <label translate="no"><input type="checkbox" value=${name} .checked=${live(isShown)}
          ?disabled=${isShown && isLast} @change=${() => toggle(name)}>${name}</label>`;
    });
  });
  effect(() => {
    const isHiding = store.get("hidden").some((name) => !folds.minor.includes(name));
    menu.classList.toggle("hiding", isHiding);
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    event.stopPropagation();
    menu.open = false;
    find("summary", HTMLElement, menu).focus();
  });
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, (event) => {
      if (menu.open && !event.composedPath().includes(menu)) menu.open = false;
    });
  }
}
