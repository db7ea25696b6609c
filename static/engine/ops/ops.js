/** The operations that the page can run. The module of each has the name of its `kind`. */

import { activation } from "./activation.js";
import { add } from "./add.js";
import { batchnorm } from "./batchnorm.js";
import { concat } from "./concat.js";
import { conv } from "./conv.js";
import { dropout } from "./dropout.js";
import { flatten } from "./flatten.js";
import { groupnorm } from "./groupnorm.js";
import { layernorm } from "./layernorm.js";
import { linear } from "./linear.js";
import { logsoftmax } from "./logsoftmax.js";
import { merge } from "./merge.js";
import { multiply } from "./multiply.js";
import { pad } from "./pad.js";
import { pool } from "./pool.js";
import { prelu } from "./prelu.js";
import { relu } from "./relu.js";
import { rescale } from "./rescale.js";
import { reshape } from "./reshape.js";
import { shuffle } from "./shuffle.js";
import { softmax } from "./softmax.js";
import { upsample } from "./upsample.js";

/** @typedef {Float32Array | Float64Array} Numbers */

/**
 * Values in storage order. `grad` holds, for each value, how fast the result changes with it.
 * Nothing that learns lies before one that `isFixed`, so a rule may leave its `grad` out.
 * @typedef {{shape: number[], values: Numbers, grad?: Numbers, isFixed?: boolean}} Variable
 */

/** @typedef {Required<import("../engine.js").Layer> & {mask: Float32Array, order: number[]}} Layer */

/**
 * One layer as it runs. `x` is the first of `sources`, and `y` is the output, which starts as zeros.
 * @template [V=Variable]
 * @typedef {{layer: Layer, sources: V[], x: V, y: V, weight?: Variable, bias?: Variable}} Step
 */

/**
 * @typedef {object} Operation
 * @property {(step: Step) => void} forward fills in `y.values`
 * @property {(step: Step<Required<Variable>>) => void} backward from `y.grad`, adds to the `grad` of
 *   each source, and of the weights if they have one
 * @property {(step: Step, unit: number[], inputs: (number | null)[]) => object} [terms] what a unit's
 *   working needs besides its `inputs`, in which null is padding
 */

/** @type {Record<string, Operation>} */
export const OPERATIONS = {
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

/** @type {Record<string, Operation>} by `function`, for the `other` layers that the Train page makes */
const OTHERS = { dropout, shuffle };

/** @param {Pick<Layer, "kind" | "function">} layer */
export const ruleOf = (layer) => OPERATIONS[layer.kind] ?? OTHERS[layer.function];
