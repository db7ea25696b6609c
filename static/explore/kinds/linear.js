import { _ } from "../../common/text.js";

/** @type {import("./kinds.js").Kind} */
export const linear = {
  title: ({ per_class }) => (per_class ? _("Vote") : _("Weigh the evidence")),
  caption: ({ shape: [count] }, source) =>
    _("Each of %(count)s units is a learned weighted sum of every number in %(source)s.", {
      count,
      source,
    }),
  edges: "weighted",
  panels: () => import("./linear-panels.js"),
};
