/** Puts edits and steps in the pad's history, so Undo takes back whichever action came last. */

import { find } from "../../../common/dom.ts";
import type { UndoHistory } from "../../../state/undo.ts";
import type { Backward, Store } from "../store.ts";

const differ = (a: unknown, b: unknown): boolean =>
  a !== b && JSON.stringify(a) !== JSON.stringify(b);

export function recordEdits(store: Store, history: UndoHistory) {
  let isUndoing = false;
  let isTyping = false;
  /** The keys that make one number are one action. */
  let typed: (() => void) | null = null;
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

/** Before and Change need a step to show. */
const withStepsOf = ({ steps }: Backward, now: Backward): Backward => ({
  ...now,
  steps,
  shows: steps.length || now.shows === "gradients" ? now.shows : "values",
});
