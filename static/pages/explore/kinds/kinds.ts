/** What the page says and draws for each kind of layer. A new kind goes with its family, and here. */

import type { Layer } from "../../../engine/engine.ts";
import { activation, isRelu6, logsoftmax, prelu, relu, relu6, softmax } from "./activations.ts";
import { arithmetic, mean, other, rescale } from "./arithmetic.ts";
import { input } from "./input.ts";
import type { Kind } from "./kind.ts";
import { add, concat, merge, multiply } from "./merging.ts";
import { batchnorm, groupnorm, layernorm, responsenorm } from "./norms.ts";
import { pool } from "./pool.ts";
import { flatten, pad, transposed, upsample } from "./shapes.ts";
import { attention, classtoken, matmul, reshape } from "./transformer.ts";
import { conv, linear } from "./weighted.ts";

const KINDS: Record<Layer["kind"], Kind> = {
  input,
  conv,
  relu,
  pool,
  flatten,
  linear,
  batchnorm,
  add,
  softmax,
  logsoftmax,
  activation,
  pad,
  multiply,
  concat,
  reshape,
  layernorm,
  groupnorm,
  arithmetic,
  classtoken,
  mean,
  matmul,
  attention,
  transposed_conv: transposed,
  upsample,
  merge,
  rescale,
  prelu,
  responsenorm,
  other,
};

export const kindOf = (layer: Layer) => (isRelu6(layer) ? relu6 : KINDS[layer.kind]);

export const hasFilters = (layer: Layer) => kindOf(layer).edges === "weighted";
