/** Batch norm, once trained: a fixed shift and scale for each channel. */

import type { Operation, Step } from "./types.ts";

export const batchnorm: Operation = {
  forward(step) {
    const { x, y } = step;
    const run = y.values.length / y.shape[0];
    for (let channel = 0; channel < y.shape[0]; channel++) {
      const { mean, deviation, scale, shift } = settingsOf(step, [channel]);
      const gain = scale / deviation;
      for (let i = channel * run; i < (channel + 1) * run; i++)
        y.values[i] = (x.values[i] - mean) * gain + shift;
    }
  },

  backward(step) {
    const { x, y, weight, bias } = step;
    const run = y.values.length / y.shape[0];
    for (let channel = 0; channel < y.shape[0]; channel++) {
      const { mean, deviation, scale } = settingsOf(step, [channel]);
      const gain = scale / deviation;
      for (let i = channel * run; i < (channel + 1) * run; i++) {
        x.grad[i] += y.grad[i] * gain;
        if (weight?.grad) weight.grad[channel] += (y.grad[i] * (x.values[i] - mean)) / deviation;
        if (bias?.grad) bias.grad[channel] += y.grad[i];
      }
    }
  },

  terms: settingsOf,
};

function settingsOf({ layer, weight, bias }: Step, [channel]: number[]) {
  return {
    mean: layer.mean[channel],
    deviation: Math.sqrt(layer.variance[channel] + layer.epsilon),
    scale: weight?.values[channel] ?? 1,
    shift: bias?.values[channel] ?? 0,
  };
}
