/** The user's actions on this page, in one history, so that Undo takes back whichever came last. */

import { signal } from "@preact/signals-core";

/** Takes an action back. It returns the way to do that action again, or nothing if it was refused. */
export type Reversal = () => Reversal | undefined;

const DEPTH = 200;

export class UndoHistory {
  #done = signal<Reversal[]>([]);
  #undone = signal<Reversal[]>([]);

  get last() {
    return this.#done.value.at(-1);
  }

  get canRedo() {
    return this.#undone.value.length > 0;
  }

  /** After a new action, what was undone cannot be done again. */
  add(reversal: Reversal) {
    this.#done.value = [...this.#done.peek().slice(1 - DEPTH), reversal];
    if (this.#undone.peek().length) this.#undone.value = [];
  }

  /** The last two were parts of one action. */
  join() {
    const done = this.#done.peek();
    this.#done.value = [...done.slice(0, -2), together(done.slice(-2))];
  }

  /** For an action that has come to change nothing. */
  drop(reversal: Reversal) {
    this.#done.value = this.#done.peek().filter((one) => one !== reversal);
  }

  /** For when nothing that was removed may come back. */
  clear() {
    this.#done.value = [];
    this.#undone.value = [];
  }

  /** Takes back one action, by default the last, unless that has been done already. */
  undo(reversal = this.last) {
    if (!reversal || !this.#done.peek().includes(reversal)) return;
    this.drop(reversal);
    const again = reversal();
    if (again) this.#undone.value = [...this.#undone.peek(), again];
  }

  redo() {
    const again = this.#undone.peek().at(-1);
    this.#undone.value = this.#undone.peek().slice(0, -1);
    const reversal = again?.();
    if (reversal) this.#done.value = [...this.#done.peek(), reversal];
  }
}

export const undoHistory = new UndoHistory();

/** For an action that replaces one value: it puts `value` back, and remembers what it found there. */
export function backTo<T>(value: T, get: () => T, set: (value: T) => void): Reversal {
  return () => {
    const found = get();
    set(value);
    return backTo(found, get, set);
  };
}

/** @param parts they are taken back from the last to the first */
function together(parts: Reversal[]): Reversal {
  return () => together(parts.toReversed().flatMap((part) => part() ?? []));
}
