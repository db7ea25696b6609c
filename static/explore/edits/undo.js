/** Puts edits and steps in the pad's history, so Undo takes back whichever action came last. */

import { find } from "../../common/dom.js";

/** @import {UndoHistory} from "../../common/undo.js" */
/** @import {Backward, Store} from "../store.js" */

/** @type {(a: unknown, b: unknown) => boolean} */
const differ = (a, b) => a !== b && JSON.stringify(a) !== JSON.stringify(b);

/**
 * @param {Store} store
 * @param {UndoHistory} history
 */
export function recordEdits(store, history) {
  let isUndoing = false;
  let isTyping = false;
  /** @type {(() => void) | null} The keys that make one number are one action. */
  let typed = null;
  const fields = find(".weight-fields", HTMLElement);
  fields.addEventListener("input", () => (isTyping = true), true);
  fields.addEventListener("change", () => {
    isTyping = false;
    typed = null;
  });
  store.subscribe(({ edits, backward }, before, gesture) => {
    const hasEdited = differ(edits, before.edits);
    // Switching Backwards on or off takes no step.
    const stepped = backward && differ(backward.steps, before.backward?.steps) && before.backward;
    if (isUndoing || !(hasEdited || stepped)) return;
    if (gesture === "type" && typed === history.last) return;
    const takeBack = () => {
      isUndoing = true;
      store.update({
        ...(hasEdited && { edits: before.edits }),
        ...(stepped && { backward: withStepsOf(stepped, store.state.backward ?? stepped) }),
      });
      isUndoing = false;
    };
    history.add(takeBack);
    typed = gesture === "type" && isTyping ? takeBack : null;
  });
}

/**
 * Before and Change need a step to show.
 * @type {(earlier: Backward, now: Backward) => Backward}
 */
const withStepsOf = ({ steps }, now) => ({
  ...now,
  steps,
  shows: steps.length || now.shows === "gradients" ? now.shows : "values",
});
