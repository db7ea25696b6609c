/** The Present and Play buttons, which several pages have. */

import { find } from "./dom.js";
import { _ } from "./text.js";

const root = document.documentElement.classList;

export const isPresenting = () => root.contains("presenting");

/** @param {boolean} isOn */
export function setPresenting(isOn) {
  root.toggle("presenting", isOn);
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
