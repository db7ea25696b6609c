/** What the page says and draws for each kind of layer. To add one, write its module and list it here. */

import type { Layer, Working } from "../../../engine/engine.ts";
import { activation, relu } from "./activation.ts";
import { add } from "./add.ts";
import { arithmetic, mean, rescale } from "./arithmetic.ts";
import { batchnorm } from "./batchnorm.ts";
import { concat } from "./concat.ts";
import { conv } from "./conv.ts";
import { transposed, upsample } from "./enlarging.ts";
import { flatten } from "./flatten.ts";
import { input } from "./input.ts";
import { linear } from "./linear.ts";
import { merge } from "./merge.ts";
import { multiply } from "./multiply.ts";
import { groupnorm, layernorm, responsenorm } from "./norm.ts";
import { other } from "./other.ts";
import { pad } from "./pad.ts";
import { pool } from "./pool.ts";
import { prelu } from "./prelu.ts";
import { logsoftmax, softmax } from "./softmax.ts";
import { attention, classtoken, matmul, reshape } from "./transformer.ts";

/**
 * A unit's panel is a sentence, a line for each input, any further steps, and the value. A kind that
 * needs more has panels of its own, in `inspector/kinds`.
 */
export interface Kind {
  /** What the layer does, in one sentence. */
  caption: (layer: Layer, source: string) => string;
  /** Of the stage that it starts, in plain words. */
  title?: (layer: Layer, isFirst: boolean) => string;
  /** By default they are plain. */
  edges?: "weighted" | "none";
  /** Whether its weights slide over maps. */
  hasKernels?: boolean;
  /** Whether each unit stands for the one at the same place in its source. */
  passesOn?: boolean;
  /** About one unit; by default the caption. */
  sentence?: (working: Working) => string;
  /** Of the inputs. */
  roles?: (working: Working) => [index: number, role: string][] | undefined;
  steps?: (working: Working) => [label: string, value: number][];
  /** The label of the value. */
  result?: (working: Working) => string;
  /** Whether its working has no arithmetic that rounding could upset. */
  isExact?: boolean;
  /** What it does next with a value. */
  onward?: (name: string, value: number) => string;
}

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

export const kindOf = ({ kind }: Layer) => KINDS[kind];

export const hasFilters = (layer: Layer) => kindOf(layer).edges === "weighted";
