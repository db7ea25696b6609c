/** The colours of gradients: green and purple, so that they are never taken for values. */

import { upTo } from "../common/arrays.ts";
import { limitOf, Scale } from "../common/colours.ts";
import { isDarkTheme } from "../common/palette.ts";
import type { Shade } from "./paint.ts";

/** From most negative to most positive. The light ones are ColorBrewer's PRGn, safe for colour-blind eyes. */
const STOPS = [
  ["00441b", "5aae61", "f7f7f7", "9970ab", "40004b"],
  ["c4f5b8", "2f9450", "1f1f22", "9455b8", "f3d2ff"],
];
const HALF = 255;

const scales = STOPS.map((stops) => {
  const colours = stops.map((hex) =>
    [0, 2, 4].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)),
  );
  const rgb = upTo(2 * HALF + 1).flatMap((i) => {
    // A few gradients are far larger than the rest, so the colours deepen fastest near zero.
    const at = 2 + 2 * Math.sign(i - HALF) * Math.abs(i / HALF - 1) ** 0.65;
    const [from, to] = [Math.floor, Math.ceil].map((round) => colours[round(at)]);
    return from.map((level, band) => level + (to[band] - level) * (at % 1));
  });
  return new Scale(rgb, true);
});

export const gradientScale = (isDark = isDarkTheme.value) => scales[Number(isDark)];

export const gradientShade = (values: ArrayLike<number>): Shade => ({
  scale: gradientScale(),
  limit: limitOf(values),
});
