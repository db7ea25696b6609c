/** The choice of view, colour scale and hidden layers. */

import { find, make } from "../../../common/dom.ts";
import type { Folds } from "../folds.ts";
import { SCALES, type Selection, type Store, VIEWS } from "../store.ts";
import type { Wiring } from "../wiring.ts";

/** @param firstLayer the layer to show large when none is selected */
export function connectToolbar(
  { store, wiring, folds }: { store: Store; wiring: Wiring; folds: Folds },
  firstLayer: () => Selection,
) {
  const scale = find("#scale", HTMLSelectElement);
  const menu = find("#layer-menu", HTMLDetailsElement);
  const views = VIEWS.map((view) => {
    const radio = find(`[name=view][value="${view}"]`, HTMLInputElement);
    radio.addEventListener("change", () => {
      const selection = store.state.selection ?? (view === "layer" ? firstLayer() : null);
      store.update({ view, selection, tour: null });
    });
    return radio;
  });
  const listed = wiring.layers.filter(({ kind }) => kind !== "reshape");
  const boxes = listed.map(({ name }) => {
    const box = Object.assign(make("input", ""), { type: "checkbox", value: name });
    const label = make("label", "", box, name);
    label.translate = false;
    find("fieldset", HTMLElement, menu).append(label);
    return box;
  });
  menu.addEventListener("change", () => {
    store.update({ hidden: boxes.filter((box) => !box.checked).map((box) => box.value) }, "hide");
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
  const attention = wiring.layers.find(({ kind, tokens }) => kind === "attention" && tokens);
  const looking = Object.assign(find("#attention", HTMLElement), { hidden: !attention });
  looking.addEventListener("click", () => {
    const selection = attention && {
      ...wiring.middleOf(attention),
      level: "layer" as const,
    };
    store.update({ view: "layer", selection, backward: null });
  });
  scale.addEventListener("change", () => store.update({ scale: SCALES[scale.selectedIndex] }));

  const show = () => {
    const { state } = store;
    for (const radio of views) radio.checked = radio.value === state.view;
    for (const box of boxes) {
      box.checked = !state.hidden.includes(box.value);
      box.disabled = box.checked && state.hidden.length === boxes.length - 1;
    }
    menu.classList.toggle(
      "hiding",
      state.hidden.some((name) => !folds.minor.includes(name)),
    );
    scale.value = state.scale;
  };
  store.subscribe((_state, _before, gesture) => gesture === "camera" || show());
  show();
}
