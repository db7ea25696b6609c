/** The kinds of layer that normalise. */

import { _ } from "../../../common/text.ts";
import type { Kind } from "./kind.ts";

export const batchnorm: Kind = {
  caption: () => _("Shifts and scales each channel by amounts that were fixed in training."),
};

export const layernorm: Kind = {
  caption: ({ tokens }, source) =>
    tokens
      ? _(
          "Gives each token’s features a mean of 0 and a spread of 1, and then scales and shifts them.",
        )
      : _(
          "Gives the features of %(source)s a mean of 0 and a spread of 1, and then scales and shifts them.",
          { source },
        ),
};

export const groupnorm: Kind = {
  caption: () =>
    _("Gives each group of maps a mean of 0 and a spread of 1, and then scales and shifts them."),
};

export const responsenorm: Kind = {
  caption: (_layer, source) =>
    _("Damps each value of %(source)s where the maps next to its own are strong too.", { source }),
};
