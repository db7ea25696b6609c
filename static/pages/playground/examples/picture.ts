/** Kernels to try on a picture. */

import { folded, upTo } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import type { Picture } from "../documents.ts";
import type { Example } from "../types.ts";

const GABOR = { side: 7, wavelength: 6, spread: 1.8 };

/**
 * A sine wave under a bell, to two decimals. It is odd, so its weights add up to zero.
 * @param angle that of its stripes, in degrees anticlockwise from level
 */
export function gabor(angle: number) {
  const [sin, cos] = [Math.sin, Math.cos].map((of) => of((angle * Math.PI) / 180));
  const offsets = upTo(GABOR.side).map((i) => i - (GABOR.side - 1) / 2);
  return offsets.map((y) =>
    offsets.map((x) => {
      const wave = Math.sin((2 * Math.PI * (x * sin + y * cos)) / GABOR.wavelength);
      return Number((wave * Math.exp(-(x * x + y * y) / (2 * GABOR.spread ** 2))).toFixed(2)) + 0;
    }),
  );
}

const square = (weights: number[]) => folded(weights, Array(2).fill(Math.sqrt(weights.length)));

const PLAIN: Picture = {
  source: "cat",
  ink: [],
  colour: false,
  operation: "convolve",
  kernel: square([-1, -1, -1, -1, 8, -1, -1, -1, -1]),
  angle: null,
  stride: 1,
  padding: 0,
  dilation: 1,
  relu: false,
  size: 8,
  display: "signed",
};

export const EXAMPLES: Example<Picture>[] = [
  {
    id: "sobel",
    title: _("Sobel, upright"),
    note: _(
      "Positive where the picture brightens to the right, negative where it darkens, and zero where it is flat.",
    ),
    doc: { ...PLAIN, kernel: square([-1, 0, 1, -2, 0, 2, -1, 0, 1]) },
  },
  {
    id: "sobel-level",
    title: _("Sobel, level"),
    note: _("The same kernel turned on its side answers to level edges instead."),
    doc: { ...PLAIN, kernel: square([-1, -2, -1, 0, 0, 0, 1, 2, 1]) },
  },
  {
    id: "edges",
    title: _("Edges"),
    note: _(
      "Each pixel against its eight neighbours: fine detail of any direction is left, and nothing else.",
    ),
    doc: PLAIN,
  },
  {
    id: "sharpen",
    title: _("Sharpen"),
    note: _("The picture plus its own edges. The weights add up to 1, so its brightness stays."),
    doc: { ...PLAIN, kernel: square([0, -1, 0, -1, 5, -1, 0, -1, 0]), display: "picture" },
  },
  {
    id: "blur",
    title: _("Blur"),
    note: _("Each pixel becomes the mean of the 25 around it."),
    doc: { ...PLAIN, kernel: square(Array(25).fill(0.04)), display: "picture" },
  },
  {
    id: "gabor",
    title: _("Gabor"),
    note: _(
      "Stripes at one angle, like many filters in a trained network’s first layer. Turn it to pick out other lines.",
    ),
    doc: { ...PLAIN, kernel: gabor(45), angle: 45 },
  },
  {
    id: "max",
    title: _("Max pooling"),
    note: _("Bright details spread, and dark ones vanish."),
    doc: { ...PLAIN, operation: "max", display: "picture" },
  },
  {
    id: "average",
    title: _("Average pooling"),
    note: _("The same picture with fewer pixels."),
    doc: { ...PLAIN, operation: "average", display: "picture" },
  },
];
