/** A unit that takes in a number which does not depend on the input. */

import { _ } from "../../common/text.js";
import { stepByStep } from "../inspector/unit-panel.js";

/** @import {Kind, Panels} from "./kinds.js" */

/** @type {Panels["unitPanel"]} */
export function unitPanel(context, working) {
  const labels = {
    "+": _("Plus a constant"),
    "-": _("Less a constant"),
    "*": _("Times a constant"),
    "/": _("Divided by a constant"),
  };
  const label = labels[/** @type {"+"} */ (context.layer.operator)] ?? _("Learned in training");
  /** @type {Kind["steps"]} */
  const steps = ({ constant }) => (constant === undefined ? [] : [[label, constant ?? -Infinity]]);
  return stepByStep({ ...context, kind: { ...context.kind, steps } }, working);
}

/** @type {Panels["unitPanel"]} A scale such as 1/255 would print as 0.004, so it is written as a divisor. */
export function rescalePanel(context, working) {
  /** @type {Kind["steps"]} */
  const steps = ({ scale, shift }) => [
    scale && Math.abs(scale) < 1
      ? [_("Divided by a constant"), 1 / scale]
      : [_("Times a constant"), scale],
    [_("Plus a constant"), shift],
  ];
  return stepByStep({ ...context, kind: { ...context.kind, steps } }, working);
}
