/** Writes a page's changes to the address bar and the browser's history. */

import { displayIs } from "./switches.js";
import { pending, track } from "./tasks.js";

/** Browsers refuse to have their history rewritten at every move of the pointer. */
const PAUSE_MS = 250;

/**
 * `isLinked` says that the page showed what a link had brought, and not the user's own work.
 * @typedef {() => Promise<{link: string, data: {isLinked: boolean}}>} Entry
 */

export class UrlHistory {
  /** @type {string | undefined} the one that made the present entry */
  #gesture;
  /** @type {Entry | null} */
  #waiting = null;
  #timer = 0;
  /** Writing takes a moment, and must stay in order. */
  #writing = Promise.resolve();
  /** Counts resets; what was recorded before one is never written after it. */
  #turn = 0;

  constructor() {
    for (const type of ["pointerup", "blur"]) addEventListener(type, () => this.#flush());
  }

  /**
   * A gesture that goes on, such as a drag, rewrites its entry; any other change adds one.
   * @param {Entry} entry
   * @param {string} [gesture]
   */
  record(entry, gesture) {
    if (gesture && gesture === this.#gesture) return this.amend(entry);
    this.#gesture = gesture;
    this.#flush();
    // In a frame, Back belongs to the page around it.
    this.#write(entry, displayIs("embedded") ? "replaceState" : "pushState");
  }

  /**
   * Rewrites the present entry, and lets its gesture go on.
   * @param {Entry} entry
   */
  amend(entry) {
    this.#waiting = entry;
    pending.add(this);
    this.#timer ||= setTimeout(() => this.#flush(), PAUSE_MS);
  }

  /**
   * Rewrites the present entry at once.
   * @param {Entry} entry
   */
  replace(entry) {
    this.#write(entry, "replaceState");
  }

  /**
   * The browser has gone to another entry.
   * @returns {() => boolean} whether it is still there
   */
  reset() {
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

  /**
   * @param {Entry} entry
   * @param {"pushState" | "replaceState"} method
   */
  #write(entry, method) {
    const turn = this.#turn;
    const write = async () => {
      const { link, data } = await entry();
      const isNew =
        link !== location.href || JSON.stringify(data) !== JSON.stringify(history.state);
      if (turn === this.#turn && isNew) history[method](data, "", link);
    };
    this.#writing = track(this.#writing.then(write).catch(reportError));
  }
}
