/** The kinds of layer that transformers bring. */

import { _ } from "../../../common/text.ts";
import { constantStep } from "./arithmetic.ts";
import type { Kind } from "./kind.ts";

export const attention: Kind = {
  title: () => _("Look around"),
  caption: () => _("For each head and each token, how much it attends to every token."),
};

export const matmul: Kind = {
  caption: (_layer, source) => _("Multiplies %(source)s as matrices.", { source }),
};

export const classtoken: Kind = {
  caption: () => _("Puts a learned class token beside the patches, to gather the answer."),
  steps: constantStep,
};

export const reshape: Kind = {
  caption: (_layer, source) => _("Numbers of %(source)s, in another shape or order.", { source }),
  sentence: () => _("The same number, only in another place."),
  isExact: true,
};
