import { _, dimensions } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const conv: Kind = {
  title({ window }, isFirst) {
    if (!isFirst) return _("Find shapes");
    const isCut = window && window.size[0] > 1 && String(window.size) === String(window.stride);
    return isCut ? _("Cut into patches") : _("Find edges");
  },
  caption({ shape: [count], weight_shape: shape = [], parameters }, source) {
    const facts = { count, size: dimensions(shape.slice(2)), source };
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
