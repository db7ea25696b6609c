/** The sum of two layers. Each of them gets the whole gradient. */

import { addScaled, setMix } from "../kernels/cells.ts";
import type { Operation } from "./types.ts";

export const add: Operation = {
  forward: ({ sources: [a, b], y }) => setMix(y.values, 1, a.values, 1, b.values),

  backward({ sources, y }) {
    for (const x of sources) addScaled(x.grad, 1, y.grad);
  },

  terms: ({ layer: { sources, shortcut } }) =>
    shortcut ? { shortcut: sources.indexOf(shortcut) } : {},
};
