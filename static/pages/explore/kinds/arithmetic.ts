import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const arithmetic: Kind = {
  caption: ({ tokens, parameters, operator }, source) =>
    tokens && parameters && operator === "+"
      ? _("Adds learned numbers to each token, which tell it where it lies.")
      : _("Shifts or scales %(source)s by a constant.", { source }),
};

export const mean: Kind = {
  caption: (_layer, source) => _("Takes the average of %(source)s along an axis.", { source }),
};

export const rescale: Kind = {
  caption: (_layer, source) => _("Shifts or scales %(source)s by a constant.", { source }),
};
