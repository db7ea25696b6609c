import { _, dimensions } from "../../common/text.js";

/** @type {import("./kinds.js").Kind} */
export const conv = {
  title: (_layer, isFirst) => (isFirst ? _("Find edges") : _("Find shapes")),
  caption: ({ shape: [count], weight_shape: shape = [] }, source) =>
    _(
      "Slides %(count)s learned %(size)s filters over %(source)s; each map is high where its filter’s pattern appears.",
      { count, size: dimensions(shape.slice(2)), source },
    ),
  edges: "weighted",
  hasKernels: true,
  panels: () => import("./conv-panels.js"),
};
