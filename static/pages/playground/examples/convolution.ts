/** Worked examples of convolution. */

import { folded, upTo } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import type { Convolution } from "../documents.ts";
import type { Example } from "../types.ts";

/** One digit for each cell, and a space between rows. */
export const digits = (rows: string) => rows.split(" ").map((row) => [...row].map(Number));

export const counting = (side: number, first: number): number[][] =>
  folded(
    upTo(side * side).map((i) => i + first),
    [side, side],
  );

const SQUARE = digits("00000 01110 01110 01110 00000");
const COLOURS = ["1201 0132 2100 1012", "0110 2011 1302 0121", "2010 1101 0213 1100"].map(digits);
const FILTER = folded([1, 0, 0, -1, 0, 1, 1, 0, -1, 0, 0, 2], [3, 2, 2]);
const PLAIN = { bias: [0], stride: 1, padding: 0, dilation: 1, flip: false, relu: false };

/**
 * @param kernel in reading order
 * @param rows the kernel's
 */
function single(
  input: number[][],
  kernel: number[],
  rows: number,
  settings?: Partial<Convolution>,
): Convolution {
  return {
    input: [input],
    kernel: folded(kernel, [1, 1, rows, kernel.length / rows]),
    ...PLAIN,
    ...settings,
  };
}

export const EXAMPLES: Example<Convolution>[] = [
  {
    id: "horizontal-edge",
    title: _("Horizontal edge"),
    note: _("The row below minus the row above: it answers only where dark meets bright."),
    doc: single(digits("00000 00000 11111 11111 11111"), [-1, -1, -1, 0, 0, 0, 1, 1, 1], 3),
  },
  {
    id: "vertical-edge",
    title: _("Vertical edge"),
    note: _(
      "The square’s two sides give opposite signs. Switch on ReLU, and only one side is left.",
    ),
    doc: single(SQUARE, [1, 0, -1, 1, 0, -1, 1, 0, -1], 3),
  },
  {
    id: "sharpen",
    title: _("Sharpen"),
    note: _(
      "The weights add up to 1, so the flat middle stays as it is while the rim is exaggerated.",
    ),
    doc: single(SQUARE, [-1, -1, -1, -1, 9, -1, -1, -1, -1], 3),
  },
  {
    id: "texture",
    title: _("Texture"),
    note: _(
      "The same square through another kernel: what a map shows depends on the weights alone.",
    ),
    doc: single(SQUARE, [1, 1, 1, 1, -7, 1, 1, 1, 1], 3),
  },
  {
    id: "no-flip",
    title: _("No flip"),
    note: _(
      "A network lays the kernel on the window just as it is written. Mathematics calls this correlation.",
    ),
    doc: single(counting(3, 1), [1, 2, 3, 4], 2),
  },
  {
    id: "flipped",
    title: _("Flipped"),
    note: _(
      "Convolution as mathematics defines it: the kernel’s last weight meets the window’s first cell.",
    ),
    doc: single(counting(3, 1), [1, 2, 3, 4], 2, { flip: true }),
  },
  {
    id: "one-row",
    title: _("One row"),
    note: _("A kernel need not be square. This one measures the slope from left to right."),
    doc: single(counting(3, 1), [1, 0, -1], 1),
  },
  {
    id: "same-padding",
    title: _("Same padding"),
    note: _(
      "Zeros keep the output as large as the input. With an even kernel, the odd row and column go last.",
    ),
    doc: single(counting(3, 1), [1, 1, 1, 1], 2, { padding: "same" }),
    cell: [0, 2, 2],
  },
  {
    id: "stride",
    title: _("Stride"),
    note: _("The window moves two cells at a time, and never reaches the last row or column."),
    doc: single(counting(6, 0), [0, 0, 0, 0, 1, 0, 0, 0, 0], 3, { stride: 2 }),
    cell: [0, 1, 1],
  },
  {
    id: "dilation",
    title: _("Dilation"),
    note: _("With gaps between them, nine weights cover 5×5 cells."),
    doc: single(counting(7, 0), [1, 0, -1, 2, 0, -2, 1, 0, -1], 3, { dilation: 2 }),
  },
  {
    id: "channels",
    title: _("Three channels"),
    note: _(
      "A filter has one kernel for each channel. Their partial sums and the bias add up to one map.",
    ),
    doc: { input: COLOURS, kernel: [FILTER], ...PLAIN, bias: [1] },
  },
  {
    id: "filters",
    title: _("Two filters"),
    note: _("Each filter makes a map of its own. These are the next layer’s channels."),
    doc: {
      input: [SQUARE],
      kernel: folded([1, 0, -1, 1, 0, -1, 1, 0, -1, -1, -1, -1, 0, 0, 0, 1, 1, 1], [2, 1, 3, 3]),
      ...PLAIN,
      bias: [0, -1],
      relu: true,
    },
    cell: [1, 0, 1],
  },
  {
    id: "groups",
    title: _("Two groups"),
    note: _(
      "Each filter reads only its own group’s channels, so it needs half the weights. With a group for every channel, this is a depthwise convolution.",
    ),
    doc: {
      input: COLOURS.slice(0, 2),
      kernel: FILTER.slice(0, 2).map((kernel) => [kernel]),
      ...PLAIN,
      bias: [0, 0],
      groups: 2,
    },
  },
];
