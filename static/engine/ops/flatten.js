/** Flattening changes only the shape, so values and gradients pass through as they are. */

/** @type {import("./ops.js").Operation} */
export const flatten = {
  forward({ x, y }) {
    y.values.set(x.values);
  },

  backward({ x, y }) {
    for (let i = 0; i < y.grad.length; i++) x.grad[i] += y.grad[i];
  },
};
