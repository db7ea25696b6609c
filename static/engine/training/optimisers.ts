/** How a gradient becomes a change of weights. Each is as `torch.optim` has it. */

import type { Numbers } from "../ops/types.ts";

/** `memory` is how many numbers it keeps for each weight. `step` counts from 1. */
interface Optimiser {
  memory: number;
  update: (
    weights: Numbers,
    grad: Numbers,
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
      for (let i = 0; i < weights.length; i++) weights[i] -= rate * grad[i];
    },
  },

  // A velocity gathers the gradients, so those that agree add up and those that do not cancel.
  momentum: {
    memory: 1,
    update(weights, grad, [velocity], rate) {
      for (let i = 0; i < weights.length; i++) {
        velocity[i] = MOMENTUM * velocity[i] + grad[i];
        weights[i] -= rate * velocity[i];
      }
    },
  },

  // The mean gradient is divided by its usual size, so every weight moves by about the rate.
  adam: {
    memory: 2,
    update(weights, grad, [mean, square], rate, step) {
      const { first, second, epsilon } = ADAM;
      // Both averages start at 0, and these make up for that.
      const meanShare = 1 - first ** step;
      const squareShare = 1 - second ** step;
      for (let i = 0; i < weights.length; i++) {
        mean[i] = first * mean[i] + (1 - first) * grad[i];
        square[i] = second * square[i] + (1 - second) * grad[i] * grad[i];
        weights[i] -= (rate * mean[i]) / meanShare / (Math.sqrt(square[i] / squareShare) + epsilon);
      }
    },
  },
};
