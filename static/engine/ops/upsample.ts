/** Resizing maps. A new cell is a weighted sum of old ones, which get its gradient by the same weights. */

import type { Operation, Step } from "./types.ts";

export const upsample: Operation = {
  forward(step) {
    step.y.values.fill(0);
    eachShare(step, (to, from, share) => (step.y.values[to] += share * step.x.values[from]));
  },

  backward(step) {
    eachShare(step, (to, from, share) => (step.x.grad[from] += share * step.y.grad[to]));
  },

  terms({ layer: { shares } }, [, row, column], read) {
    const across = shares[1][column];
    const weight = shares[0][row].map((down) => across.map((share) => down * share));
    const inputs = weight.map((own, i) => read.slice(i * own.length, (i + 1) * own.length));
    const products = weight.map((own, i) => own.map((each, j) => each * Number(inputs[i][j]) + 0));
    return { inputs, weight, products };
  },
};

function eachShare(
  { layer: { reads, shares }, x }: Step,
  visit: (to: number, from: number, share: number) => void,
) {
  const [channels, height, width] = x.shape;
  const [, down, across] = reads[0].map(({ taps }) => taps ?? []);
  for (let channel = 0, to = 0; channel < channels; channel++) {
    for (let row = 0; row < down.length; row++) {
      for (let column = 0; column < across.length; column++, to++) {
        for (const [i, oldRow] of down[row].entries()) {
          const start = (channel * height + oldRow) * width;
          for (const [j, oldColumn] of across[column].entries())
            visit(to, start + oldColumn, shares[0][row][i] * shares[1][column][j]);
        }
      }
    }
  }
}
