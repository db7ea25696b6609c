/** The steps from every score to one class's share. */

import { ranking, sum } from "../../../../common/arrays.ts";
import { make } from "../../../../common/dom.ts";
import { _, decimal, percent } from "../../../../common/text.ts";
import { placeOf } from "../../captions.ts";
import type { Unit } from "../../wiring.ts";
import * as parts from "../parts.ts";
import type { Panels } from "./types.ts";

const FIRST_CLASSES = 12;

export const unitPanel: Panels["unitPanel"] = (context, working) => {
  const { inputs, exponentials, reads, value } = working;
  const { wiring, selection, choices } = context;
  const total = sum(exponentials);
  const [chosen, units] = [wiring.channelOf(selection), wiring.unitsIn(reads[0])];
  const ranked = ranking(inputs);
  const listed = [...new Set([...ranked.slice(0, FIRST_CLASSES * choices.more), chosen])];
  const rows = listed
    .sort((a, b) => a - b)
    .map((at) => {
      const unit = units[at] as Unit;
      const steps = [inputs[at], inputs[at] - inputs[ranked[0]], exponentials[at]];
      const figures = steps.map((n) => make("span", "", decimal(n)));
      const own = at === chosen ? "own" : "";
      const share = make("b", "", percent(exponentials[at] / total));
      const name = make("span", "", placeOf(wiring, unit));
      name.title = placeOf(wiring, unit);
      return parts.term(unit, own, name, ...figures, share);
    });
  const titles = ["", _("Score"), _("− largest"), _("exp"), _("Its share")].map((title) =>
    make("span", "", title),
  );
  return [
    parts.sentence(
      _(
        "The largest score is subtracted from every score, and exp makes each positive. A class gets its share of the total.",
      ),
    ),
    make("div", "scores", make("p", "titles", ...titles), ...rows),
    ...parts.moreButton(context, inputs.length - listed.length),
    parts.ledger(
      [_("This class’s exp"), exponentials[chosen]],
      [_("÷ the sum of every exp"), total],
      [context.kind.result?.(working) ?? _("Value"), value],
    ),
    parts.roundingNote(),
  ];
};
