/** The pad and the answer as the network's first and last stages: their headings, and pressing a class. */

import { html, render } from "lit";
import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import type { Layer } from "../../../engine/engine.ts";
import { watch } from "../../../state/store.ts";
import type { Parts } from "../parts.ts";

export function connectEnds({ wiring, store, stage, subject }: Parts) {
  const showHeading = (host: string, title: string, layer: Layer) => {
    const heading = html`
      <p class="stage-title">${title}</p>
      <h2 class="name"><button translate="no" title=${_("Show %(name)s large", { name: layer.name })}
        @click=${() => stage.enlarge(layer)}>${layer.name}</button></h2>`;
    render(heading, find(host, HTMLElement));
  };
  const isPhoto = wiring.input.shape[0] === 3;
  showHeading("#input-heading", isPhoto ? _("Your photo") : _("Your drawing"), wiring.input);
  const scores = wiring.layers.findLast(({ per_class }) => per_class);
  if (!scores) return;
  showHeading("#vote-heading", _("Vote"), scores);

  const answer = () => subject.value?.prediction.index;
  find(".readout", HTMLElement).addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || !target.closest(".verdict, .bars li")) return;
    const at = Number(target.closest("li")?.dataset.class ?? answer() ?? 0);
    store.select({ layer: scores.name, at, level: "unit" });
  });
  // The last lines lead to the answer, which moves with its class.
  watch(answer, () => stage.remeasure());
}
