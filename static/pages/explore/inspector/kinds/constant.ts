/** A unit that takes in a number which does not depend on the input. */

import { _ } from "../../../../common/text.ts";
import type { Kind } from "../../kinds/kinds.ts";
import { stepByStep } from "../unit-panel.ts";
import type { Panels } from "./types.ts";

export const unitPanel: Panels["unitPanel"] = (context, working) => {
  const labels = {
    "+": _("Plus a constant"),
    "-": _("Less a constant"),
    "*": _("Times a constant"),
    "/": _("Divided by a constant"),
  };
  const label = labels[context.layer.operator as "+"] ?? _("Learned in training");
  const steps: Kind["steps"] = ({ constant }) =>
    constant === undefined ? [] : [[label, constant ?? -Infinity]];
  return stepByStep({ ...context, kind: { ...context.kind, steps } }, working);
};

/** A scale such as 1/255 would print as 0.004, so it is written as a divisor. */
export const rescalePanel: Panels["unitPanel"] = (context, working) => {
  const steps: Kind["steps"] = ({ scale, shift }) => [
    scale && Math.abs(scale) < 1
      ? [_("Divided by a constant"), 1 / scale]
      : [_("Times a constant"), scale],
    [_("Plus a constant"), shift],
  ];
  return stepByStep({ ...context, kind: { ...context.kind, steps } }, working);
};
