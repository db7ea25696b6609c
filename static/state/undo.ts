/** The user's actions on one page, each as the function that takes it back. */

const DEPTH = 200;

export class UndoHistory {
  #actions: (() => void)[] = [];
  #changed;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get last() {
    return this.#actions.at(-1);
  }

  add(action: () => void) {
    this.#actions = [...this.#actions.slice(1 - DEPTH), action];
    this.#changed();
  }

  /** The last two were parts of one action. */
  join() {
    const [first, second] = this.#actions.splice(-2);
    this.add(() => {
      second();
      first();
    });
  }

  /** Takes back one action, by default the last, unless that has been done already. */
  undo(action = this.last) {
    if (!action || !this.#actions.includes(action)) return;
    this.#actions = this.#actions.filter((one) => one !== action);
    action();
    this.#changed();
  }
}
