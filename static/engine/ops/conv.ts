/**
 * Convolution: the same dense layer, applied to the patch under the window at every place.
 * With a column for each patch, that is one product of matrices: sums = filters × patches.
 */

import { folded, sizeOf, sum } from "../../common/arrays.ts";
import { channelsIn, setScaled, sumOf } from "../kernels/cells.ts";
import { addProduct, matrix, setProduct, transposed } from "../kernels/matrices.ts";
import { addFromColumns, depthwise, paddedShape } from "../kernels/windows.ts";
import { productsOf } from "./linear.ts";
import { patchesOf, piecesOf, roomForPatches, windowOf } from "./patches.ts";
import type { Layer, Operation, Variable } from "./types.ts";

export const conv: Operation = {
  forward(step, scratch) {
    const { layer, x, y, bias } = step;
    const weight = step.weight as Variable;
    if (isDepthwise(layer))
      depthwise(y.values, x.values, weight.values, windowOf(layer, x.shape), scratch);
    else {
      for (const piece of piecesOf(step)) {
        const patches = patchesOf(x.values, piece, scratch);
        setProduct(matrix(y.values, piece.sums), matrix(weight.values, piece.filters), patches);
      }
    }
    if (!bias) return;
    for (const [filter, cells] of channelsIn(y).entries())
      setScaled(y.values, 1, y.values, bias.values[filter], cells);
  },

  // A weight is used at every place, and a cell lies in several patches. Their gradients add up.
  backward(step, scratch) {
    const { x, y, bias } = step;
    const weight = step.weight as Variable;
    for (const piece of piecesOf(step)) {
      const grads = matrix(y.grad, piece.sums);
      if (weight.grad) {
        const patches = patchesOf(x.values, piece, scratch);
        addProduct(matrix(weight.grad, piece.filters), grads, transposed(patches));
      }
      if (x.isFixed) continue;
      const filters = matrix(weight.values, piece.filters);
      setProduct(matrix(scratch, piece.patches), transposed(filters), grads);
      addFromColumns(x.grad, piece.maps, piece.window, scratch);
    }
    if (!bias?.grad) return;
    for (const [filter, cells] of channelsIn(y).entries())
      bias.grad[filter] += sumOf(y.grad, cells);
  },

  room: (layer, input) =>
    Math.max(
      roomForPatches(layer),
      isDepthwise(layer) ? sizeOf(paddedShape(windowOf(layer, input))) : 0,
    ),

  terms(step, [filter], read) {
    const flat = productsOf(step, filter, read);
    const [, ...shape] = step.layer.weight_shape;
    const [inputs, weight, products] = [flat.inputs, flat.weight, flat.products].map((each) =>
      folded(each, shape),
    );
    const channelSums = products.map((channel) => sum(channel.flat()));
    return { inputs, weight, bias: flat.bias, products, channel_sums: channelSums };
  },
};

/** Each map has one filter to itself. A product with a single row is slow, so this has its own kernel. */
const isDepthwise = ({ groups, weight_shape: [filters, depth] }: Layer) =>
  depth === 1 && filters === groups;
