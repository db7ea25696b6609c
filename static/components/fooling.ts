/** An adversarial example: the input, the nudge and the result, and the controls that aim it. */

import { html } from "lit";
import { live } from "lit/directives/live.js";
import { largest } from "../common/arrays.ts";
import { _, percent } from "../common/text.ts";
import type { Aim, Graph, Nudged, Prediction } from "../engine/engine.ts";
import { LEVELS, largestNudge } from "../engine/network/fooling.ts";
import { menu } from "./choices.ts";
import { classSearch } from "./class-search.ts";
import { mapRow } from "./map-row.ts";
import { mapView } from "./map-view.ts";
import { pictureOf } from "./paint.ts";

/** ImageNet gives a class several names. */
const firstName = (name: string) => name.split(", ")[0];

export function foolingFigure({ pictures, answers, gain }: Nudged, graph: Graph) {
  const captions = [_("Input"), _("Nudge, amplified ×%(gain)s", { gain }), _("Result")];
  const maps = pictures.map((picture, i) =>
    mapView(pictureOf(picture, graph), { caption: captions[i], below: answer(answers[i]) }),
  );
  return mapRow(maps, ["+", "="], "fooling");
}

const answer = ({ label, probabilities }: Prediction) => html`<p class="answer">
  <b translate="no">${firstName(label ?? "–")}</b>
  <span>${probabilities && percent(largest(probabilities))}</span>
</p>`;

export function foolingInWords({ target, moved, answers }: Nudged, { classes }: Graph) {
  const [before, , after] = answers;
  const facts = { moved, all: LEVELS, target: firstName(classes[target]) };
  if (before.index === target)
    return _("The network reads %(target)s already. Choose another class.", facts);
  return after.index === target
    ? _(
        "No pixel moved by more than %(moved)s of %(all)s levels, and the network now reads %(target)s.",
        facts,
      )
    : _("This nudge did not make it read %(target)s. Try another size or class.", facts);
}

/** @param last the slider shows its size, until the user chooses one */
export function foolingControls(
  graph: Graph,
  aim: Aim,
  last: Nudged | null,
  change: (aim: Aim) => void,
) {
  const size = aim.size ?? last?.size ?? 0;
  const choose = (target: number) => change({ ...aim, target });
  const slide = ({ target }: Event) =>
    change({ ...aim, size: (target as HTMLInputElement).valueAsNumber });
  const label = _("The class to nudge it towards");
  return html`<div class="aiming">
    <label>${_("Largest change")}
      <input type="range" min="0" max=${largestNudge(graph)} .value=${live(String(size))}
        @input=${slide}>
      <b aria-hidden="true">${size}/${LEVELS}</b>
    </label>
    <div>
      <label>${_("Target")}${menu(graph.classes, aim.target, choose, { label, isVerbatim: true })}</label>
      ${classSearch("fool-search", _("Search for the target class"), graph.classes, choose)}
    </div>
  </div>`;
}
