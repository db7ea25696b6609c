/** Convolution: the same dense layer, applied to the patch under the window at every place. */

import { folded, sizeOf, sum, upTo } from "../../common/arrays.ts";
import { productsOf, weightedSums } from "./linear.ts";
import { copyPatches, dropBorder, type Padded, withBorder, zerosLike } from "./patches.ts";
import type { Operation, Step, Variable } from "./types.ts";

export const conv: Operation = {
  forward(step) {
    const { x, y } = step;
    const [, rows, columns] = y.shape;
    const size = sizeOf(step.layer.weight_shape.slice(1));
    const padded = withBorder(step, x.values);
    const patches = zerosLike(x.values, columns * size);
    for (const { first, count, start, weight, bias } of groupsOf(step, padded)) {
      const sums = zerosLike(y.values, count * columns);
      for (let row = 0; row < rows; row++) {
        copyPatches(padded, start + row * padded.down, patches);
        weightedSums(weight.values, bias?.values, patches, sums, size);
        for (let filter = 0, i = 0; filter < count; filter++) {
          const at = ((first + filter) * rows + row) * columns;
          for (let column = 0; column < columns; column++) y.values[at + column] = sums[i++];
        }
      }
    }
  },

  // A weight is used at every place, and a cell lies in several patches. Their gradients add up.
  backward(step) {
    const { x, y } = step;
    const [, rows, columns] = y.shape;
    const padded = withBorder(step, x.values);
    const { values, taps, down, across } = padded;
    const grads = withBorder(step, x.grad).values;
    for (const { first, count, start, weight, bias } of groupsOf(step, padded)) {
      for (let filter = 0, at = first * rows * columns; filter < count; filter++) {
        const { values: kernel, grad: kernelGrad } = partOf(weight, filter, count);
        for (let place = 0; place < rows * columns; place++) {
          const grad = y.grad[at++];
          if (grad === 0) continue; // After a ReLU or a max pool, most are.
          const corner = start + Math.floor(place / columns) * down + (place % columns) * across;
          if (!x.isFixed)
            for (let i = 0; i < taps.length; i++) grads[corner + taps[i]] += grad * kernel[i];
          if (kernelGrad)
            for (let i = 0; i < taps.length; i++) kernelGrad[i] += grad * values[corner + taps[i]];
          if (bias?.grad) bias.grad[filter] += grad;
        }
      }
    }
    dropBorder({ ...padded, values: grads }, x.grad);
  },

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

/**
 * The filters fall into groups, each with its own input channels. Usually there is just one.
 * `first` and `count` are of its filters, and its channels begin at `start` in `padded`.
 */
function groupsOf({ layer: { groups }, y, weight, bias }: Step, padded: Padded) {
  const count = y.shape[0] / groups;
  return upTo(groups).map((group) => {
    const start = (group * padded.values.length) / groups;
    const own = {
      weight: partOf(weight as Variable, group, groups),
      bias: bias && partOf(bias, group, groups),
    };
    return { first: group * count, count, start, ...own };
  });
}

/** One of `count` equal runs. */
function partOf(
  { values, grad }: Omit<Variable, "shape">,
  index: number,
  count: number,
): Omit<Variable, "shape"> {
  const ends = [index, index + 1].map((end) => (end * values.length) / count);
  return { values: values.subarray(...ends), grad: grad?.subarray(...ends) };
}
