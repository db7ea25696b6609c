/** Well-known networks as stacks, without their ReLUs. Links name them, so they may not change. */

import { conv, dense, type Layer, pool, type Stack } from "./layers.ts";

export const PHOTO = [3, 224, 224];

const block = (filters: number, count: number): Layer[] => [
  ...Array(count).fill(conv(filters, 3, 1, 1)),
  pool(2),
];

export const LENET: Stack = {
  input: [1, 32, 32],
  layers: [conv(6, 5), pool(2), conv(16, 5), pool(2), ...dense(120, 84, 10)],
};

export const ALEXNET: Stack = {
  input: PHOTO,
  layers: [
    ...[conv(64, 11, 4, 2), pool(3, 2), conv(192, 5, 1, 2), pool(3, 2)],
    ...[384, 256, 256].map((filters) => conv(filters, 3, 1, 1)),
    pool(3, 2),
    ...dense(4096, 4096, 1000),
  ],
};

export const VGG: Stack = {
  input: PHOTO,
  layers: [
    block(64, 2),
    block(128, 2),
    block(256, 3),
    block(512, 3),
    block(512, 3),
    dense(4096, 4096, 1000),
  ].flat(),
};
