/** In the Filter tab: one map of a layer that has no filters. */

import { _ } from "../../../../common/text.ts";
import { isMaps } from "../../../../engine/reads.ts";
import { captionOf } from "../../captions.ts";
import { hasFilters } from "../../kinds/kinds.ts";
import { type Section, shadeOf } from "../context.ts";
import { loneMap, sentence } from "../pieces.ts";

export const featureMap: Section = async (context) => {
  const { wiring, activations, layer, selection, input } = context;
  if (hasFilters(layer)) return null;
  const { name, kind } = layer;
  const mayLearn = kind === "other" || kind === "transposed_conv";
  const words = mayLearn
    ? captionOf(layer)
    : _("%(name)s has no filters: nothing in it is a learned pattern.", { name });
  if (!isMaps(layer) && !layer.tokens) return () => sentence(words);

  const values = await activations.map(layer, wiring.channelOf(selection), input);
  return () => [sentence(words), loneMap(context, values, shadeOf(context, name, values))];
};
