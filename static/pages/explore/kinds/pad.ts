import { _, decimal } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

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
