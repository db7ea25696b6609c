/** What the rule of an operation is given, and what it must do. */

import type { Numbers } from "../kernels/heap.ts";
import type { Layer as Described } from "../types.ts";

/**
 * Values in storage order. `grad` holds, for each value, how fast the result changes with it.
 * A layer's `shape` is that of one example, and its values may be of a batch, one after another.
 * Nothing that learns lies before one that `isFixed`, so a rule may leave its `grad` out.
 */
export type Variable = { shape: number[]; values: Numbers; grad?: Numbers; isFixed?: boolean };

export type Layer = Required<Described> & {
  /** Dropout's, for a whole batch. */
  mask: Float32Array;
  order: number[];
  /** A batch norm has these only in training, which updates them in place. */
  running?: { mean: Float32Array; variance: Float32Array };
};

/** One layer as it runs. `x` is the first of `sources`, and `y` is the output. */
export type Step<V = Variable> = {
  layer: Layer;
  sources: V[];
  x: V;
  y: V;
  weight?: Variable;
  bias?: Variable;
};

/** All the arrays that `forward` and `backward` get are on the kernels' heap. */
export interface Operation {
  /** Fills in `y.values`. */
  forward: (step: Step, scratch: Numbers) => void;
  /** From `y.grad`, adds to the `grad` of each source, and of the weights if they have one. */
  backward: (step: Step<Required<Variable>>, scratch: Numbers) => void;
  /** How many numbers those two need in `scratch`, given the source's shape and the batch's size. */
  room?: (layer: Layer, input: number[], batch: number) => number;
  /** What a unit's working needs besides its `inputs`, in which null is padding. */
  terms?: (step: Step, unit: number[], inputs: (number | null)[]) => object;
}
