/** Joining layers along their channels. Each gets back its own part of the gradient. */

/** @type {import("./ops.js").Operation} */
export const concat = {
  forward({ sources, y }) {
    let start = 0;
    for (const x of sources) {
      y.values.set(x.values, start);
      start += x.values.length;
    }
  },

  backward({ sources, y }) {
    let at = 0;
    for (const x of sources) for (let i = 0; i < x.grad.length; i++) x.grad[i] += y.grad[at++];
  },
};
