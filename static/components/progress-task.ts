/** Requests that may take a while: a bar shows how far they are, and a button abandons them. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { find, make } from "../common/dom.ts";
import { reasonFor } from "../common/errors.ts";
import { LatestTask, type Progress } from "../common/tasks.ts";
import { _ } from "../common/text.ts";
import { mount } from "./view.ts";

/** `next` is for each request in turn. */
export type Job = (next: () => Progress) => Promise<void>;

type Status = { state: "idle" | "running" | "halted"; words?: string };

const IDLE: Status = { state: "idle" };
/** What is done sooner shows no bar. */
const QUIET_MS = 50;
/** While the pen or a slider moves, a task waits for it to rest this long. */
export const REST_MS = 150;

export class ProgressTask {
  element = make("div", "progress-task");
  #status = signal<Status>(IDLE);
  #share = signal(0);
  #task = new LatestTask();
  #again = () => {};
  #timer = 0;

  /** @param label what the bar measures */
  constructor(label: string) {
    const stop = () => {
      this.cancel();
      this.#show({ state: "halted", words: _("Stopped.") });
    };
    mount(this.element, () => {
      const { state, words } = this.#status.value;
      const isRunning = state === "running";
      this.element.dataset.state = state;
      return html`
        <progress aria-label=${label} ?hidden=${!isRunning} .value=${this.#share.value}></progress>
        <span role="status">${words}</span>
        <button type="button" class="button" ?hidden=${state === "idle"}
          @click=${isRunning ? stop : this.#again}>${isRunning ? _("Stop") : _("Run again")}</button>`;
    });
  }

  /**
   * Takes the place of any job that is waiting or under way.
   * @param about how many it makes, and when it starts
   */
  run(job: Job, { requests = 1, delay = 0 }: { requests?: number; delay?: number } = {}) {
    this.cancel();
    this.#again = () => this.run(job, { requests });
    const start = async (abort: AbortSignal) => {
      let started = 0;
      this.#share.value = 0;
      this.#timer = setTimeout(() => this.#show({ state: "running" }), QUIET_MS);
      await job(() => {
        const done = started++;
        return {
          signal: abort,
          report: (share) => (this.#share.value = (done + share) / requests),
        };
      });
      if (!abort.aborted) this.#show(IDLE);
    };
    this.#task.run(
      start,
      (error) => this.#show({ state: "halted", words: reasonFor(error) }),
      delay,
    );
  }

  cancel() {
    this.#task.cancel();
    this.#show(IDLE);
  }

  #show(status: Status) {
    clearTimeout(this.#timer);
    this.#status.value = status;
  }
}

/** One in the place that a page's template keeps for it. */
export function progressIn(selector: string, label: string) {
  const task = new ProgressTask(label);
  find(selector, HTMLElement).append(task.element);
  return task;
}
