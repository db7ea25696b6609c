/** Which samples a snapshot takes for which. */

import { signal } from "@preact/signals-core";
import { _ } from "../../../common/text.ts";
import { Confusion, sampleFace } from "../../../components/confusion.ts";
import { progressIn } from "../../../components/progress-task.ts";
import { mount } from "../../../components/view.ts";
import type { Accuracy } from "../../../engine/api.d.ts";
import type { Parts } from "./types.ts";

const MOST_LISTED = 40;

/** @returns a way to show those of a step, after a delay */
export function mountMistakes(host: HTMLElement, { engine, graph, inputPanel, store }: Parts) {
  const confusion = new Confusion(
    (mistake) => sampleFace(engine, mistake),
    ({ sample: id, label }) => inputPanel.openSample({ id, label }),
  );
  const progress = progressIn(
    "#progress",
    graph.data ? _("Reading your data") : _("Reading the sample digits"),
  );
  const results = new Map<number | undefined, Accuracy>();
  const shown = signal<Accuracy | undefined>(undefined);
  mount(
    host,
    () =>
      shown.value &&
      confusion.view(shown.value, graph.classes, shown.value !== results.get(store.get("step"))),
  );
  return (step: number | undefined, delay: number) => {
    progress.cancel();
    confusion.close();
    shown.value = results.get(step) ?? shown.value;
    if (results.has(step) || step === undefined) return;
    const query = { step, each: graph.data ? MOST_LISTED : undefined };
    progress.run(
      async (next) => {
        results.set(step, await engine.accuracy({}, query, next()));
        shown.value = results.get(step);
      },
      { delay },
    );
  };
}
