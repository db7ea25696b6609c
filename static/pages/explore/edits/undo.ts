/** Puts edits and steps in the pad's history, so Undo takes back whichever action came last. */

import { isEqual } from "../../../common/equal.ts";
import type { Gesture } from "../../../state/store.ts";
import { backTo, type Reversal, undoHistory } from "../../../state/undo.ts";
import type { Backward, State, Store } from "../store.ts";

export class EditRecorder {
  #isUndoing = false;
  /** The keys that make one number are one action. */
  #typed: { takeBack: Reversal; from: State["edits"] } | null = null;
  #store;

  constructor(store: Store) {
    this.#store = store;
  }

  start() {
    this.#store.subscribe((...change) => this.#record(...change));
  }

  /** What is typed from now on is another action. */
  beginNumber() {
    this.#typed = null;
  }

  #record({ edits, backward }: State, before: State, gesture?: Gesture) {
    const store = this.#store;
    const hasEdited = !isEqual(edits, before.edits);
    // Switching Backwards on or off takes no step.
    const stepped = backward && !isEqual(backward.steps, before.backward?.steps) && before.backward;
    if (this.#isUndoing || !(hasEdited || stepped)) return;
    if (gesture === "type" && this.#typed && this.#typed.takeBack === undoHistory.last) {
      // Escape has put the number back.
      if (isEqual(edits, this.#typed.from)) undoHistory.drop(this.#typed.takeBack);
      return;
    }
    const putBack = (then: State) => {
      // Backwards may have been switched off by then.
      const steps = stepped && (then.backward ?? backward);
      this.#isUndoing = true;
      store.update({
        ...(hasEdited && { edits: then.edits }),
        ...(steps && { backward: withStepsOf(steps, store.state.backward ?? steps) }),
      });
      this.#isUndoing = false;
    };
    const takeBack = backTo(before, () => store.state, putBack);
    undoHistory.add(takeBack);
    this.#typed = gesture === "type" ? { takeBack, from: before.edits } : null;
  }
}

/** Before and Change need a step to show. */
const withStepsOf = ({ steps }: Backward, now: Backward): Backward => ({
  ...now,
  steps,
  shows: steps.length || now.shows === "gradients" ? now.shows : "values",
});
