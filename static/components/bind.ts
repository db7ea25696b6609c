/** Keeps a control of a page's template in step with the state. */

import { effect } from "@preact/signals-core";

type Control = HTMLSelectElement | HTMLInputElement;

/** @param set is called as the user changes it */
export function bind(
  control: Control,
  get: () => string | number | null,
  set: (text: string) => void,
) {
  effect(() => {
    control.value = String(get() ?? "");
  });
  control.addEventListener(control.type === "range" ? "input" : "change", () => set(control.value));
}

/** The same for the radio buttons of that name. */
export function bindRadios(name: string, get: () => string, set: (text: string) => void) {
  for (const radio of document.querySelectorAll<HTMLInputElement>(`input[name=${name}]`)) {
    effect(() => {
      radio.checked = radio.value === get();
    });
    radio.addEventListener("change", () => set(radio.value));
  }
}
