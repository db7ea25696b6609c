/** What an action had to say: why it was refused, or what it removed, with a way to undo that. */

import { find, setText } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { track } from "../../common/tasks.ts";
import type { Work } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import type { UndoHistory } from "../../state/undo.ts";
import { undo } from "./undo.ts";

export class Messages {
  #element = find("#message", HTMLElement);
  #undo = find("#undo-work", HTMLElement);
  #offered: (() => void) | null = null;
  #bench;
  #history;

  constructor(bench: Workbench, history: UndoHistory) {
    this.#bench = bench;
    this.#history = history;
    this.#undo.addEventListener("click", () => this.#offered && history.undo(this.#offered));
    find("#dismiss", HTMLElement).addEventListener("click", () => this.say(""));
  }

  /**
   * @param words none, to hide it
   * @param takeBack what Undo does
   */
  say(words: string, takeBack: (() => void) | null = null) {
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
   * @param loss what to say, if it removes or replaces anything
   * @returns whether it was done
   */
  async attempt(action: () => unknown, loss = ""): Promise<boolean> {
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

  #takeBack(before: Work, after: Work) {
    try {
      undo(this.#bench, before, after);
      this.say("");
    } catch (error) {
      this.say(reasonFor(error));
    }
  }
}
