/** Which of the user's pictures is on the pad, and what it really is. */

import { find, setText } from "../../../common/dom.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import type { Gallery } from "../../../engine/api.d.ts";
import type { Parts } from "../parts.ts";

/** @param parts it is told the `truth` */
export function followTruth(parts: Parts): (input: { sample?: string }) => void {
  const [line, task] = [find("#truth", HTMLElement), new LatestTask()];
  let shown: string | undefined;
  return ({ sample }) => {
    if (sample === shown) return;
    [shown, parts.truth] = [sample, undefined];
    setText(line, "");
    task.cancel();
    if (!sample) return;
    task.run(
      async (signal) => {
        const { pictures }: Gallery = await parts.engine.surveyed(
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
