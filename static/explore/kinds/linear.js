import { _ } from "../../common/text.js";

/** @type {import("./kinds.js").Kind} */
export const linear = {
  caption: ({ shape: [count] }, source) =>
    _("Each of %(count)s units is a learned weighted sum of every number in %(source)s.", {
      count,
      source,
    }),
  edges: "weighted",
  panels: () => import("./linear-panels.js"),
};
