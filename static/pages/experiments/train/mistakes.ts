/** Which samples a snapshot takes for which. */

import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { Confusion, sampleFace } from "../../../components/confusion.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import type { Accuracy } from "../../../engine/api.d.ts";
import type { Parts } from "../types.ts";

const MOST_LISTED = 40;

/** @returns `isMoving` if another step is likely to follow at once */
export function connectMistakes({
  engine,
  graph,
  inputPanel,
}: Pick<Parts, "engine" | "graph" | "inputPanel">): (step: number, isMoving: boolean) => void {
  const confusion = new Confusion(
    (mistake) => sampleFace(engine, mistake),
    ({ sample: id, label }) => inputPanel.openSample({ id, label }),
  );
  const progress = new ProgressTask(
    graph.data ? _("Reading your data") : _("Reading the sample digits"),
  );
  const results: Map<number, Accuracy> = new Map();
  find("#progress", HTMLElement).append(progress.element);
  find(".mistakes", HTMLElement).append(...confusion.parts);
  return (step, isMoving) => {
    const known = results.get(step);
    progress.cancel();
    confusion.wait();
    if (known) return confusion.show(known, graph.classes);
    progress.run(
      async (next) => {
        const result = await engine.accuracy(
          {},
          { step, each: graph.data ? MOST_LISTED : undefined },
          next(),
        );
        results.set(step, result);
        confusion.show(result, graph.classes);
      },
      { delay: isMoving ? REST_MS : 0 },
    );
  };
}
