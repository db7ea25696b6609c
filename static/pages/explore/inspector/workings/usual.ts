/** The working of a unit whose kind has none of its own, and what follows every working. */

import { _ } from "../../../../common/text.ts";
import { note } from "../../../../components/notice.ts";
import { ledger, roundingNote } from "../../../../components/working.ts";
import { captionOf } from "../../captions.ts";
import { kindOf } from "../../kinds/kinds.ts";
import type { Explanation } from "../context.ts";
import { hint, sentence, sourceLine, term } from "../pieces.ts";

/** A line for the one number that it reads from each source, any further steps, and the value. */
export const stepByStep: Explanation = (context, working) => {
  const { wiring, layer } = context;
  const { reads, inputs, value } = working;
  const kind = kindOf(layer);
  const roles = kind.roles?.(working) ?? reads.map((_cells, index) => [index, ""] as const);
  const sources = roles.map(([index, role]) => {
    const [read] = wiring.unitsIn(reads[index]);
    return read && sourceLine(context, read, inputs[index], role);
  });
  return [
    sentence(kind.sentence?.(working) ?? captionOf(layer)),
    ledger([
      ...sources,
      ...(kind.steps?.(working, layer) ?? []),
      [kind.result?.(working) ?? _("Value"), value],
    ]),
    kind.isExact ? null : roundingNote(),
  ];
};

/** What the ReLU that follows does with the value, if one does. */
export const onward: Explanation = (context, { value }) => {
  const { wiring, layer, selection } = context;
  const next = wiring.layers.find((one) => kindOf(one).onward && one.sources[0] === layer.name);
  const words = next && kindOf(next).onward?.(next.name, value);
  return words ? term(context, { layer: next.name, at: selection.at }, words, "onward") : null;
};

export const receptiveField: Explanation = ({ layer }, { region, reads }) => {
  if (!layer.sources.length) return null;
  const seen = region
    ? _("It sees rows %(top)s–%(bottom)s and columns %(left)s–%(right)s of the input.", {
        ...region,
      })
    : _("It sees only padding.");
  return [note(seen), reads.length ? hint(_("Press an input to see where that came from.")) : null];
};
