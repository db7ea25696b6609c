/** The keys of the network and the inspector. */

import { displayIs } from "../common/switches.js";

/** @import {Inspector} from "./inspector/inspector.js" */
/** @import {Moves} from "./moves.js" */
/** @import {Stage} from "./stage/stage.js" */
/** @import {Store} from "./store.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {{store: Store, stage: Stage, moves: Moves, inspector: Inspector}} parts */
export function listenForKeys({ store, stage, moves, inspector }) {
  /**
   * @param {KeyboardEvent} event
   * @param {Element} target
   * @returns {boolean} whether the key was used
   */
  const press = ({ key, shiftKey }, target) => {
    const { selection, view, tour } = store.state;
    // A clicker's keys work wherever the focus is, if the page has nothing to scroll.
    const isClicker = key.startsWith("Page") && displayIs("across") && !tour;
    if (target.closest(isClicker ? "dialog" : "dialog, select")) return false;
    if (key === "Escape" && selection) {
      inspector.close();
      return true;
    }
    const isTyped = target.matches("[type=number], [type=text]");
    // The tour's last step shows the network, whose keys then work within it.
    if (isTyped || (tour && (key.startsWith("Page") || !target.closest("#stage")))) return false;
    const isWithin = !!target.closest(".network, #inspector");
    if (view === "3d" && (isWithin || isClicker) && stage.space?.orbit.press(key, shiftKey))
      return true;
    if (!isWithin) return false;
    if (target.closest(".toolbar, .edits, .editor, input")) return false;
    if (key in ARROWS) {
      moves.arrow(ARROWS[key][0], ARROWS[key][1], shiftKey);
      if (target.closest("layer-view")) stage.cursor.focus({ preventScroll: true });
    } else if (target.matches("button")) return false;
    else if (key === " " && selection) inspector.player.toggle();
    else if (key === "Enter" && selection) inspector.focus();
    else if (key === "Enter") moves.arrow(0, 0, false);
    else return false;
    return true;
  };
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    if (ctrlKey || metaKey || altKey || defaultPrevented || !(target instanceof Element)) return;
    if (press(event, target)) event.preventDefault();
  });
}
