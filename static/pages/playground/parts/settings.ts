/** Settings that several tabs have. */

import { _ } from "../../../common/text.ts";
import type { Controls } from "../../../components/controls.ts";
import { resized, shapeOf } from "../../../engine/playground/nested.ts";
import { RANGES, type Range, within } from "../../../engine/playground/rules.ts";
import { pairOf } from "../../../engine/playground/window.ts";
import type { Size } from "../documents.ts";

/** Each one's label, and the value that goes without saying. */
const NAMED = {
  window: [_("Window"), null],
  stride: [_("Stride"), 1],
  padding: [_("Padding"), 0],
  dilation: [_("Dilation"), 1],
  groups: [_("Groups"), 1],
  extra: [_("Output padding"), 0],
  countPadding: [_("Average counts the padding"), false],
  flip: [_("Flipped"), false],
  relu: [_("ReLU"), false],
} as const;

export type Given = { [Key in keyof typeof NAMED]?: Size | string | boolean | null };

/** Such as "Stride 2 · ReLU". With the settings folded away, a problem is not complete without it. */
export const unusual = (given: Given) =>
  Object.entries(NAMED)
    .flatMap(([key, [label, usual]]) => {
      const value = given[key as keyof Given] ?? usual;
      if (value === usual) return [];
      return value === true ? label : `${label} ${[value].flat().join("×")}`;
    })
    .join(" · ");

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
