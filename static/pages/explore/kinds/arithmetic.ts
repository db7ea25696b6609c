/** Arithmetic on one source, and the operations that convscope cannot explain. */

import { _ } from "../../../common/text.ts";
import type { Kind } from "./kind.ts";

/** For a unit that takes in a number which does not depend on the input. */
export const constantStep: Kind["steps"] = ({ constant }, { operator }) => {
  const labels = {
    "+": _("Plus a constant"),
    "-": _("Less a constant"),
    "*": _("Times a constant"),
    "/": _("Divided by a constant"),
  };
  const label = labels[operator as "+"] ?? _("Learned in training");
  return constant === undefined ? [] : [[label, constant ?? -Infinity]];
};

export const arithmetic: Kind = {
  caption: ({ tokens, parameters, operator }, source) =>
    tokens && parameters && operator === "+"
      ? _("Adds learned numbers to each token, which tell it where it lies.")
      : _("Shifts or scales %(source)s by a constant.", { source }),
  steps: constantStep,
};

export const mean: Kind = {
  caption: (_layer, source) => _("Takes the average of %(source)s along an axis.", { source }),
};

export const rescale: Kind = {
  caption: (_layer, source) => _("Shifts or scales %(source)s by a constant.", { source }),
  // A scale such as 1/255 would print as 0.004, so it is written as a divisor.
  steps: ({ scale, shift }) => [
    scale && Math.abs(scale) < 1
      ? [_("Divided by a constant"), 1 / scale]
      : [_("Times a constant"), scale],
    [_("Plus a constant"), shift],
  ],
};

export const other: Kind = {
  caption: ({ function: name = "" }) =>
    name.includes("dropout")
      ? _("Dropout was left on, so every run differs; give it training=self.training.")
      : _("convscope cannot explain the operation %(name)s; this is its output.", { name }),
  edges: "none",
  isExact: true,
};
