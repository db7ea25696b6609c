/** The tabs, by the names that links give them. */

import type { Tab } from "../types.ts";
import { architecture } from "./architecture.ts";
import { backwardsTab as backwards } from "./backwards.ts";
import { convolution } from "./convolution.ts";
import { matrix } from "./matrix.ts";
import { picture } from "./picture.ts";
import { pooling } from "./pooling.ts";
import { throws } from "./throws.ts";
import { transposed } from "./transposed.ts";

export const TABS: Record<string, Tab<any, any>> = {
  convolution,
  pooling,
  picture,
  throws,
  matrix,
  architecture,
  backwards,
  transposed,
};
