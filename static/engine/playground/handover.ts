/** The fragment of a playground link for one map of a network's layer. */

import { folded, type Tensor } from "../../common/arrays.ts";
import { fragmentOf } from "../../state/playground-link.ts";
import type { Layer, Working } from "../types.ts";
import { shapeOf, simplest } from "./nested.ts";
import { hasRoom, requireRoom } from "./rules.ts";

export type Learned = {
  layer: Layer;
  unit: number[];
  inputs: Tensor;
  weight?: Tensor;
  bias?: Tensor;
};

/** To the seven figures that a float32 holds. */
function listed({ shape, values }: Tensor) {
  requireRoom(shape);
  return folded(
    Array.from(values, (value) => Number(value.toPrecision(7))),
    shape.length ? shape : [1],
  );
}

export async function linkToLayer(
  { layer, unit: [map, y, x], inputs, weight, bias }: Learned,
  presenting: boolean,
) {
  const { window } = layer as Required<Layer>;
  const [size, stride, padding, dilation] = [
    window.size,
    window.stride,
    window.padding,
    window.dilation,
  ].map(simplest);
  const input = listed(inputs);
  const [tab, doc] =
    weight && bias
      ? [
          "convolution",
          {
            input,
            kernel: [listed(weight)],
            bias: listed(bias),
            stride,
            padding,
            dilation,
            flip: false,
            relu: false,
          },
        ]
      : [
          "pooling",
          { input, size, stride, padding, countPadding: layer.count_padding ?? true, rounds: 1 },
        ];
  const origin = `${layer.name},${map}`;
  return fragmentOf({ tab, doc, origin, cell: [0, y, x], presenting });
}

/**
 * Whether the page can hold a layer's input, and would make the same output of it.
 * @param input its shape
 */
export function fitsWhole(layer: Layer, input: number[]) {
  const { size, stride, padding, dilation } = (layer as Required<Layer>).window;
  const outputs = input.slice(-2).map((side, axis) => {
    const spare = side + 2 * padding[axis] - dilation[axis] * (size[axis] - 1) - 1;
    return Math.floor(spare / stride[axis]) + 1;
  });
  return hasRoom(input) && String(outputs) === String(layer.shape.slice(1));
}

/** One unit alone: its patch, as an input that gives a single cell. */
export function patchOf(layer: Layer, map: number, { inputs, weight, bias }: Working): Learned {
  const tensor = (numbers: any[]): Tensor => ({
    shape: shapeOf(numbers),
    values: Float32Array.from(numbers.flat(2)),
  });
  // A pool leaves out the padding that does not count, which lies in whole rows and columns.
  const rows = weight ? inputs : inputs.map((row) => row.filter((n: unknown) => n !== null));
  const patch = tensor(rows.filter(({ length }) => length));
  const window = { size: patch.shape.slice(-2), stride: [1, 1], padding: [0, 0], dilation: [1, 1] };
  const learned = weight ? { weight: tensor(weight), bias: tensor([bias]) } : {};
  return { layer: { ...layer, window }, unit: [map, 0, 0], inputs: patch, ...learned };
}
