/** Settings that several tabs have. */

import { _ } from "../../../common/text.ts";
import type { Controls } from "../../../components/controls.ts";
import { resized, shapeOf } from "../../../engine/playground/nested.ts";
import { RANGES, type Range, within } from "../../../engine/playground/rules.ts";
import { pairOf } from "../../../engine/playground/window.ts";

/** The rules and the steppers of a window's stride, padding and dilation. */
export const slidingSettings = (padding: Range) => ({
  rules: {
    stride: within(RANGES.stride),
    padding: within(padding),
    dilation: within(RANGES.dilation),
  },
  steppers: (controls: Controls<any>, hasDilation = true) => [
    controls.stepper(_("Stride"), "stride", RANGES.stride),
    controls.stepper(_("Padding"), "padding", padding),
    hasDilation ? controls.stepper(_("Dilation"), "dilation", RANGES.dilation) : null,
  ],
});

/**
 * For the size of a plain matrix.
 * @param also what changes with it
 */
export const shapeStepper = (
  controls: Controls<any>,
  label: string,
  key: string,
  range: Range = RANGES.side,
  also = {},
) =>
  controls.stepper(
    label,
    {
      get: (doc) => shapeOf(doc[key]),
      set: (size, doc) => ({ [key]: resized(doc[key], pairOf(size)), ...also }),
    },
    range,
  );
