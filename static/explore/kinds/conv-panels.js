/** A convolution's working for one unit, and how one filter makes its map. */

import { ranking, sum } from "../../common/arrays.js";
import { limitOf, mixColours } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { _, decimal } from "../../common/text.js";
import { figure, tile, tileOf } from "../../common/tiles.js";
import { channelRows, legendOf, legends } from "../inspector/filter-panel.js";
import * as parts from "../inspector/parts.js";

const FIRST_CHANNELS = 9;

/** @type {import("./kinds.js").Panels["unitPanel"]} */
export function unitPanel(context, working) {
  const { wiring, shading, choices } = context;
  const { inputs, weight, products, channel_sums: sums, reads } = working;
  const [{ layer: source, indices }] = reads;
  const [channels, rows, columns] = indices;
  const strongest = ranking(sums.map(Math.abs));
  const chosen = choices.channel ?? strongest[0];
  const listed = strongest.slice(0, FIRST_CHANNELS * choices.more).sort((a, b) => a - b);
  const values = parts.shadeOf(context, source, inputs.flat(2));
  const weights = parts.weightShade(context);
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
    parts.roundingNote(),
  ];
}

/** @type {NonNullable<import("./kinds.js").Panels["filterPanel"]>} */
export function filterPanel(context, maps) {
  const weights = parts.weightShade(context);
  const { shading, layer } = context;
  const { partials, sum, bias, result } = maps;
  const limit = Math.max(shading.floor(layer), limitOf(partials.values), limitOf(sum.values));
  const shade = { scale: shading.signed, limit };
  const [, columns] = result.shape;
  return [
    parts.sentence(
      _(
        "Each kernel slides over one map of %(source)s. The partial maps and the bias add up to the result.",
        { source: layer.sources[0] },
      ),
    ),
    ...(layer.reads_colours ? [inColour(context, maps.weight)] : []),
    ...channelRows(context, maps, weights, shade, [_("∗ kernel"), _("= partial")]),
    make(
      "div",
      "row total",
      figure(_("Their sum"), tile(sum.values, columns, shade, 90)),
      figure(_("+ bias"), make("b", "bias", decimal(bias.values[0]))),
      figure(_("= result"), tile(result.values, columns, shade, 90)),
    ),
    legends(context, maps, weights, legendOf(shade, _("maps"))),
  ];
}

/**
 * @param {parts.Context} context
 * @param {import("../../common/arrays.js").Tensor} weight
 */
function inColour({ shading, layer }, { shape: [, rows, columns], values }) {
  const image = new ImageData(columns, rows);
  const limit = limitOf(values, shading.weights.colourLimit(layer));
  mixColours(values, rows * columns, (weight) => (1 + weight / limit) / 2, image);
  const caption = _("Its kernels as red, green and blue");
  return make("div", "row alone", figure(caption, tileOf(image, 112)));
}
