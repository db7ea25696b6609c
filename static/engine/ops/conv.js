/** Convolution: the same dense layer, applied to the patch under the window at every place. */

import { folded, sizeOf, sum, upTo } from "../../common/arrays.js";
import { productsOf, weightedSums, weightedSumsBackward } from "./linear.js";
import { addPatches, copyPatches, dropBorder, withBorder, zerosLike } from "./patches.js";

/** @import {Step, Variable} from "./ops.js" */
/** @import {Padded} from "./patches.js" */

/** @type {import("./ops.js").Operation} */
export const conv = {
  forward(step) {
    const { x, y } = step;
    const [[, rows, columns], size] = [y.shape, sizeOf(step.layer.weight_shape.slice(1))];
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
    const [[, rows, columns], size] = [y.shape, sizeOf(step.layer.weight_shape.slice(1))];
    const [padded, paddedGrad] = [withBorder(step, x.values), withBorder(step, x.grad)];
    const [values, grad] = [x.values, x.grad].map((like) => zerosLike(like, columns * size));
    for (const { first, count, start, weight, bias } of groupsOf(step, padded)) {
      const grads = zerosLike(y.grad, count * columns);
      for (let row = 0; row < rows; row++) {
        for (let filter = 0, i = 0; filter < count; filter++) {
          const at = ((first + filter) * rows + row) * columns;
          for (let column = 0; column < columns; column++) grads[i++] = y.grad[at + column];
        }
        copyPatches(padded, start + row * padded.down, values);
        weightedSumsBackward(weight, bias, { values, grad: grad.fill(0) }, grads, size);
        addPatches(paddedGrad, start + row * padded.down, grad);
      }
    }
    dropBorder(paddedGrad, x.grad);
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
 * @param {Step} step
 * @param {Padded} padded
 */
function groupsOf({ layer: { groups }, y, weight, bias }, padded) {
  const count = y.shape[0] / groups;
  return upTo(groups).map((group) => {
    /** @param {Variable} whole */
    const part = ({ values, grad }) => {
      const ends = [group, group + 1].map((end) => (end * values.length) / groups);
      return { values: values.subarray(...ends), grad: grad?.subarray(...ends) };
    };
    const start = (group * padded.values.length) / groups;
    const own = { weight: part(/** @type {Variable} */ (weight)), bias: bias && part(bias) };
    return { first: group * count, count, start, ...own };
  });
}
