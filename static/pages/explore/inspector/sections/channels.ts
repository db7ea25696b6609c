/** What the Filter tabs of a convolution and of a dense layer share. */

import { html } from "lit";
import { split, upTo } from "../../../../common/arrays.ts";
import { _ } from "../../../../common/text.ts";
import { legend } from "../../../../components/legend.ts";
import type { Shade } from "../../../../components/paint.ts";
import type { FilterMaps } from "../../../../engine/engine.ts";
import { kindOf } from "../../kinds/kinds.ts";
import { type Context, shadeOf, weightShade } from "../context.ts";
import { gridFigure, mapFigure, moreButton, row } from "../pieces.ts";

const FIRST_CHANNELS = 8;

export const channelsToShow = ({ choices }: Context) => FIRST_CHANNELS * choices.more.value;

export const inputShade = (context: Context, { inputs }: FilterMaps) =>
  shadeOf(context, context.layer.sources[0], inputs.values, inputs.shape[0]);

/**
 * A row for each input channel: its map, its weights as numbers, and what they make.
 * @param titles of the last two columns
 */
export function channelRows(context: Context, maps: FilterMaps, made: Shade, titles: string[]) {
  const { layer } = context;
  const { inputs, weight, partials, firstChannel } = maps;
  const shade = inputShade(context, maps);
  const all = kindOf(layer).hasKernels ? (layer.weight_shape?.[1] ?? 0) : weight.shape[0];
  const count = Math.min(weight.shape[0], channelsToShow(context));
  const [read, kernels, parts] = [inputs, weight, partials].map((own) =>
    split(own.values, own.shape[0]),
  );
  const rows = upTo(count).map((i) => {
    const name = _("map %(index)s", { index: firstChannel + i });
    const kernel = { values: kernels[i], columns: weight.shape[2] };
    return row(
      mapFigure(name, read[i], inputs.shape[2], shade, 70),
      gridFigure(titles[0], kernel, weightShade(context)),
      mapFigure(titles[1], parts[i], partials.shape[2], made, 64),
    );
  });
  return [html`<div class="rows">${rows}</div>`, moreButton(context, all - count)];
}

/** Of the inputs, the weights, and what they make. */
export const legends = (context: Context, maps: FilterMaps, made: Shade, title: string) =>
  row(
    legend(inputShade(context, maps), _("inputs")),
    legend(weightShade(context), _("weights")),
    legend(made, title),
  );
