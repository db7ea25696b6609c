/** Requests that may take a while: a bar shows how far they are, and a button abandons them. */

import { make, setText } from "../common/dom.ts";
import { reasonFor } from "../common/errors.ts";
import type { Progress } from "../common/tasks.ts";
import { LatestTask } from "../common/tasks.ts";
import { _ } from "../common/text.ts";

/** `next` is for each request in turn. */
export type Job = (next: () => Progress) => Promise<void>;

/** What is done sooner shows no bar. */
const QUIET_MS = 50;
/** While the pen or a slider moves, a task waits for it to rest this long. */
export const REST_MS = 150;

export class ProgressTask {
  #bar = make("progress", "");
  #words = make("span", "");
  #button = make("button", "button");
  element = make("div", "progress-task", this.#bar, this.#words, this.#button);

  #task = new LatestTask();
  #again = () => {};
  #timer = 0;

  /** @param label what the bar measures */
  constructor(label: string) {
    this.#bar.ariaLabel = label;
    this.#words.role = "status";
    this.#button.type = "button";
    this.#button.addEventListener("click", () => {
      if (this.element.dataset.state !== "running") return this.#again();
      this.cancel();
      this.#show("halted", _("Stopped."));
    });
    this.#show("idle");
  }

  /**
   * Takes the place of any job that is waiting or under way.
   * @param about how many it makes, and when it starts
   */
  run(job: Job, { requests = 1, delay = 0 }: { requests?: number; delay?: number } = {}) {
    this.cancel();
    this.#again = () => this.run(job, { requests });
    const start = async (signal: AbortSignal) => {
      let started = 0;
      this.#bar.value = 0;
      this.#timer = setTimeout(() => this.#show("running"), QUIET_MS);
      await job(() => {
        const done = started++;
        return { signal, report: (share) => (this.#bar.value = (done + share) / requests) };
      });
      if (!signal.aborted) this.#show("idle");
    };
    this.#task.run(start, (error) => this.#show("halted", reasonFor(error)), delay);
  }

  cancel() {
    this.#task.cancel();
    this.#show("idle");
  }

  #show(state: "idle" | "running" | "halted", words = "") {
    clearTimeout(this.#timer);
    if (state === "idle" && this.element.dataset.state === state) return;
    this.element.dataset.state = state;
    this.#bar.hidden = state !== "running";
    this.#button.hidden = state === "idle";
    setText(this.#button, state === "running" ? _("Stop") : _("Run again"));
    setText(this.#words, words);
  }
}
