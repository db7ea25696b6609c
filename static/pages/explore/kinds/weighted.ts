/** The kinds of layer that have filters. */

import { _, dimensions } from "../../../common/text.ts";
import { isDepthwise } from "../../../engine/maps.ts";
import type { Kind } from "./kind.ts";

export const conv: Kind = {
  title({ window }, isFirst) {
    if (!isFirst) return _("Find shapes");
    const isCut = window && window.size[0] > 1 && String(window.size) === String(window.stride);
    return isCut ? _("Cut into patches") : _("Find edges");
  },
  caption(layer, source) {
    const { weight_shape: [count, kernels, ...sides] = [], parameters, groups } = layer;
    const facts = { count, size: dimensions(sides), source };
    if (parameters && isDepthwise(layer))
      return _(
        "Depthwise: each of %(count)s learned %(size)s filters slides over only one map of %(source)s.",
        facts,
      );
    if (parameters && facts.size === "1×1" && kernels > 1 && groups === 1)
      return _(
        "Mixes the maps of %(source)s: each of %(count)s new maps is a learned weighted sum of them.",
        facts,
      );
    return parameters
      ? _(
          "Slides %(count)s learned %(size)s filters over %(source)s; each map is high where its filter’s pattern appears.",
          facts,
        )
      : _("Slides %(count)s fixed %(size)s filters over %(source)s.", facts);
  },
  edges: "weighted",
  hasKernels: true,
};

export const linear: Kind = {
  title({ per_class, shape }) {
    if (shape.length > 1) return ""; // Within a transformer, attention names the stage.
    return per_class ? _("Vote") : _("Weigh the evidence");
  },
  caption: ({ shape }, source) =>
    shape.length > 1
      ? _(
          "Makes %(count)s weighted sums of each token of %(source)s, with the same weights for all.",
          { count: Number(shape.at(-1)), source },
        )
      : _("Each of %(count)s units is a learned weighted sum of every number in %(source)s.", {
          count: shape[0],
          source,
        }),
  edges: "weighted",
};
