/** Move it: one drawing, shifted, turned and scaled, read by three networks side by side. */

import { find } from "../../../common/dom.ts";
import { darkTheme } from "../../../common/palette.ts";
import { _ } from "../../../common/text.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import { plotShifts } from "../../../components/study-charts.ts";
import { engineFor } from "../../../engine/engine.ts";
import type { Parts, Subject, Topic } from "../types.ts";
import { Column } from "./column.ts";
import { Handle } from "./handle.ts";

export async function start({ graph, changed, compute }: Parts): Promise<Topic> {
  const elements = [...document.querySelectorAll("[data-model]")];
  const engines = elements.map((element) => engineFor(element.getAttribute("data-model") ?? ""));
  const graphs = await Promise.all(engines.map((engine) => engine.graph()));
  await plotShifts();
  const digit = find("#digit", HTMLSelectElement);
  const progress = new ProgressTask(_("Trying every shift"));
  find("#progress", HTMLElement).append(progress.element);
  const handle = new Handle((gesture) => {
    refresh(!!gesture);
    changed(gesture);
  });
  const columns = elements.map(
    (element, i) => new Column(element, engines[i], graphs[i], (shift) => handle.set(shift)),
  );
  let subject: Subject | null = null;
  /** What the shift maps were last asked for. */
  let mapped = "";

  /** @param isMoving whether another change is likely to follow at once */
  function refresh(isMoving: boolean) {
    if (!subject) return;
    const { input, prediction } = subject;
    const { transform } = handle;
    const target = digit.value ? graph.classes.indexOf(digit.value) : prediction.index;
    for (const column of columns) column.mark(transform);
    compute(async () => {
      const replies = await Promise.all(columns.map((one) => one.ask({ ...input, transform })));
      columns.forEach((column, i) => {
        column.show(replies[i], target);
      });
      for (const engine of engines) engine.prepare();
      handle.show(replies[0].layers[0].after as number[][]);
      handle.element.dispatchEvent(new CustomEvent("moved", { bubbles: true, detail: transform }));
    });
    const turned = { ...input, transform: { ...transform, dx: 0, dy: 0 } };
    const wanted = JSON.stringify([turned, target]);
    if (wanted === mapped) return;
    mapped = wanted;
    for (const column of columns) column.spoilMap(prediction.blank);
    if (target === null || prediction.blank) return progress.cancel();
    progress.run(
      async (next) => {
        for (const column of columns) await column.map(turned, target, next());
      },
      { requests: columns.length, delay: isMoving ? REST_MS : 0 },
    );
  }

  digit.addEventListener("change", () => {
    refresh(false);
    changed();
  });
  darkTheme.addEventListener("change", () => refresh(false));
  return {
    fields: () => ({ ...handle.fields(), digit: digit.value }),
    restore(fields) {
      handle.restore(fields);
      digit.value = fields.choice("digit", graph.classes) ?? "";
    },
    show(latest) {
      subject = latest;
      refresh(latest.isDrawing);
    },
  };
}
