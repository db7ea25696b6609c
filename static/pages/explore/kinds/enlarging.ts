/** The kinds of layer that make maps larger. */

import { _, dimensions } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const transposed: Kind = {
  title: () => _("Build it up"),
  caption: ({ weight_shape: shape = [] }, source) =>
    _(
      "Each value of %(source)s stamps learned %(size)s kernels onto the maps, and the stamps add up.",
      {
        source,
        size: dimensions(shape.slice(2)),
      },
    ),
};

export const upsample: Kind = {
  title: () => _("Build it up"),
  caption: ({ interpolation = "", shape }, source) =>
    _(
      "Resizes each map of %(source)s to %(size)s, by %(interpolation)s interpolation. It learns nothing.",
      {
        source,
        size: dimensions(shape.slice(1)),
        interpolation,
      },
    ),
};
