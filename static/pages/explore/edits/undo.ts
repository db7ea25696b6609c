/** Puts edits and steps in the pad's history, so Undo takes back whichever action came last. */

import { find } from "../../../common/dom.ts";
import { backTo, type Reversal, undoHistory } from "../../../state/undo.ts";
import type { Backward, State, Store } from "../store.ts";

const differ = (a: unknown, b: unknown): boolean =>
  a !== b && JSON.stringify(a) !== JSON.stringify(b);

export function recordEdits(store: Store) {
  let isUndoing = false;
  let isTyping = false;
  /** The keys that make one number are one action. */
  let typed: Reversal | null = null;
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
    if (gesture === "type" && typed === undoHistory.last) return;
    const putBack = (then: State) => {
      // Backwards may have been switched off by then.
      const steps = stepped && (then.backward ?? backward);
      isUndoing = true;
      store.update({
        ...(hasEdited && { edits: then.edits }),
        ...(steps && { backward: withStepsOf(steps, store.state.backward ?? steps) }),
      });
      isUndoing = false;
    };
    const takeBack = backTo(before, () => store.state, putBack);
    undoHistory.add(takeBack);
    typed = gesture === "type" && isTyping ? takeBack : null;
  });
}

/** Before and Change need a step to show. */
const withStepsOf = ({ steps }: Backward, now: Backward): Backward => ({
  ...now,
  steps,
  shows: steps.length || now.shows === "gradients" ? now.shows : "values",
});
