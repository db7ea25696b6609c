/** The Present and Play buttons, which several pages have, and how the page is laid out. */

import { effect, signal, untracked } from "@preact/signals-core";
import { find } from "../common/dom.ts";
import { _ } from "../common/text.ts";
import type { Store } from "./store.ts";

const root = document.documentElement.classList;
const classes = signal([...root]);
addEventListener("displaychange", () => {
  classes.value = [...root];
});

export const isPresenting = () => root.contains("presenting");

/**
 * A view that asks follows the answer.
 * @param name as `display.ts` explains it
 */
export const displayIs = (name: "embedded" | "bare" | "slide" | "across") =>
  classes.value.includes(name);

function setPresenting(isOn: boolean) {
  root.toggle("presenting", isOn);
  dispatchEvent(new Event("present"));
  find("#present", HTMLElement).ariaPressed = String(isOn);
  for (const link of document.querySelectorAll("a[data-presents]"))
    if (link instanceof HTMLAnchorElement) link.hash = isOn ? "present=1&v=1" : "";
}

export function showPlaying(isPlaying: boolean) {
  const button = find("#play", HTMLElement);
  button.classList.toggle("playing", isPlaying);
  button.title = button.ariaLabel = isPlaying ? _("Pause") : _("Play");
}

/** @param before is called first, at a press of the button */
export function connectPresent<State extends { presenting: boolean }>(
  store: Store<State>,
  before?: () => void,
) {
  find("#present", HTMLElement).addEventListener("click", () => {
    before?.();
    store.update({ presenting: !store.state.presenting } as Partial<State>);
  });
  effect(() => {
    const isOn = store.get("presenting");
    untracked(() => setPresenting(isOn));
  });
}
