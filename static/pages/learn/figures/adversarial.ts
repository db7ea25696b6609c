/** What is on the pad, nudged towards a class of the reader's choice. */

import { computed, effect, signal, untracked } from "@preact/signals-core";
import { html } from "lit";
import { ranking } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import { foolingControls, foolingFigure, foolingInWords } from "../../../components/fooling.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import type { Aim, Nudged } from "../../../engine/engine.ts";
import { finding, type Start } from "../live-figure.ts";

export const adversarial: Start = ({ engine, graph, subject }) => {
  // A photo can become anything. A digit starts with its nearest rival, and the least nudge that works.
  const toaster = graph.classes.indexOf("toaster");
  const chosen = signal<Partial<Aim>>(toaster < 0 ? {} : { target: toaster, size: 4 });
  const aim = computed((): Aim => {
    const [, rival = 0] = ranking(subject().prediction.probabilities ?? []);
    return { target: rival, size: null, ...chosen.value };
  });
  const change = ({ target, size }: Aim) => {
    chosen.value = { ...chosen.value, size, ...(target !== aim.value.target && { target }) };
  };
  const nudged = signal<Nudged | null>(null);
  const isStale = signal(true);
  const progress = new ProgressTask(_("Searching for a nudge"));
  effect(() => {
    const { input } = subject();
    const wanted = aim.value;
    isStale.value = true;
    untracked(() =>
      progress.run(
        async (next) => {
          const own = next();
          const found = await engine.fool(input, wanted, own);
          if (own.signal.aborted) return;
          nudged.value = found;
          isStale.value = false;
        },
        { delay: REST_MS },
      ),
    );
  });
  const view = () => {
    const shown = nudged.value;
    if (!shown) return html`<div class="awaited">${progress.element}</div>`;
    return html`<div class="map-rows" aria-busy=${isStale.value}>
      ${foolingFigure(shown, graph)}
      <div class="found" role="status">
        ${isStale.value ? progress.element : finding(foolingInWords(shown, graph))}
      </div>
    </div>`;
  };
  return {
    view,
    controls: [{ view: () => foolingControls(graph, aim.value, nudged.value, change) }],
  };
};
