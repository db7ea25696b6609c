import { _ } from "../../common/text.js";
import { batchnorm } from "./batchnorm.js";

/** @import {Kind} from "./kinds.js" */

/** @type {Kind} */
export const layernorm = {
  ...batchnorm,
  caption: ({ tokens }, source) =>
    tokens
      ? _(
          "Gives each token’s features a mean of 0 and a spread of 1, and then scales and shifts them.",
        )
      : _(
          "Gives the features of %(source)s a mean of 0 and a spread of 1, and then scales and shifts them.",
          { source },
        ),
};

/** @type {Kind} */
export const groupnorm = {
  ...batchnorm,
  caption: () =>
    _("Gives each group of maps a mean of 0 and a spread of 1, and then scales and shifts them."),
};

/** @type {Kind} */
export const responsenorm = {
  caption: (_layer, source) =>
    _("Damps each value of %(source)s where the maps next to its own are strong too.", { source }),
  panels: async () => ({ unitPanel: (await import("./norm-panels.js")).responsePanel }),
};
