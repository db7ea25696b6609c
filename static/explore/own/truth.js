/** Which of the user's pictures is on the pad, and what it really is. */

import { find, setText } from "../../common/dom.js";
import { LatestTask } from "../../common/tasks.js";
import { _ } from "../../common/text.js";

/**
 * @param {import("../main.js").Parts} parts it is told the `truth`
 * @returns {(input: {sample?: string}) => void}
 */
export function followTruth(parts) {
  const [line, task] = [find("#truth", HTMLElement), new LatestTask()];
  /** @type {string | undefined} */
  let shown;
  return ({ sample }) => {
    if (sample === shown) return;
    [shown, parts.truth] = [sample, undefined];
    setText(line, "");
    task.cancel();
    if (!sample) return;
    task.run(
      async (signal) => {
        /** @type {import("../../engine/api.js").Gallery} */
        const { pictures } = await parts.engine.surveyed(
          "gallery",
          { sample },
          { signal, report() {} },
        );
        for (const { name, label, labels } of signal.aborted ? [] : pictures) {
          parts.truth = label ?? undefined;
          const named = (labels ?? [label ?? -1]).map((index) => parts.graph.classes[index]);
          const words = { name, label: named.join(", ") };
          setText(line, label === null ? name : _("%(name)s is labelled %(label)s.", words));
        }
      },
      () => setText(line, ""),
    );
  };
}
