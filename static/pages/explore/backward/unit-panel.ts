/** The sums that made one unit's gradient. */

import { html } from "lit";
import { folded, sum } from "../../../common/arrays.ts";
import { _, threeFigures } from "../../../common/text.ts";
import { entry, type Line, ledger, roundingNote } from "../../../components/working.ts";
import {
  type GradientWorking,
  gradientWorking,
  type Question,
} from "../../../engine/network/gradient-working.ts";
import type { Terms } from "../../../engine/network/readers.ts";
import { placeOf } from "../captions.ts";
import { type Context, type Panel, weightShade } from "../inspector/context.ts";
import { hint, sentence, term } from "../inspector/pieces.ts";
import { largestTerms, patchSums } from "../inspector/sums.ts";
import { ruleFor } from "./rules.ts";
import { BACKWARD, FEW_TERMS, tinyShade } from "./style.ts";

export async function unitPanel(context: Context, question: Question): Promise<Panel> {
  const { wiring, layer, selection } = context;
  const working = await gradientWorking(question, layer.name, wiring.indicesOf(selection));
  const { start, value } = working;
  const view = () => (start ? atLogits(start, value) : fromReaders(context, working));
  return { view, value, written: threeFigures(value) };
}

function atLogits({ probability, target }: NonNullable<GradientWorking["start"]>, value: number) {
  const words = _(
    "The backward pass starts here, with probability minus target. The target is 1 for the true class, and 0 for the others.",
  );
  const lines: Line[] = [
    [_("Probability"), probability],
    [_("− Target"), target],
    [_("Gradient"), value],
  ];
  return [sentence(words), ledger(lines, threeFigures), roundingNote()];
}

const from = (layer: string) => _("From %(layer)s", { layer });

function fromReaders(context: Context, working: GradientWorking) {
  const { value, own, parts, unexplained } = working;
  const isOne = parts.length === 1 && !unexplained.length;
  return [
    isOne ? null : totals(working),
    parts.map((terms) => [
      isOne ? null : html`<h3>${from(terms.layer)}</h3>`,
      sentence(ruleFor(context.wiring.layer(terms.layer), terms, own)),
      sumOf(context, terms, isOne ? [_("Gradient"), value] : [from(terms.layer), terms.total]),
    ]),
    roundingNote(),
    hint(_("Press a term to follow the gradient towards the answer.")),
  ];
}

/** What comes back from each layer that reads the unit. */
function totals({ value, parts, unexplained }: GradientWorking) {
  const layer = unexplained.join(", ");
  const explained = parts.length
    ? _(
        "This unit is read more than once, and its gradient is the sum of what comes back each way.",
      )
    : _("Nothing on the way to the loss reads this unit.");
  const words = layer
    ? _("convscope cannot explain the part of this gradient that comes through %(layer)s.", {
        layer,
      })
    : explained;
  const lines: Line[] = [
    ...parts.map((terms): Line => [from(terms.layer), terms.total]),
    layer ? [from(layer), value - sum(parts.map(({ total }) => total))] : null,
    [_("Gradient"), value],
  ];
  return [sentence(words), ledger(lines, threeFigures)];
}

function sumOf(context: Context, terms: Terms, result: Line) {
  const { layer, places, grads, slopes, products } = terms;
  const { kind } = context.wiring.layer(layer);
  if (kind === "conv") return underKernels(context, terms, result);
  const unitOf = (i: number) => ({ layer, at: Number(places[i]) });
  const factorsOf = (i: number) => [grads[i], slopes[i]];
  const listed = [...places.keys()].filter((i) => places.length <= FEW_TERMS || slopes[i]);
  if (kind === "linear" || listed.length > FEW_TERMS)
    return largestTerms(context, { products, unitOf, factorsOf }, [result], BACKWARD);
  const lines = listed.flatMap((i, order): Line[] => {
    const place = placeOf(context.wiring, unitOf(i));
    const label = _("Gradient of %(layer)s, %(place)s", { layer, place });
    return [
      term(context, unitOf(i), entry(order ? `+ ${label}` : label, threeFigures(grads[i]))),
      [_("× its slope"), slopes[i]],
    ];
  });
  return ledger([...lines, result], threeFigures);
}

function underKernels(context: Context, terms: Terms, result: Line) {
  const { layer, indices, grads, slopes, products } = terms;
  const shape = indices.map(({ length }) => length);
  const [above, made] = [grads, products].map(tinyShade);
  const weights = weightShade({ ...context, layer: context.wiring.layer(layer) });
  const patches = {
    inputs: folded(grads, shape),
    weight: folded(slopes, shape),
    products: folded(products, shape),
    channel_sums: folded(products, [shape[0], shape[1] * shape[2]]).map(sum),
    reads: [{ layer, indices }],
  };
  return patchSums(context, patches, {
    shades: [above, weights, made],
    titles: (index) => [
      above.titled(_("Gradients of %(layer)s, map %(index)s", { layer, index })),
      _("× flipped kernel"),
      made.titled(_("= products")),
    ],
    ending: [result],
    write: threeFigures,
    gap: _("No window met the unit with this weight"),
  });
}
