import { _ } from "../../common/text.js";

/** @import {Kind} from "./kinds.js" */

/** @type {Kind} */
export const arithmetic = {
  caption: ({ tokens, parameters, operator }, source) =>
    tokens && parameters && operator === "+"
      ? _("Adds learned numbers to each token, which tell it where it lies.")
      : _("Shifts or scales %(source)s by a constant.", { source }),
  panels: () => import("./constant-panels.js"),
};

/** @type {Kind} */
export const mean = {
  caption: (_layer, source) => _("Takes the average of %(source)s along an axis.", { source }),
  panels: () => import("./mean-panels.js"),
};

/** @type {Kind} */
export const rescale = {
  caption: (_layer, source) => _("Shifts or scales %(source)s by a constant.", { source }),
  panels: async () => ({ unitPanel: (await import("./constant-panels.js")).rescalePanel }),
};
