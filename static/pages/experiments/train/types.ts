import type { Tensor } from "../../../common/arrays.ts";
import type { Reading } from "../../../engine/engine.ts";
import type { Parts as AnyParts } from "../types.ts";

/**
 * `base` is the step to compare with, and `layer` the one whose maps are compared, unless that is the first.
 * There is no step until training has saved one.
 */
export type State = { step: number | undefined; base: number | undefined; layer: string | null };

/** The first layers' weights and maps at one step. */
export type Seen = Pick<Reading, "tensors"> & { weights: Tensor[] };

export type Parts = AnyParts<State, Reading & Seen>;
