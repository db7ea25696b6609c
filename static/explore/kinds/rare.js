/** The kinds of layer that load only for a model that has one of them. */

import { arithmetic, mean, rescale } from "./arithmetic.js";
import { concat } from "./concat.js";
import { transposed, upsample } from "./enlarging.js";
import { merge } from "./merge.js";
import { multiply } from "./multiply.js";
import { groupnorm, layernorm, responsenorm } from "./norm.js";
import { other } from "./other.js";
import { pad } from "./pad.js";
import { prelu } from "./prelu.js";
import { attention, classtoken, matmul, reshape } from "./transformer.js";

/** @import {COMMON, Kind} from "./kinds.js" */

/** @type {Record<Exclude<import("../../engine/engine.js").Layer["kind"], keyof typeof COMMON>, Kind>} */
export const RARE = {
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
