/** The kinds of layer that have several sources. */

import { _ } from "../../../common/text.ts";
import type { Kind } from "./kind.ts";

export const add: Kind = {
  caption: ({ shortcut, sources }, source) =>
    shortcut
      ? _("Adds a correction, %(correction)s, to %(input)s, which skipped the layers between.", {
          correction: sources.find((name) => name !== shortcut) ?? "",
          input: shortcut,
        })
      : _("Adds %(source)s, cell by cell.", { source }),
  sentence: ({ shortcut }) =>
    shortcut === undefined
      ? _("The sum of the same cell in each of its sources.")
      : _("The block’s input comes by the skip, and its layers only add a correction to it."),
  roles: ({ shortcut }) =>
    shortcut === undefined
      ? undefined
      : [
          [shortcut, _("Input, by the skip")],
          [1 - shortcut, _("+ Correction")],
        ],
};

export const multiply: Kind = {
  caption: ({ sources: [one, other], cellwise }) =>
    cellwise
      ? _("Multiplies %(one)s by %(other)s, cell by cell.", { one, other })
      : _("Multiplies %(one)s by %(other)s. Each number of the smaller one scales many cells.", {
          one,
          other,
        }),
  sentence: () => _("The product of one number from each of its two sources."),
  result: () => _("Their product"),
};

export const merge: Kind = {
  caption: ({ rule = "sum", sources: [one, other] }, source) =>
    ({
      sum: _("Adds up %(source)s, cell by cell.", { source }),
      average: _("Takes the average of %(source)s, cell by cell.", { source }),
      product: _("Multiplies %(source)s, cell by cell.", { source }),
      difference: _("Subtracts %(other)s from %(one)s, cell by cell.", { one, other }),
      quotient: _("Divides %(one)s by %(other)s, cell by cell.", { one, other }),
      maximum: _("Takes the largest of %(source)s, cell by cell.", { source }),
      minimum: _("Takes the smallest of %(source)s, cell by cell.", { source }),
    })[rule],
};

export const concat: Kind = {
  caption: ({ axis }, source) =>
    axis
      ? _("Puts %(source)s side by side.", { source })
      : _("Stacks the channels of %(source)s.", { source }),
  sentence: () => _("The same number, only in another place."),
  isExact: true,
};
