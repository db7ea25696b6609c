/** The operations that the page can run. The module of each has the name of its `kind`. */

import { activation } from "./activation.ts";
import { add } from "./add.ts";
import { batchnorm } from "./batchnorm.ts";
import { concat } from "./concat.ts";
import { conv } from "./conv.ts";
import { dropout } from "./dropout.ts";
import { perExample } from "./examples.ts";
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
import type { Layer, Operation } from "./types.ts";
import { upsample } from "./upsample.ts";

export const OPERATIONS: Record<string, Operation> = {
  activation,
  add,
  batchnorm,
  concat: perExample(concat),
  conv,
  flatten,
  groupnorm: perExample(groupnorm),
  layernorm: perExample(layernorm),
  linear,
  logsoftmax: perExample(logsoftmax),
  merge: perExample(merge),
  multiply: perExample(multiply),
  pad: perExample(pad),
  pool,
  prelu: perExample(prelu),
  relu,
  rescale: perExample(rescale),
  reshape: perExample(reshape),
  softmax: perExample(softmax),
  upsample: perExample(upsample),
};

/** By `function`, for the `other` layers that the Train page makes. */
const OTHERS: Record<string, Operation> = { dropout, shuffle: perExample(shuffle) };

export const ruleOf = (layer: Pick<Layer, "kind" | "function">) =>
  OPERATIONS[layer.kind] ?? OTHERS[layer.function];
