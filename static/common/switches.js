/** The Present and Play buttons, which several pages have, and how the page is laid out. */

import { find } from "./dom.js";
import { _ } from "./text.js";

const root = document.documentElement.classList;

export const isPresenting = () => root.contains("presenting");

/** @param {"embedded" | "slide" | "across"} name as `display.js` explains it */
export const displayIs = (name) => root.contains(name);

/** @param {boolean} isOn */
export function setPresenting(isOn) {
  root.toggle("presenting", isOn);
  dispatchEvent(new Event("present"));
  find("#present", HTMLElement).ariaPressed = String(isOn);
  for (const link of document.querySelectorAll("a[data-presents]"))
    if (link instanceof HTMLAnchorElement) link.hash = isOn ? "present=1&v=1" : "";
}

/** @param {boolean} isPlaying */
export function showPlaying(isPlaying) {
  const button = find("#play", HTMLElement);
  button.classList.toggle("playing", isPlaying);
  button.title = button.ariaLabel = isPlaying ? _("Pause") : _("Play");
}
