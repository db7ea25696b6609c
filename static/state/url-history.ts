/** Writes a page's changes to the address bar and the browser's history. */

import { isEqual } from "../common/equal.ts";
import { history, location } from "../common/host.ts";
import { pending, track } from "../common/tasks.ts";
import { displayIs } from "./switches.ts";

/** Browsers refuse to have their history rewritten at every move of the pointer. */
const PAUSE_MS = 250;

/** `isLinked` says that the page showed what a link had brought, and not the user's own work. */
export type Entry = () => Promise<{ link: string; data: { isLinked: boolean } }>;

export class UrlHistory {
  /** The one that made the present entry. */
  #gesture: string | undefined;
  #waiting: Entry | null = null;
  #timer = 0;
  /** Writing takes a moment, and must stay in order. */
  #writing = Promise.resolve();
  /** Counts resets; what was recorded before one is never written after it. */
  #turn = 0;

  constructor() {
    for (const type of ["pointerup", "blur"]) addEventListener(type, () => this.#flush());
  }

  /** A gesture that goes on, such as a drag, rewrites its entry; any other change adds one. */
  record(entry: Entry, gesture?: string) {
    if (gesture && gesture === this.#gesture) return this.amend(entry);
    this.#gesture = gesture;
    this.#flush();
    // In a frame, Back belongs to the page around it.
    this.#write(entry, displayIs("embedded") ? "replaceState" : "pushState");
  }

  /** Rewrites the present entry, and lets its gesture go on. */
  amend(entry: Entry) {
    this.#waiting = entry;
    pending.add(this);
    this.#timer ||= setTimeout(() => this.#flush(), PAUSE_MS);
  }

  /** Rewrites the present entry at once. */
  replace(entry: Entry) {
    this.#write(entry, "replaceState");
  }

  /**
   * The browser has gone to another entry.
   * @returns whether it is still there
   */
  reset(): () => boolean {
    const turn = ++this.#turn;
    this.#waiting = null;
    this.#gesture = undefined;
    return () => turn === this.#turn;
  }

  #flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    pending.delete(this);
    if (this.#waiting) this.#write(this.#waiting, "replaceState");
    this.#waiting = null;
  }

  #write(entry: Entry, method: "pushState" | "replaceState") {
    const turn = this.#turn;
    const write = async () => {
      const { link, data } = await entry();
      const isNew = link !== location.href || !isEqual(data, history.state);
      if (turn === this.#turn && isNew) history[method](data, "", link);
    };
    this.#writing = track(this.#writing.then(write).catch(reportError));
  }
}
