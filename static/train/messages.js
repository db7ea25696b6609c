/** What an action had to say: why it was refused, or what it removed, with a way to undo that. */

import { find, setText } from "../common/dom.js";
import { reasonFor } from "../common/errors.js";
import { track } from "../common/tasks.js";
import { undo } from "./undo.js";

/** @import {UndoHistory} from "../common/undo.js" */
/** @import {Work} from "./work.js" */
/** @import {Workbench} from "./workbench.js" */

export class Messages {
  #element = find("#message", HTMLElement);
  #undo = find("#undo-work", HTMLElement);
  /** @type {(() => void) | null} */
  #offered = null;
  #bench;
  #history;

  /**
   * @param {Workbench} bench
   * @param {UndoHistory} history
   */
  constructor(bench, history) {
    this.#bench = bench;
    this.#history = history;
    this.#undo.addEventListener("click", () => this.#offered && history.undo(this.#offered));
    find("#dismiss", HTMLElement).addEventListener("click", () => this.say(""));
  }

  /**
   * @param {string} words none, to hide it
   * @param {(() => void) | null} [takeBack] what Undo does
   */
  say(words, takeBack = null) {
    this.#offered = takeBack;
    this.#element.hidden = !words;
    this.#undo.hidden = !takeBack;
    setText(find("span", HTMLElement, this.#element), words);
  }

  /** The user has gone on to something else. */
  expire() {
    if (this.#offered) this.say("");
  }

  /**
   * Undo can take back a loss or a change to the classes, which the action must make at once.
   * @param {() => unknown} action
   * @param {string} [loss] what to say, if it removes or replaces anything
   * @returns {Promise<boolean>} whether it was done
   */
  async attempt(action, loss = "") {
    const before = this.#bench.work;
    try {
      const result = action();
      const after = this.#bench.work;
      const takeBack = () => this.#takeBack(before, after);
      if (loss || after.classes !== before.classes) this.#history.add(takeBack);
      this.say(loss, loss ? takeBack : null);
      await track(Promise.resolve(result));
      return true;
    } catch (error) {
      this.say(reasonFor(error));
      return false;
    }
  }

  /** @type {(before: Work, after: Work) => void} */
  #takeBack(before, after) {
    try {
      undo(this.#bench, before, after);
      this.say("");
    } catch (error) {
      this.say(reasonFor(error));
    }
  }
}
