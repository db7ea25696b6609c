import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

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
