/** Worked examples of the backward pass, and of transposed convolution. */

import { folded } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import type { Backwards, Transposed } from "../documents.ts";
import type { Example } from "../types.ts";
import { counting, digits } from "./convolution.ts";

export const PLAIN: Backwards = {
  mode: "conv",
  input: [counting(3, 1)],
  kernel: [[counting(2, 1)]],
  bias: [0],
  upstream: folded([1, 0, 2, -1], [1, 2, 2]),
  window: 2,
  stride: 1,
  padding: 0,
  dilation: 1,
  relu: false,
};
const POOLED = {
  ...PLAIN,
  input: [digits("1324 5612 7230 1684")],
  upstream: folded([4, -8, 2, 6], [1, 2, 2]),
  stride: 2,
};

export const BACKWARDS: Example<Backwards>[] = [
  {
    id: "flipped-kernel",
    title: _("The flipped kernel"),
    note: _(
      "The middle cell lay in all four windows, each time under another weight. So the gradients meet the kernel turned by half a turn.",
    ),
    doc: PLAIN,
    cell: [0, 1, 1],
  },
  {
    id: "one-output",
    title: _("One output"),
    note: _(
      "With a gradient at one output alone, the input gets a copy of the kernel, and the kernel a copy of the window.",
    ),
    doc: { ...PLAIN, upstream: [digits("00 01")] },
    cell: [0, 1, 2],
  },
  {
    id: "shared-weight",
    title: _("A shared weight"),
    note: _("Each weight was used in all nine windows, so its gradient is a sum of nine products."),
    doc: {
      ...PLAIN,
      input: [digits("1201 0132 2100 1012")],
      upstream: folded([1, 0, -1, 2, 1, 0, 0, -1, 1], [1, 3, 3]),
    },
    cell: [1, 0, 0],
  },
  {
    id: "relu-gate",
    title: _("ReLU’s gate"),
    note: _(
      "The top two sums were negative. ReLU turned them to 0, and lets no gradient back through them.",
    ),
    doc: { ...PLAIN, bias: [-50], relu: true, upstream: folded([5, 5, 2, -1], [1, 2, 2]) },
    cell: [0, 1, 1],
  },
  {
    id: "winner",
    title: _("The winner takes all"),
    note: _(
      "Only the largest cell of each window reached the output, so it alone gets that window’s gradient.",
    ),
    doc: { ...POOLED, mode: "max" },
    cell: [0, 1, 1],
  },
  {
    id: "shared-out",
    title: _("An average shares"),
    note: _("Each cell made a quarter of its window’s output, and gets a quarter of the gradient."),
    doc: { ...POOLED, mode: "average" },
  },
  {
    id: "two-filters",
    title: _("Two filters"),
    note: _("Both filters read the same input, so what comes back through them adds up."),
    doc: {
      ...PLAIN,
      kernel: folded([1, 2, 3, 4, 1, 0, 0, -1], [2, 1, 2, 2]),
      bias: [0, 0],
      upstream: folded([1, 0, 2, -1, 0, 3, 1, 1], [2, 2, 2]),
    },
    cell: [0, 1, 1],
  },
];

const STAMP = {
  input: counting(2, 1),
  kernel: counting(2, 1),
  stride: 1,
  padding: 0,
  dilation: 1,
  extra: 0,
};

export const TRANSPOSED: Example<Transposed>[] = [
  {
    id: "stamps",
    title: _("Stamps"),
    note: _(
      "Each input lays a copy of the kernel on the output, scaled by its own value. Where the copies overlap, they add up.",
    ),
    doc: STAMP,
    cell: [0, 1, 1],
  },
  {
    id: "doubling",
    title: _("Twice the size"),
    note: _(
      "With a stride of 2 the copies lie side by side. A decoder uses this to make its maps larger.",
    ),
    doc: { ...STAMP, kernel: digits("11 11"), stride: 2 },
  },
  {
    id: "checkerboard",
    title: _("A checkerboard"),
    note: _(
      "A 3×3 kernel with a stride of 2 overlaps unevenly. Even a flat input comes out as a checkerboard.",
    ),
    doc: {
      ...STAMP,
      input: digits("111 111 111"),
      kernel: digits("111 111 111"),
      stride: 2,
      padding: 1,
    },
    cell: [0, 1, 1],
  },
];
