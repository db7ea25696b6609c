/** One unit of a convolution, or of a transposed one. */

import { _ } from "../../../../common/text.ts";
import { roundingNote } from "../../../../components/working.ts";
import type { Working } from "../../../../engine/engine.ts";
import { isDepthwise } from "../../../../engine/maps.ts";
import { type Context, type Explanation, shadeOf, weightShade } from "../context.ts";
import { sentence } from "../pieces.ts";
import { patchSums } from "../sums.ts";

export const conv: Explanation = (context, working) => {
  const isOne = working.channel_sums.length === 1;
  const words = isOne
    ? _("Each input times its weight, all added up, plus the bias.")
    : _("Each map’s patch times its own kernel, all added up, plus the bias.");
  const isOnly = isOne && !isDepthwise(context.layer);
  const patch = isOnly ? _("Patch of %(source)s", { source: working.reads[0].layer }) : undefined;
  return explain(context, working, { words, patch, kernel: _("× kernel") });
};

export const transposed: Explanation = (context, working) =>
  explain(context, working, {
    words: _(
      "These inputs’ stamps reach the unit. Spread out by the stride, they meet the kernel flipped.",
    ),
    kernel: _("× flipped kernel"),
    gap: _("No input lies here"),
  });

/** `patch` and `kernel` are the captions of those grids. */
type Wording = { words: string; patch?: string; kernel: string; gap?: string };

function explain(context: Context, working: Working, { words, patch, kernel, gap }: Wording) {
  const [{ layer: source }] = working.reads;
  const inputs = shadeOf(context, source, working.inputs.flat(2), working.inputs.length);
  const weights = weightShade(context);
  const sums = patchSums(context, working, {
    shades: [inputs, weights, { ...weights, limit: (inputs.limit * weights.limit) / 2 }],
    titles: (index) => [
      patch ?? _("Patch of %(source)s, map %(index)s", { source, index }),
      kernel,
      _("= products"),
    ],
    ending: [
      [_("Bias"), working.bias],
      [_("Value"), working.value],
    ],
    gap,
  });
  return [sentence(words), sums, roundingNote()];
}
