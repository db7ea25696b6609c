/** A dense unit's largest terms, and all of its weights. */

import { ranking, sum, upTo } from "../../../../common/arrays.ts";
import { limitOf, type Scale } from "../../../../common/colours.ts";
import { make } from "../../../../common/dom.ts";
import { _, decimal, dimensions } from "../../../../common/text.ts";
import { figure, tile } from "../../../../components/tiles.ts";
import { gridOf, placeOnGrid } from "../../../../engine/maps.ts";
import { isMaps } from "../../../../engine/reads.ts";
import { placeOf } from "../../captions.ts";
import type { Unit } from "../../wiring.ts";
import { channelRows, legendOf, legends, planeOf } from "../filter-panel.ts";
import * as parts from "../parts.ts";
import type { Panels } from "./types.ts";

const FIRST_TERMS = 5;
/** A list of weights is wrapped into rows of this many. */
const ROW = 10;
const MOST_TILES = 64;

export const unitPanel: Panels["unitPanel"] = (
  context,
  { inputs, weight, products, bias, value, reads },
) => {
  const source = reads[0].layer;
  const units = context.wiring.unitsIn(reads[0]) as Unit[];
  const termAt = (i: number) => ({ unit: units[i], factors: [inputs[i], weight[i]] });
  return [
    parts.sentence(
      context.layer.shape.length > 1
        ? _("Each feature of this token times its weight, all added up, plus the bias.")
        : _("Each unit of %(source)s times its weight, all added up, plus the bias.", { source }),
    ),
    ...largestTerms(context, products, termAt, {
      scale: context.activations.signed,
      ending: [
        [_("Bias"), bias],
        [_("Value"), value],
      ],
    }),
    parts.roundingNote(),
  ];
};

/** The largest terms of a long sum on each side of zero, and then what all of them add up to. */
export function largestTerms(
  context: parts.Context,
  products: number[],
  termAt: (i: number) => { unit: Unit; factors: number[] },
  {
    scale,
    ending,
    format = decimal,
  }: { scale: Scale; ending: [string, number][]; format?: (value: number) => string },
): parts.Content[] {
  const order = ranking(products.map(Math.abs));
  const sides = [1, -1].map((side) => order.filter((i) => Math.sign(products[i]) === side));
  const [pro, contra] = sides.map((side) => side.slice(0, FIRST_TERMS * context.choices.more));
  const limit = limitOf(products);

  const nameOf = namer(context.wiring, termAt(0).unit, termAt(products.length - 1).unit);

  const row = (i: number) => {
    const { unit: read, factors } = termAt(i);
    const unit = context.wiring.unreshaped(read);
    const bar = make("i", "");
    bar.style.width = `${(100 * Math.abs(products[i])) / limit}%`;
    bar.style.background = scale.colour(0.7 * Math.sign(products[i]));
    return parts.term(
      unit,
      "product",
      make("span", "", nameOf(unit)),
      make("span", "", factors.map(format).join(" × ")),
      make("b", "", format(products[i])),
      bar,
    );
  };
  const list = (title: string, listed: number[]): Node[] =>
    listed.length ? [make("div", "products", make("h3", "", title), ...listed.map(row))] : [];
  const [totalFor, totalAgainst] = sides.map((side) => sum(side.map((i) => products[i])));
  const zeros = products.length - sides[0].length - sides[1].length;
  return [
    ...list(_("Largest terms for"), pro),
    ...list(_("Largest terms against"), contra),
    ...parts.moreButton(context, products.length - zeros - pro.length - contra.length),
    parts.ledgerIn(format, [
      [_("All terms for (%(count)s)", { count: sides[0].length }), totalFor],
      [_("All terms against (%(count)s)", { count: sides[1].length }), totalAgainst],
      [_("Terms that are zero (%(count)s)", { count: zeros }), 0],
      ...ending,
    ]),
  ];
}

export const filterPanel: NonNullable<Panels["filterPanel"]> = (context, maps) => {
  const weights = parts.weightShade(context);
  const { inputs, weight, partials, sum, bias, result } = maps;
  if (context.layer.shape.length > 1) return overTokens(context, maps);
  const shade = { scale: context.activations.signed, limit: limitOf(partials.values) };
  const source = context.layer.sources[0];
  const ending = [
    parts.ledger(
      [_("Sum of the products"), sum.values[0]],
      [_("Bias"), bias.values[0]],
      [_("Value"), result.values[0]],
    ),
    parts.roundingNote(),
    legends(context, maps, weights, legendOf(shade, _("products"))),
  ];
  if (weight.shape.length !== 3) {
    const columns = Math.max(ROW, Math.floor(Math.sqrt(weight.values.length)));
    return [
      parts.sentence(
        _("One weight for each unit of %(source)s, here in rows of %(columns)s.", {
          source,
          columns,
        }),
      ),
      make(
        "div",
        "row",
        figure(
          _("Inputs"),
          tile(inputs.values, columns, parts.shadeOf(context, source, inputs.values), 100),
        ),
        figure(_("× weights"), tile(weight.values, columns, weights, 100)),
        figure(_("= products"), tile(partials.values, columns, shade, 100)),
      ),
      figure(_("The weights"), parts.numberGrid(weight.values, columns, weights)),
      ...ending,
    ];
  }
  const [count, , columns] = weight.shape;
  const tiles = upTo(Math.min(count, MOST_TILES * context.choices.more)).map((i) =>
    tile(planeOf(weight, i), columns, weights, count > 4 ? 32 : 130),
  );
  return [
    parts.sentence(
      _("Its weights, folded back into the shape that its input had: %(shape)s.", {
        shape: dimensions(weight.shape),
      }),
    ),
    make("div", "tiles", ...tiles),
    ...channelRows(context, maps, weights, shade, [_("× weights"), _("= products")]),
    ...ending,
  ];
};

const overTokens: NonNullable<Panels["filterPanel"]> = (context, { weight, result }) => {
  const { first = 0, rows = 1, columns = result.values.length } = gridOf(context.layer) ?? {};
  const map = result.values.subarray(first, first + rows * columns);
  const [weights, own] = [
    parts.weightShade(context),
    parts.shadeOf(context, context.layer.name, map),
  ];
  const side = Math.ceil(Math.sqrt(weight.values.length));
  return [
    parts.sentence(
      _(
        "One weight for each feature of a token. Every token gets the same weights, as in a 1×1 convolution.",
      ),
    ),
    make(
      "div",
      "row",
      figure(_("The weights"), tile(weight.values, side, weights, 130)),
      figure(_("What they make of each token"), tile(map, columns, own, 130)),
    ),
    make("div", "row", legendOf(weights, _("weights")), legendOf(own, "")),
  ];
};

/** Names each term by what tells it from the others, given the first and the last. */
function namer(
  wiring: parts.Context["wiring"],
  ...ends: Unit[]
): (unit: (typeof ends)[0]) => string {
  const [first, last] = ends.map((unit) => wiring.indicesOf(wiring.unreshaped(unit)));
  return (unit) => {
    const [layer, indices] = [wiring.layer(unit.layer), wiring.indicesOf(unit)];
    const grid = layer.tokens?.find(({ axis }) => first[axis] !== last[axis]);
    const [channel, ...patch] = placeOnGrid(layer, unit.at);
    if (grid) return patch.length ? `(${patch.join(", ")})` : _("class token");
    if (layer.tokens) return `#${channel}`;
    return isMaps(layer) ? indices.slice(1).join(", ") : placeOf(wiring, unit);
  };
}
