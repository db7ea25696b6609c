/** How a gradient becomes a change of weights. Each is as `torch.optim` has it. */

import { addOverRoots, addScaled, mixInSquares, setMix } from "../kernels/cells.ts";

/** `memory` is how many numbers it keeps for each weight. `step` counts from 1. */
interface Optimiser {
  memory: number;
  update: (
    weights: Float32Array,
    grad: Float32Array,
    memory: Float32Array[],
    rate: number,
    step: number,
  ) => void;
}

const MOMENTUM = 0.9;
const ADAM = { first: 0.9, second: 0.999, epsilon: 1e-8 };

export const OPTIMISERS: Record<string, Optimiser> = {
  sgd: {
    memory: 0,
    update(weights, grad, _memory, rate) {
      addScaled(weights, -rate, grad);
    },
  },

  // A velocity gathers the gradients, so those that agree add up and those that do not cancel.
  momentum: {
    memory: 1,
    update(weights, grad, [velocity], rate) {
      setMix(velocity, MOMENTUM, velocity, 1, grad);
      addScaled(weights, -rate, velocity);
    },
  },

  // The mean gradient is divided by its usual size, so every weight moves by about the rate.
  adam: {
    memory: 2,
    update(weights, grad, [mean, square], rate, step) {
      const { first, second, epsilon } = ADAM;
      setMix(mean, first, mean, 1 - first, grad);
      mixInSquares(square, second, grad, 1 - second);
      // Both averages start at 0, and these make up for that.
      const meanShare = 1 - first ** step;
      const rootShare = Math.sqrt(1 - second ** step);
      addOverRoots(weights, (-rate * rootShare) / meanShare, mean, square, epsilon * rootShare);
    },
  },
};
