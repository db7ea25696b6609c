/** Stacks of layers, from a single convolution to the classic networks. */

import { _ } from "../../../common/text.ts";
import { ALEXNET, LENET, PHOTO, VGG } from "../../../engine/stack/landmarks.ts";
import { conv, dense, pool, type Stack } from "../../../engine/stack/layers.ts";
import type { Example } from "../types.ts";

const SMALL = [3, 32, 32];

export const EXAMPLES: Example<Stack>[] = [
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
    doc: LENET,
  },
  {
    id: "alexnet",
    title: _("AlexNet"),
    note: _(
      "In its single-tower form, without the ReLUs. Convolutions do most of the work; dense layers hold most of the weights.",
    ),
    doc: ALEXNET,
  },
  {
    id: "vgg",
    title: _("VGG-16"),
    note: _(
      "Thirteen 3×3 convolutions, shown without the ReLUs. The maps shrink as the channels grow.",
    ),
    doc: VGG,
  },
];
