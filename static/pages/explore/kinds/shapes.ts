/** The kinds of layer that rearrange their maps, or make them larger. */

import { _, decimal, dimensions } from "../../../common/text.ts";
import type { Kind } from "./kind.ts";

export const flatten: Kind = {
  caption: ({ shape: [count] }, source) =>
    _("Lays the maps of %(source)s out as one list of %(count)s numbers, unchanged.", {
      count,
      source,
    }),
  passesOn: true,
  sentence: () => _("The same number, only in another place."),
  isExact: true,
};

export const pad: Kind = {
  caption: ({ padding_mode: mode = "constant", fill = 0 }, source) =>
    ({
      constant: _("Adds a border of %(fill)s round each map of %(source)s.", {
        fill: decimal(fill),
        source,
      }),
      reflect: _(
        "Adds a border round each map of %(source)s that mirrors the cells next to the edge.",
        { source },
      ),
      replicate: _(
        "Adds a border round each map of %(source)s that repeats the cell at the edge.",
        { source },
      ),
      circular: _("Adds a border round each map of %(source)s that copies the opposite side.", {
        source,
      }),
    })[mode],
  isExact: true,
};

export const transposed: Kind = {
  title: () => _("Build it up"),
  caption: ({ weight_shape: shape = [] }, source) =>
    _(
      "Each value of %(source)s stamps learned %(size)s kernels onto the maps, and the stamps add up.",
      { source, size: dimensions(shape.slice(2)) },
    ),
};

export const upsample: Kind = {
  title: () => _("Build it up"),
  caption: ({ interpolation = "", shape }, source) =>
    _(
      "Resizes each map of %(source)s to %(size)s, by %(interpolation)s interpolation. It learns nothing.",
      { source, size: dimensions(shape.slice(1)), interpolation },
    ),
};
