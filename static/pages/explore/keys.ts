/** The keys of the network and the inspector. */

import { ARROWS } from "../../common/dom.ts";
import { displayIs } from "../../state/switches.ts";
import type { Inspector } from "./inspector/inspector.ts";
import type { Moves } from "./moves.ts";
import type { Parts } from "./parts.ts";

type Given = Parts & { moves: Moves; inspector: Inspector };

export function listenForKeys(parts: Given) {
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    if (ctrlKey || metaKey || altKey || defaultPrevented || !(target instanceof Element)) return;
    if (press(parts, event, target)) event.preventDefault();
  });
}

/** @returns whether the key was used */
function press(parts: Given, { key, shiftKey }: KeyboardEvent, target: Element) {
  const { store, stage, moves, inspector } = parts;
  const { selection, view, tour } = store.state;
  // A clicker's keys work wherever the focus is, if the page has nothing to scroll.
  const isClicker = key.startsWith("Page") && displayIs("across") && !tour;
  if (target.closest(isClicker ? "dialog" : "dialog, select")) return false;
  if (document.querySelector(":popover-open")) return false;
  if (key === "Escape" && selection) {
    inspector.close();
    return true;
  }
  const isTyped = target.matches("[type=number], [type=text]");
  // The tour's last step shows the network, whose keys then work within it.
  if (isTyped || (tour && (key.startsWith("Page") || !target.closest("#stage")))) return false;
  const isWithin = !!target.closest(".toolbar, .network, #inspector");
  if (view === "3d" && (isWithin || isClicker) && stage.space?.orbit.press(key, shiftKey))
    return true;
  if (!isWithin || target.closest(".toolbar, .edits, .editor, input")) return false;
  if (key in ARROWS) {
    moves.arrow(ARROWS[key], shiftKey);
    if (target.closest("layer-view")) stage.cursor.focus({ preventScroll: true });
  } else if (target.matches("button")) return false;
  else if (key === " " && selection) inspector.player.toggle();
  else if (key === "Enter" && selection) inspector.focus();
  else if (key === "Enter") moves.arrow([0, 0], false);
  else return false;
  return true;
}
