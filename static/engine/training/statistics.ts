/** How each layer with weights fares in training. `watch` measures the same of a loop in Python. */

import { channelsIn, momentsOf, sumOf, sumOfProducts } from "../kernels/cells.ts";
import type { Network } from "../network/network.ts";
import { outputOf, type Pass } from "../network/pass.ts";
import type { Layer } from "../ops/types.ts";
import { hasFilters } from "./build.ts";
import type { Point } from "./run.ts";

export type Statistics = NonNullable<Point["layers"]>;

const weighted = ({ layers }: Network) => layers.filter(hasFilters);

const finite = (value: number) => (Number.isFinite(value) ? value : null);

const lengthOf = (values: Float32Array) => Math.sqrt(sumOfProducts(values, 0, values, 0));

/**
 * Measures a batch whose gradients are known, and the step that `update` then takes.
 * @param learning the parameters that have a gradient
 */
export function measured(pass: Pass, learning: string[], update: () => void): Statistics {
  const before = weighted(pass.network).map(({ name }) => {
    const key = `${name}.weight`;
    const weight = learning.includes(key) ? pass.parameters.get(key) : undefined;
    const gradient = weight && lengthOf(weight.grad) / Math.sqrt(weight.grad.length);
    return { name, weight, gradient, old: weight?.values.slice() };
  });
  update();
  const entries = before.map(({ name, weight, gradient = Number.NaN, old = [] }) => {
    let change = 0;
    let length = 0;
    for (let i = 0; weight && i < old.length; i++) {
      change += (weight.values[i] - old[i]) ** 2;
      length += old[i] ** 2;
    }
    const spread = Math.sqrt(momentsOf(outputOf(pass, name).values).variance);
    const update = finite(Math.sqrt(change / length));
    return [name, { spread: finite(spread), dead: null, gradient: finite(gradient), update }];
  });
  return Object.fromEntries(entries);
}

/** Counts the filters or units of each layer that its ReLU lets nothing through from. */
export class DeadUnits {
  /** By layer: its ReLU, and the channels that have yet to fire. */
  #silent = new Map<string, { relu: Layer; channels: Set<number> }>();

  constructor(network: Network) {
    for (const layer of weighted(network)) {
      const later = network.layers.slice(network.layers.indexOf(layer) + 1);
      const relu = later.find(({ kind }) => !["batchnorm", "pool", "add"].includes(kind));
      if (relu?.kind !== "relu") continue;
      this.#silent.set(layer.name, { relu, channels: new Set(Array(layer.shape[0]).keys()) });
    }
  }

  add(pass: Pass) {
    for (const { relu, channels } of this.#silent.values()) {
      if (!channels.size) continue;
      const output = outputOf(pass, relu.name);
      const cells = channelsIn(output);
      for (const one of channels) if (sumOf(output.values, cells[one]) > 0) channels.delete(one);
    }
  }

  /** By layer. */
  shares(): Record<string, number> {
    const silent = [...this.#silent];
    return Object.fromEntries(
      silent.map(([name, { relu, channels }]) => [name, channels.size / relu.shape[0]]),
    );
  }
}
