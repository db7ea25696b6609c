/** A unit's working. Its terms and result come from the `working` route. */

import { make } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import type { Working } from "../../../engine/engine.ts";
import { captionOf, placeOf } from "../captions.ts";
import { kindOf } from "../kinds/kinds.ts";
import type { Content, Context } from "./parts.ts";
import * as parts from "./parts.ts";

export type Explanation = (context: Context, working: Working) => Content[];

/** @param explain the kind's own */
export function unitPanel(context: Context, working: Working, explain: Explanation = stepByStep) {
  return [...explain(context, working), ...onward(context, working), ...field(context, working)];
}

export const stepByStep: Explanation = (context, working) => {
  const { kind, layer } = context;
  const lines = sources(context, working);
  const named = kind.roles?.(working)?.map(([index, role]) => {
    lines[index].prepend(make("em", "role", role));
    return lines[index];
  });
  return [
    parts.sentence(kind.sentence?.(working) ?? captionOf(layer)),
    parts.ledger(...(named ?? lines), ...(kind.steps?.(working) ?? []), [
      kind.result?.(working) ?? _("Value"),
      working.value,
    ]),
    ...(kind.isExact ? [] : [parts.roundingNote()]),
  ];
};

/** A line for each source of a unit that reads one number from it. */
function sources({ wiring }: Context, { reads, inputs }: Working) {
  return reads.flatMap((cells, i) => {
    const [read] = wiring.unitsIn(cells);
    if (!read) return [];
    const unit = wiring.unreshaped(read);
    const label = _("%(layer)s, %(place)s", { layer: unit.layer, place: placeOf(wiring, unit) });
    return [parts.term(unit, "", ...parts.entry(label, inputs[i]))];
  });
}

/** What the ReLU that follows does with the value, if one does. */
const onward: Explanation = ({ wiring, layer, selection }, { value }) => {
  const next = wiring.layers.find((one) => kindOf(one).onward && one.sources[0] === layer.name);
  const words = next && kindOf(next).onward?.(next.name, value);
  if (!next || !words) return [];
  return [parts.term({ layer: next.name, at: selection.at }, "onward", words)];
};

const field: Explanation = ({ layer }, { region, reads }) => {
  if (!layer.sources.length) return [];
  const seen = region
    ? _("It sees rows %(top)s–%(bottom)s and columns %(left)s–%(right)s of the input.", {
        ...region,
      })
    : _("It sees only padding.");
  const hint = reads.length
    ? [make("p", "note unpictured", _("Press an input to see where that came from."))]
    : [];
  return [make("p", "note", seen), ...hint];
};
