/** Requests that may take a while: a bar shows how far they are, and a button abandons them. */

import { make, setText } from "./dom.js";
import { follow, reasonFor, retryDelay, Unreachable } from "./http.js";
import { _ } from "./text.js";

/** @typedef {(url: string, input: object) => Promise<any>} Ask */
/** @typedef {(ask: Ask) => Promise<void>} Task */

/** What is done sooner shows no bar. */
const QUIET_MS = 50;
/** While the pen or a slider moves, a task waits for it to rest this long. */
export const REST_MS = 150;

export class Slow {
  #bar = make("progress", "");
  #words = make("span", "");
  #button = make("button", "button");
  element = make("div", "slow", this.#bar, this.#words, this.#button);

  /** @type {AbortController | null} */
  #running = null;
  #again = () => {};
  #timers = [0, 0];

  /** @param {string} label what the bar measures */
  constructor(label) {
    this.#bar.ariaLabel = label;
    this.#words.role = "status";
    this.#button.type = "button";
    this.#button.addEventListener("click", () => {
      if (!this.#running) return this.#again();
      this.cancel();
      this.#show("halted", _("Stopped."));
    });
    this.#show("idle");
  }

  /**
   * Takes the place of any task that is waiting or under way. It is repeated until the server answers.
   * @param {Task} task
   * @param {{requests?: number, delay?: number}} [about] how many it makes, and when it starts
   */
  run(task, { requests = 1, delay = 0 } = {}) {
    this.cancel();
    this.#again = () => this.run(task, { requests });
    this.#timers[0] = setTimeout(() => this.#start(task, requests), delay);
  }

  cancel() {
    this.#timers.forEach(clearTimeout);
    this.#running?.abort();
    this.#running = null;
    this.#show("idle");
  }

  /**
   * @param {Task} task
   * @param {number} requests
   */
  async #start(task, requests) {
    this.#running = new AbortController();
    const { signal } = this.#running;
    let done = 0;
    this.#bar.value = 0;
    this.#timers[1] = setTimeout(() => this.#show("running"), QUIET_MS);
    try {
      await task(async (url, input) => {
        const report = (/** @type {number} */ share) => {
          this.#bar.value = (done + share) / requests;
        };
        const result = await follow(url, input, report, signal);
        signal.throwIfAborted();
        done++;
        return result;
      });
      if (!signal.aborted) this.cancel();
    } catch (error) {
      if (signal.aborted) return;
      this.cancel();
      this.#show("halted", reasonFor(error));
      if (error instanceof Unreachable) this.#timers[0] = setTimeout(this.#again, retryDelay());
    }
  }

  /**
   * @param {"idle" | "running" | "halted"} state
   * @param {string} [words]
   */
  #show(state, words = "") {
    if (state === "idle" && this.element.dataset.state === state) return;
    this.element.dataset.state = state;
    this.#bar.hidden = state !== "running";
    this.#button.hidden = state === "idle";
    setText(this.#button, state === "running" ? _("Stop") : _("Run again"));
    setText(this.#words, words);
  }
}
