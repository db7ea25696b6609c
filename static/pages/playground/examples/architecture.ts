/** Stacks of layers, from a single convolution to the classic networks. */

import { _ } from "../../../common/text.ts";
import type { Doc, Layer } from "../tabs/architecture.ts";
import type { Example } from "../types.ts";

export const conv = (filters: number, kernel: number, stride = 1, padding = 0): Layer => ({
  kind: "conv",
  filters,
  kernel,
  stride,
  padding,
  dilation: 1,
});

export const pool = (size: number, stride: number | null = null): Layer => ({
  kind: "pool",
  size,
  stride,
  padding: 0,
});

const dense = (...sizes: number[]): Layer[] => [
  { kind: "flatten" },
  ...sizes.map((units) => ({ kind: "linear" as const, units })),
];

const block = (filters: number, count: number): Layer[] => [
  ...Array(count).fill(conv(filters, 3, 1, 1)),
  pool(2),
];

const [SMALL, PHOTO] = [
  [3, 32, 32],
  [3, 224, 224],
];

export const EXAMPLES: Example<Doc>[] = [
  {
    id: "two-convolutions",
    title: _("Two convolutions"),
    note: _("Six 5×5 filters over three channels take 450 weights, however large the picture is."),
    doc: { input: SMALL, layers: [conv(6, 5), conv(10, 5)] },
  },
  {
    id: "dense",
    title: _("Dense instead"),
    note: _("On the same picture, just ten dense units take 30,720 weights."),
    doc: { input: SMALL, layers: dense(10) },
  },
  {
    id: "dense-photo",
    title: _("Dense on a photo"),
    note: _(
      "A thousand units, each connected to every value of a photo, take 150,528,000 weights.",
    ),
    doc: { input: PHOTO, layers: dense(1000) },
  },
  {
    id: "shrinking",
    title: _("7 to 5"),
    note: _("A 3×3 kernel fits in five places along a side of seven."),
    doc: { input: [1, 7, 7], layers: [conv(1, 3)] },
  },
  {
    id: "stride",
    title: _("7 to 3"),
    note: _("A stride of 2 keeps every other place, with the same nine weights."),
    doc: { input: [1, 7, 7], layers: [conv(1, 3, 2)] },
  },
  {
    id: "padding",
    title: _("7 stays 7"),
    note: _("One ring of padding gives back what a 3×3 kernel takes off."),
    doc: { input: [1, 7, 7], layers: [conv(1, 3, 1, 1)] },
  },
  {
    id: "halving",
    title: _("Pooling halves"),
    note: _("A 2×2 pool leaves a quarter of the values, and has nothing to learn."),
    doc: { input: PHOTO, layers: [pool(2)] },
  },
  {
    id: "two-small",
    title: _("3×3 twice"),
    note: _("A unit of the second 3×3 layer sees 5×5 pixels: depth widens the receptive field."),
    doc: { input: SMALL, layers: [conv(1, 3), conv(1, 3)] },
  },
  {
    id: "lenet",
    title: _("LeNet-5"),
    note: _(
      "The network of the Explore page. Its ReLUs are left out here, since they change no count.",
    ),
    doc: {
      input: [1, 32, 32],
      layers: [conv(6, 5), pool(2), conv(16, 5), pool(2), ...dense(120, 84, 10)],
    },
  },
  {
    id: "alexnet",
    title: _("AlexNet"),
    note: _(
      "In its single-tower form, without the ReLUs. Convolutions do most of the work; dense layers hold most of the weights.",
    ),
    doc: {
      input: PHOTO,
      layers: [
        ...[conv(64, 11, 4, 2), pool(3, 2), conv(192, 5, 1, 2), pool(3, 2)],
        ...[384, 256, 256].map((filters) => conv(filters, 3, 1, 1)),
        pool(3, 2),
        ...dense(4096, 4096, 1000),
      ],
    },
  },
  {
    id: "vgg",
    title: _("VGG-16"),
    note: _(
      "Thirteen 3×3 convolutions, shown without the ReLUs. The maps shrink as the channels grow.",
    ),
    doc: {
      input: PHOTO,
      layers: [
        block(64, 2),
        block(128, 2),
        block(256, 3),
        block(512, 3),
        block(512, 3),
        dense(4096, 4096, 1000),
      ].flat(),
    },
  },
];
