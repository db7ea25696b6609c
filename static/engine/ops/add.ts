/** The sum of two layers. Each of them gets the whole gradient. */

import type { Operation } from "./types.ts";

export const add: Operation = {
  forward({ sources: [a, b], y }) {
    for (let i = 0; i < y.values.length; i++) y.values[i] = a.values[i] + b.values[i];
  },

  backward({ sources, y }) {
    for (const x of sources) for (let i = 0; i < y.grad.length; i++) x.grad[i] += y.grad[i];
  },

  terms: ({ layer: { sources, shortcut } }) =>
    shortcut ? { shortcut: sources.indexOf(shortcut) } : {},
};
