/** How a figure waits for the engine, and says if that fails. */

import { effect, type ReadonlySignal, signal, untracked } from "@preact/signals-core";
import { reasonFor } from "../common/errors.ts";
import { LatestTask } from "../common/tasks.ts";
import { alertNotice } from "./notice.ts";

/**
 * Asks again whenever a signal that `question` reads has changed. It waits while there is no
 * question. The last answer stays until the next has come, and through a failure.
 */
export type Load = <Question, Answer>(
  question: () => Question | null | undefined,
  ask: (question: Question) => Promise<Answer>,
) => ReadonlySignal<Answer | undefined>;

/** What follows from an answer, such as its view. Until the first has come, there is nothing. */
export const whenLoaded =
  <Answer, Shown>(answer: ReadonlySignal<Answer | undefined>, show: (answer: Answer) => Shown) =>
  () =>
    answer.value === undefined ? undefined : show(answer.value);

export class Loader {
  #failures = signal<{ task: LatestTask; reason: string }[]>([]);
  #stops: (() => void)[] = [];

  load: Load = (question, ask) => {
    const answer = signal<Awaited<ReturnType<typeof ask>>>();
    const task = new LatestTask();
    const stop = effect(() => {
      const asked = question();
      if (asked === null || asked === undefined) return;
      const job = async (abort: AbortSignal) => {
        const reply = await ask(asked);
        if (abort.aborted) return;
        answer.value = reply;
        this.#report(task, "");
      };
      untracked(() => task.run(job, (error) => this.#report(task, reasonFor(error))));
    });
    this.#stops.push(stop, () => task.cancel());
    return answer;
  };

  notice() {
    return alertNotice(this.#failures.value[0]?.reason ?? "");
  }

  stop() {
    for (const stop of this.#stops) stop();
  }

  /** @param reason none, if it has succeeded */
  #report(task: LatestTask, reason: string) {
    const others = this.#failures.peek().filter((one) => one.task !== task);
    if (!reason && others.length === this.#failures.peek().length) return;
    this.#failures.value = reason ? [...others, { task, reason }] : others;
  }
}
