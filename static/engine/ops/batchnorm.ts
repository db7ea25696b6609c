/**
 * Batch norm gives each channel a mean of 0 and a spread of 1, and then a learned scale and shift.
 * In training it measures the batch, and keeps running averages. Afterwards it uses those.
 */

import {
  addScaled,
  type Cells,
  channelsIn,
  momentsOf,
  setScaled,
  sumOf,
  sumOfProducts,
} from "../kernels/cells.ts";
import type { Operation, Step } from "./types.ts";

/** A batch's share in the running averages, as in PyTorch. */
const MOMENTUM = 0.1;

export const batchnorm: Operation = {
  forward(step) {
    const {
      layer: { running },
      x,
      y,
    } = step;
    for (const [channel, cells] of channelsIn(x).entries()) {
      const { mean, variance, deviation, scale, shift } = settingsOf(step, channel, cells);
      const gain = scale / deviation;
      setScaled(y.values, gain, x.values, shift - gain * mean, cells);
      if (!running) continue;
      // A sample's variance falls short of that of all the data, by this share.
      const share = 1 - 1 / (cells.count * cells.length);
      running.mean[channel] += MOMENTUM * (mean - running.mean[channel]);
      running.variance[channel] += MOMENTUM * (variance / share - running.variance[channel]);
    }
  },

  backward(step) {
    const {
      layer: { running },
      x,
      y,
      weight,
      bias,
    } = step;
    for (const [channel, cells] of channelsIn(x).entries()) {
      const { mean, deviation, scale } = settingsOf(step, channel, cells);
      const gain = scale / deviation;
      addScaled(x.grad, gain, y.grad, 0, cells);
      if (!running && !weight?.grad && !bias?.grad) continue;
      const ofShift = sumOf(y.grad, cells);
      const ofScale = sumOfProducts(y.grad, 0, x.values, mean, cells) / deviation;
      if (weight?.grad) weight.grad[channel] += ofScale;
      if (bias?.grad) bias.grad[channel] += ofShift;
      if (!running) continue;
      // A value also moves its batch's mean and deviation, which takes two terms off its gradient.
      const byMean = (gain * ofShift) / (cells.count * cells.length);
      const bySpread = (gain * ofScale) / (cells.count * cells.length) / deviation;
      addScaled(x.grad, -bySpread, x.values, bySpread * mean - byMean, cells);
    }
  },

  terms(step, [channel]) {
    const { mean, deviation, scale, shift } = settingsOf(step, channel);
    return { mean, deviation, scale, shift };
  },
};

function settingsOf({ layer, x, weight, bias }: Step, channel: number, cells?: Cells) {
  const { mean, variance } = layer.running
    ? momentsOf(x.values, cells)
    : { mean: layer.mean[channel], variance: layer.variance[channel] };
  return {
    mean,
    variance,
    deviation: Math.sqrt(variance + layer.epsilon),
    scale: weight?.values[channel] ?? 1,
    shift: bias?.values[channel] ?? 0,
  };
}
