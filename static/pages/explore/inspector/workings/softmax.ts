/** The steps from every score to one class's share. */

import { html } from "lit";
import { ranking, sum } from "../../../../common/arrays.ts";
import { _, decimal, percent } from "../../../../common/text.ts";
import { ledger, roundingNote } from "../../../../components/working.ts";
import { placeOf } from "../../captions.ts";
import { kindOf } from "../../kinds/kinds.ts";
import type { Unit } from "../../wiring.ts";
import type { Explanation } from "../context.ts";
import { moreButton, sentence, term } from "../pieces.ts";

const FIRST_CLASSES = 12;

const spans = (texts: string[]) => texts.map((text) => html`<span>${text}</span>`);

export const softmax: Explanation = (context, working) => {
  const { inputs, exponentials, reads, value } = working;
  const { wiring, layer, selection, choices } = context;
  const total = sum(exponentials);
  const chosen = wiring.channelOf(selection);
  const units = wiring.unitsIn(reads[0]) as Unit[];
  const ranked = ranking(inputs);
  const listed = [...new Set([...ranked.slice(0, FIRST_CLASSES * choices.more.value), chosen])];
  const line = (at: number) => {
    const name = placeOf(wiring, units[at]);
    const steps = [inputs[at], inputs[at] - inputs[ranked[0]], exponentials[at]];
    const cells = html`<span title=${name}>${name}</span>${spans(steps.map(decimal))}
      <b>${percent(exponentials[at] / total)}</b>`;
    return term(context, units[at], cells, at === chosen ? "own" : "");
  };
  return [
    sentence(
      _(
        "The largest score is subtracted from every score, and exp makes each positive. A class gets its share of the total.",
      ),
    ),
    html`<div class="scores">
      <p class="titles">${spans(["", _("Score"), _("− largest"), _("exp"), _("Its share")])}</p>
      ${listed.sort((a, b) => a - b).map(line)}
    </div>`,
    moreButton(context, inputs.length - listed.length),
    ledger([
      [_("This class’s exp"), exponentials[chosen]],
      [_("÷ the sum of every exp"), total],
      [kindOf(layer).result?.(working) ?? _("Value"), value],
    ]),
    roundingNote(),
  ];
};
