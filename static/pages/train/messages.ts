/** What an action had to say: why it was refused, or what it removed, with a way to undo that. */

import { signal } from "@preact/signals-core";
import { reasonFor } from "../../common/errors.ts";
import { track } from "../../common/tasks.ts";
import { alertNotice } from "../../components/notice.ts";
import type { Work } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { type Reversal, undoHistory } from "../../state/undo.ts";
import { undo } from "./undo.ts";

export class Messages {
  /** `takeBack` is what its Undo does. */
  #said = signal<{ words: string; takeBack?: Reversal }>({ words: "" });
  #bench;

  constructor(bench: Workbench) {
    this.#bench = bench;
  }

  view() {
    const { words, takeBack } = this.#said.value;
    const undo = takeBack && (() => undoHistory.undo(takeBack));
    return alertNotice(words, { id: "message", undo, dismiss: () => this.say("") });
  }

  /** @param words none, to hide it */
  say(words: string, takeBack?: Reversal) {
    this.#said.value = { words, takeBack };
  }

  /** The user has gone on to something else. */
  expire() {
    if (this.#said.value.takeBack) this.say("");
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
      const takeBack = this.#reversal(before, after);
      const hasChanged = after.classes !== before.classes || after.album !== before.album;
      if (loss || hasChanged) undoHistory.add(takeBack);
      this.say(loss, loss ? takeBack : undefined);
      await track(Promise.resolve(result));
      return true;
    } catch (error) {
      this.say(reasonFor(error));
      return false;
    }
  }

  #reversal(before: Work, after: Work): Reversal {
    return () => {
      const found = this.#bench.work;
      try {
        undo(this.#bench, before, after);
        this.say("");
        return this.#reversal(found, this.#bench.work);
      } catch (error) {
        this.say(reasonFor(error));
      }
    };
  }
}
