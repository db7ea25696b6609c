/** In the Filter tab: how one filter of a convolution makes its map. */

import { html } from "lit";
import type { Tensor } from "../../../../common/arrays.ts";
import { aboutGrey, limitOf } from "../../../../common/colours.ts";
import { rangeOf } from "../../../../common/outliers.ts";
import { _, decimal } from "../../../../common/text.ts";
import { pictureOf } from "../../../../components/paint.ts";
import { figure, tile } from "../../../../components/tile.ts";
import type { FilterMaps } from "../../../../engine/engine.ts";
import type { Context, Section } from "../context.ts";
import { mapFigure, numberFigure, sentence } from "../pieces.ts";
import { channelRows, channelsToShow, legends } from "./channels.ts";

/** No map is drawn larger than this. */
const SIDE = 96;

export const convFilter: Section = async (context) => {
  const { engine, wiring, layer, selection, input } = context;
  if (layer.kind !== "conv") return null;
  const query = { max_channels: `${channelsToShow(context)}`, max_size: `${SIDE}` };
  const maps = await engine.filterMaps(layer.name, wiring.channelOf(selection), input, query);
  return () => view(context, maps);
};

function view(context: Context, maps: FilterMaps) {
  const { activations, layer } = context;
  const { partials, sum, bias, result } = maps;
  const parts = new Float32Array([...partials.values, ...sum.values]);
  const limit = activations.limitOfMaps(layer, parts, partials.shape[0] + 1);
  const range = rangeOf([...rangeOf(parts), ...rangeOf(result.values)]);
  const shade = { scale: activations.signed, limit, range };
  const [, columns] = result.shape;
  const words = _(
    "Each kernel slides over one map of %(source)s. The partial maps and the bias add up to the result.",
    { source: layer.sources[0] },
  );
  return html`
    ${sentence(words)}
    ${layer.reads_colours ? inColour(context, maps.weight) : null}
    ${channelRows(context, maps, shade, [_("∗ kernel"), _("= partial")])}
    <div class="row total">
      ${mapFigure(_("Their sum"), sum.values, columns, shade, 90)}
      ${numberFigure(_("+ bias"), decimal(bias.values[0]))}
      ${mapFigure(_("= result"), result.values, columns, shade, 90)}
    </div>
    ${legends(context, maps, shade, _("maps"))}`;
}

function inColour({ activations, layer, wiring }: Context, weight: Tensor) {
  const limit = limitOf(weight.values, activations.weights.colourLimit(layer));
  const picture = tile(pictureOf(weight, aboutGrey(limit, wiring)), 112);
  const caption = _("Its kernels as red, green and blue");
  return html`<div class="row alone">${figure(caption, picture)}</div>`;
}
