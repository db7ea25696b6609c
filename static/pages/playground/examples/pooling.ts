/** Worked examples of pooling. */

import { folded } from "../../../common/arrays.ts";
import { _ } from "../../../common/text.ts";
import type { Pooling } from "../documents.ts";
import type { Example } from "../types.ts";
import { digits } from "./convolution.ts";

const PLAIN = { size: 2, stride: null, padding: 0, countPadding: true, rounds: 1 };
const PADDED = { input: digits("12 34"), ...PLAIN, size: 3, stride: 1, padding: 1 };

export const EXAMPLES: Example<Pooling>[] = [
  {
    id: "bright-spot",
    title: _("A bright spot"),
    note: _(
      "Max carries the 9 through both rounds. Averaging divides it by four each time, down to 0.5625.",
    ),
    doc: { input: digits("0000 0900 0000 0000"), ...PLAIN, rounds: 2 },
  },
  {
    id: "dark-spot",
    title: _("A dark spot"),
    note: _("Max erases a dark spot in one round. The average keeps a trace of it."),
    doc: { input: digits("9999 9099 9999 9999"), ...PLAIN, rounds: 2 },
  },
  {
    id: "strongest",
    title: _("Strongest or blurred"),
    note: _(
      "Max keeps the strongest answer in each window and forgets where it was. The average blurs.",
    ),
    doc: { input: digits("1124 5678"), ...PLAIN },
  },
  {
    id: "negative",
    title: _("Padding never wins"),
    note: _("Every value is negative, yet no max is 0: a max pool’s padding is not made of zeros."),
    doc: { input: folded([-1, -2, -3, -4], [2, 2]), ...PLAIN, padding: 1 },
  },
  {
    id: "padding-counted",
    title: _("Padding counted"),
    note: _("By default an average takes the padding as zeros, and divides by all nine cells."),
    doc: PADDED,
  },
  {
    id: "padding-left-out",
    title: _("Padding left out"),
    note: _("With the padding left out, the average divides by the four real cells."),
    doc: { ...PADDED, countPadding: false },
  },
];
