/**
 * An answer that follows a question, as a signal. It is never that of an earlier question. A figure
 * that follows the pen must keep its last answer meanwhile, and uses `components/loader.ts`.
 */

import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { reasonFor } from "../common/errors.ts";
import { LatestTask, type Progress } from "../common/tasks.ts";

/** Both are missing while the answer is awaited, or nothing is asked. */
export type Answer<T> = { value?: T; problem?: string };

/**
 * @param question null asks nothing. It is compared as JSON.
 * @param isCostly such a request ends before the next starts, and its answer outlasts a pause
 */
export function fetched<Question, T>(
  question: () => Question | null,
  ask: (question: Question, progress: Progress) => Promise<T>,
  { isCostly = false } = {},
): ReadonlySignal<Answer<T>> {
  const task = new LatestTask();
  const key = computed(() => JSON.stringify(question()));
  const last = signal<Answer<T> & { key?: string }>({});
  key.subscribe((own) => {
    if (!isCostly) {
      task.cancel();
      last.value = {};
    }
    if (own === "null" || (last.value.key === own && !last.value.problem)) return;
    task.run(
      async (signal) => {
        if (own !== key.value) return;
        const value = await ask(JSON.parse(own), { signal, report() {} });
        if (own === key.value) last.value = { key: own, value };
      },
      (error) => {
        if (own === key.value) last.value = { key: own, problem: reasonFor(error) };
      },
    );
  });
  return computed(() => (last.value.key === key.value ? last.value : {}));
}
