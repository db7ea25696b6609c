/** A convolution's working for one unit, and how one filter makes its map. */

import { ranking, sum, type Tensor } from "../../../../common/arrays.ts";
import { aboutGrey, limitOf, mixColours } from "../../../../common/colours.ts";
import { make } from "../../../../common/dom.ts";
import { _, decimal } from "../../../../common/text.ts";
import { figure, type Shade, tile, tileOf } from "../../../../components/tiles.ts";
import type { Working } from "../../../../engine/engine.ts";
import { channelRows, legendOf, legends } from "../filter-panel.ts";
import * as parts from "../parts.ts";
import type { Panels } from "./types.ts";

const FIRST_CHANNELS = 9;

export const unitPanel: Panels["unitPanel"] = (context, working) => {
  const [{ layer: source }] = working.reads;
  const isOne = working.channel_sums.length === 1;
  const values = parts.shadeOf(context, source, working.inputs.flat(2));
  const weights = parts.weightShade(context);
  const results = { scale: context.activations.signed, limit: (values.limit * weights.limit) / 2 };
  return [
    parts.sentence(
      isOne
        ? _("Each input times its weight, all added up, plus the bias.")
        : _("Each map’s patch times its own kernel, all added up, plus the bias."),
    ),
    ...patchSums(context, working, {
      shades: [values, weights, results],
      titles: (index) => [
        isOne
          ? _("Patch of %(source)s", { source })
          : _("Patch of %(source)s, map %(index)s", { source, index }),
        _("× kernel"),
        _("= products"),
      ],
      ending: [
        [_("Bias"), working.bias],
        [_("Value"), working.value],
      ],
    }),
    parts.roundingNote(),
  ];
};

/** A button for each map's sum, and for the chosen map its patch, kernel and products. */
export function patchSums(
  context: parts.Context,
  terms: Pick<Working, "inputs" | "weight" | "products" | "channel_sums" | "reads">,
  {
    shades,
    titles,
    ending,
    format = decimal,
    gap,
  }: {
    /** Of those three grids. */
    shades: Shade[];
    titles: (index: number) => string[];
    /** The last lines of the sum. */
    ending: [string, number][];
    format?: (value: number) => string;
    /** What a cell off the map is. */
    gap?: string;
  },
): parts.Content[] {
  const { wiring, choices } = context;
  const { inputs, weight, products, channel_sums: sums } = terms;
  const [{ layer, indices }] = terms.reads;
  const [channels, rows, columns] = indices;
  const strongest = ranking(sums.map(Math.abs));
  const chosen = Math.min(choices.channel ?? strongest[0], sums.length - 1);
  const listed = strongest.slice(0, FIRST_CHANNELS * choices.more).sort((a, b) => a - b);
  const units = wiring.unitsIn({ layer, indices: [[channels[chosen]], rows, columns] });
  const [width, isOne] = [columns.length, sums.length === 1];
  const hasRoom = sums.length <= FIRST_CHANNELS && sums.every((one) => Math.abs(one) < 10);

  const channelButton = (i: number) => {
    const name = _("map %(index)s", { index: channels[i] });
    const button = parts.action(
      `channel ${i}`,
      "channel",
      () => context.choose({ channel: i }),
      make("small", "", hasRoom ? name : `#${channels[i]}`),
      make("b", "", format(sums[i])),
      tile(inputs[i].flat(), width, shades[0], 30),
      parts.sign("×"),
      tile(weight[i].flat(), width, shades[1], 30),
    );
    button.title = name;
    button.dataset.channel = String(i);
    button.ariaPressed = String(i === chosen);
    return button;
  };
  const grids = [inputs, weight, products].map((all, i) =>
    figure(
      titles(channels[chosen])[i],
      parts.numberGrid(
        all[chosen].flat(),
        width,
        shades[i],
        i ? undefined : { wiring, units, gap },
      ),
    ),
  );
  const lines: [string, number][] = [
    [_("Their sum"), sums[chosen]],
    [_("Other maps"), sum(sums) - sums[chosen]],
  ];
  const ledger = [...lines.slice(0, isOne ? 1 : 2), ...ending];
  return [
    ...(isOne ? [] : [make("div", "channels", ...listed.map(channelButton))]),
    ...parts.moreButton(context, sums.length - listed.length),
    make("div", "equation", ...grids, parts.ledgerIn(format, ledger)),
  ];
}

export const filterPanel: NonNullable<Panels["filterPanel"]> = (context, maps) => {
  const weights = parts.weightShade(context);
  const { activations, layer } = context;
  const { partials, sum, bias, result } = maps;
  const limit = Math.max(activations.floor(layer), limitOf(partials.values), limitOf(sum.values));
  const shade = { scale: activations.signed, limit };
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
};

function inColour(
  { activations, layer, wiring }: parts.Context,
  { shape: [, rows, columns], values }: Tensor,
) {
  const image = new ImageData(columns, rows);
  const limit = limitOf(values, activations.weights.colourLimit(layer));
  mixColours(values, rows * columns, aboutGrey(limit, wiring), image);
  const caption = _("Its kernels as red, green and blue");
  return make("div", "row alone", figure(caption, tileOf(image, 112)));
}
