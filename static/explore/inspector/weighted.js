/** The working of a unit that is a weighted sum: a convolution's, or a dense layer's. */

import { sum, upTo } from "../../common/arrays.js";
import { limitOf } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { _, decimal } from "../../common/text.js";
import { figure, tile } from "../../common/tiles.js";
import { placeOf } from "../captions.js";
import * as parts from "./parts.js";

/** @import {Working} from "../../common/api.js" */
/** @import {Content, Context} from "./parts.js" */
/** @import {Shade} from "../../common/tiles.js" */

const FIRST_CHANNELS = 9;
const FIRST_TERMS = 5;

/**
 * @param {Context} context
 * @param {Working} working
 * @returns {Content[]}
 */
export function convolution(context, working) {
  const { wiring, shading, layer, choices } = context;
  const { inputs, weight, products, channel_sums: sums, reads } = working;
  const [{ layer: source, indices }] = reads;
  const [channels, rows, columns] = indices;
  const strongest = upTo(sums.length).sort((a, b) => Math.abs(sums[b]) - Math.abs(sums[a]));
  const chosen = choices.channel ?? strongest[0];
  const listed = strongest.slice(0, FIRST_CHANNELS * choices.more).sort((a, b) => a - b);
  const values = parts.shadeOf(context, source, inputs.flat(2));
  const weights = { scale: shading.signed, limit: shading.weights.limit(layer) };
  const results = { scale: shading.signed, limit: (values.limit * weights.limit) / 2 };
  const units = wiring.unitsIn({ layer: source, indices: [[channels[chosen]], rows, columns] });
  const width = columns.length;
  const map = { source, index: channels[chosen] };
  const isOne = sums.length === 1;

  /** @param {number} i */
  const channelButton = (i) => {
    const name = _("map %(index)s", { index: channels[i] });
    const button = parts.action(
      `channel ${i}`,
      "channel",
      () => context.choose({ channel: i }),
      make("small", "", sums.length <= FIRST_CHANNELS ? name : `#${channels[i]}`),
      make("b", "", decimal(sums[i])),
      tile(inputs[i].flat(), width, values, 30),
      parts.sign("×"),
      tile(weight[i].flat(), width, weights, 30),
    );
    button.title = name;
    button.dataset.channel = String(i);
    button.ariaPressed = String(i === chosen);
    return button;
  };
  /** @type {[string, number][]} */
  const others = [[_("Other maps"), sum(sums) - sums[chosen]]];
  return [
    parts.sentence(
      isOne
        ? _("Each input times its weight, all added up, plus the bias.")
        : _("Each map’s patch times its own kernel, all added up, plus the bias."),
    ),
    ...(isOne ? [] : [make("div", "channels", ...listed.map(channelButton))]),
    ...parts.moreButton(context, sums.length - listed.length),
    make(
      "div",
      "equation",
      figure(
        isOne ? _("Patch of %(source)s", map) : _("Patch of %(source)s, map %(index)s", map),
        parts.numberGrid(inputs[chosen].flat(), width, values, { wiring, units }),
      ),
      figure(_("× kernel"), parts.numberGrid(weight[chosen].flat(), width, weights)),
      figure(_("= products"), parts.numberGrid(products[chosen].flat(), width, results)),
      parts.ledger(
        [_("Their sum"), sums[chosen]],
        ...(isOne ? [] : others),
        [_("Bias"), working.bias],
        [_("Value"), working.value],
      ),
    ),
  ];
}

/**
 * @param {Context} context
 * @param {Working} working
 * @returns {Content[]}
 */
export function dense(context, { inputs, weight, products, bias, value, reads }) {
  const { wiring, shading, choices } = context;
  const source = reads[0].layer;
  const order = upTo(products.length).sort((a, b) => Math.abs(products[b]) - Math.abs(products[a]));
  const sides = [1, -1].map((side) => order.filter((i) => Math.sign(products[i]) === side));
  const [pro, contra] = sides.map((side) => side.slice(0, FIRST_TERMS * choices.more));
  /** @type {Shade} */
  const bars = { scale: shading.signed, limit: limitOf(products) };

  /** @param {number} at */
  const row = (at) => {
    const unit = { layer: source, at };
    const bar = make("i", "");
    bar.style.width = `${(100 * Math.abs(products[at])) / bars.limit}%`;
    bar.style.background = bars.scale.colour(0.7 * Math.sign(products[at]));
    return parts.term(
      unit,
      "product",
      make("span", "", placeOf(wiring, unit)),
      make("span", "", `${decimal(inputs[at])} × ${decimal(weight[at])}`),
      make("b", "", decimal(products[at])),
      bar,
    );
  };
  /** @type {(title: string, listed: number[]) => Content[]} */
  const list = (title, listed) =>
    listed.length ? [make("div", "products", make("h3", "", title), ...listed.map(row))] : [];
  const [totalFor, totalAgainst] = sides.map((side) => sum(side.map((i) => products[i])));
  const zeros = products.length - sides[0].length - sides[1].length;
  return [
    parts.sentence(
      _("Each unit of %(source)s times its weight, all added up, plus the bias.", { source }),
    ),
    ...list(_("Largest terms for"), pro),
    ...list(_("Largest terms against"), contra),
    ...parts.moreButton(context, products.length - zeros - pro.length - contra.length),
    parts.ledger(
      [_("All terms for (%(count)s)", { count: sides[0].length }), totalFor],
      [_("All terms against (%(count)s)", { count: sides[1].length }), totalAgainst],
      [_("Terms that are zero (%(count)s)", { count: zeros }), 0],
      [_("Bias"), bias],
      [_("Value"), value],
    ),
  ];
}
