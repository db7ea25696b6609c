/** The kinds of layer whose working needs more than the usual panel. */

import type { Layer } from "../../../../engine/engine.ts";
import * as attention from "./attention.ts";
import * as constant from "./constant.ts";
import * as conv from "./conv.ts";
import * as enlarging from "./enlarging.ts";
import * as linear from "./linear.ts";
import * as matmul from "./matmul.ts";
import * as mean from "./mean.ts";
import * as norm from "./norm.ts";
import * as pool from "./pool.ts";
import * as softmax from "./softmax.ts";
import type { Panels } from "./types.ts";

export const PANELS: Partial<Record<Layer["kind"], Panels>> = {
  arithmetic: constant,
  attention,
  batchnorm: norm,
  classtoken: constant,
  conv,
  groupnorm: norm,
  layernorm: norm,
  linear,
  logsoftmax: softmax,
  matmul,
  mean,
  pool,
  rescale: { unitPanel: constant.rescalePanel },
  responsenorm: { unitPanel: norm.responsePanel },
  softmax,
  transposed_conv: { unitPanel: enlarging.transposedPanel },
  upsample: { unitPanel: enlarging.upsamplePanel },
};
