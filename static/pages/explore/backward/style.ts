/** How the panels of the backward pass show their numbers, which are often tiny. */

import { _, brief, threeFigures } from "../../../common/text.ts";
import { gradientScale, gradientShade } from "../../../components/gradient-colours.ts";
import type { Style } from "../inspector/sums.ts";

export const BACKWARD: Style = { scale: gradientScale, write: threeFigures };

/** Up to this many terms are written out one by one. */
export const FEW_TERMS = 9;

/**
 * For a grid. A cell has room for two decimals, so small gradients are written in units of a power
 * of ten, and `titled` adds that to a caption.
 */
export function tinyShade(values: ArrayLike<number>) {
  const shade = gradientShade(values);
  const unit = shade.limit < 0.3 ? 10 ** Math.floor(Math.log10(shade.limit)) : 1;
  const step = threeFigures(unit).replace(".00e", "e");
  return {
    ...shade,
    write: (value: number) => brief(value / unit),
    titled: (title: string) =>
      unit === 1 ? title : _("%(title)s, in units of %(step)s", { title, step }),
  };
}
