/** The operations that the page can run. The module of each has the name of its `kind`. */

import { activation } from "./activation.ts";
import { add } from "./add.ts";
import { batchnorm } from "./batchnorm.ts";
import { concat } from "./concat.ts";
import { conv } from "./conv.ts";
import { dropout } from "./dropout.ts";
import { flatten } from "./flatten.ts";
import { groupnorm } from "./groupnorm.ts";
import { layernorm } from "./layernorm.ts";
import { linear } from "./linear.ts";
import { logsoftmax } from "./logsoftmax.ts";
import { merge } from "./merge.ts";
import { multiply } from "./multiply.ts";
import { pad } from "./pad.ts";
import { pool } from "./pool.ts";
import { prelu } from "./prelu.ts";
import { relu } from "./relu.ts";
import { rescale } from "./rescale.ts";
import { reshape } from "./reshape.ts";
import { shuffle } from "./shuffle.ts";
import { softmax } from "./softmax.ts";
import { upsample } from "./upsample.ts";

export type Numbers = Float32Array | Float64Array;

/**
 * Values in storage order. `grad` holds, for each value, how fast the result changes with it.
 * Nothing that learns lies before one that `isFixed`, so a rule may leave its `grad` out.
 */
export type Variable = { shape: number[]; values: Numbers; grad?: Numbers; isFixed?: boolean };

export type Layer = Required<import("../engine.ts").Layer> & {
  mask: Float32Array;
  order: number[];
};

/**
 * One layer as it runs. `x` is the first of `sources`, and `y` is the output, which starts as zeros.
 */
export type Step<V = Variable> = {
  layer: Layer;
  sources: V[];
  x: V;
  y: V;
  weight?: Variable;
  bias?: Variable;
};

export interface Operation {
  /** Fills in `y.values`. */
  forward: (step: Step) => void;
  /**
   * From `y.grad`, adds to the `grad` of
   * each source, and of the weights if they have one.
   */
  backward: (step: Step<Required<Variable>>) => void;
  /**
   * What a unit's
   * working needs besides its `inputs`, in which null is padding.
   */
  terms?: (step: Step, unit: number[], inputs: (number | null)[]) => object;
}

export const OPERATIONS: Record<string, Operation> = {
  activation,
  add,
  batchnorm,
  concat,
  conv,
  flatten,
  groupnorm,
  layernorm,
  linear,
  logsoftmax,
  merge,
  multiply,
  pad,
  pool,
  prelu,
  relu,
  rescale,
  reshape,
  softmax,
  upsample,
};

/** By `function`, for the `other` layers that the Train page makes. */
const OTHERS: Record<string, Operation> = { dropout, shuffle };

export const ruleOf = (layer: Pick<Layer, "kind" | "function">) =>
  OPERATIONS[layer.kind] ?? OTHERS[layer.function];
