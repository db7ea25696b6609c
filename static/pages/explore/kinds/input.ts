/** The input. */

import { _, dimensions } from "../../../common/text.ts";
import type { Kind } from "./kind.ts";

export const input: Kind = {
  title: () => _("Pixels"),
  caption({ shape: [channels, ...sides], signed, typical_peak: peak }) {
    const size = dimensions(sides);
    if (channels === 3) {
      return signed
        ? _(
            "Exactly what the network receives: %(size)s numbers for each of three colours, normalised.",
            { size },
          )
        : _("Exactly what the network receives: %(size)s numbers each for red, green and blue.", {
            size,
          });
    }
    return signed
      ? _(
          "Exactly what the network receives: %(size)s numbers, normalised so that black is below 0.",
          { size },
        )
      : peak > 1
        ? _("Exactly what the network receives: %(size)s numbers, with 0 for black.", { size })
        : _("Exactly what the network receives: %(size)s numbers, from 0 (black) to 1 (white).", {
            size,
          });
  },
  sentence: () => _("A pixel of the input: the trail ends here."),
  isExact: true,
};
