/** Keeping a convolution's input, kernel and bias in step as their sizes change. */

import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Controls } from "../../components/controls.ts";
import { resized, shapeOf, valuesOf } from "../../engine/playground/nested.ts";
import { RANGES, requireRoom } from "../../engine/playground/rules.ts";
import { requireGroups } from "../../engine/playground/sliding.ts";
import { pairOf } from "../../engine/playground/window.ts";
import { Editor } from "./parts/editor.ts";
import type { Context } from "./types.ts";

export type Arrays = {
  input: number[][][];
  kernel: number[][][][];
  bias: number[];
  groups?: number;
};

const MOST_KERNELS = 128;

export function requireInStep({ input, kernel, bias, groups = 1 }: Arrays) {
  const [filters, depth] = shapeOf(kernel);
  if (filters * depth > MOST_KERNELS)
    throw new Refusal(
      _("Filters times channels may be %(most)s at most here.", { most: MOST_KERNELS }),
    );
  requireGroups(groups, input.length, filters);
  if (depth * groups !== input.length || filters !== bias.length)
    throw new Refusal(
      _("There must be one bias for each filter, and one kernel for each channel."),
    );
}

/** The three arrays with some of their sizes changed, and the rest in step. */
export function reshaped(
  { input, kernel, bias, groups = 1 }: Arrays,
  sizes: { filters?: number; channels?: number; extent?: number[]; size?: number[] },
) {
  const { filters = kernel.length, channels = input.length } = sizes;
  const { extent = shapeOf(input).slice(1), size = shapeOf(kernel).slice(2) } = sizes;
  requireGroups(groups, channels, filters);
  const shapes = [
    [channels, ...extent],
    [filters, channels / groups, ...size],
  ];
  for (const shape of shapes) requireRoom(shape);
  return {
    input: resized(input, shapes[0]),
    kernel: resized(kernel, shapes[1]),
    bias: resized(bias, [filters]),
  };
}

/** The nearest count that the groups divide, in the direction in which it was changed. */
export const divisible = (count: number, before: number, groups = 1): number =>
  groups * Math.max(1, (count < before ? Math.floor : Math.ceil)(count / groups));

export function editorsOf(context: Context<any>) {
  const { doc } = context;
  return {
    input: new Editor(context, "input", (input) => ({
      ...reshaped(doc(), { channels: input.length }),
      input,
    })),
    kernel: new Editor(context, "kernel", (kernel) => ({
      ...reshaped(doc(), {
        filters: kernel.length,
        channels: kernel[0].length * (doc().groups ?? 1),
      }),
      kernel,
    })),
    bias: new Editor(
      context,
      "bias",
      (grids) => ({ bias: valuesOf(grids) }),
      (bias) => bias.map((one) => [[one]]),
    ),
  };
}

export function sizeSteppers(controls: Controls<any>) {
  const stepper = (
    label: string,
    get: (now: Arrays) => any,
    sizes: (value: any, now: Arrays) => object,
    range: any,
  ): HTMLElement =>
    controls.stepper(label, { get, set: (value, now) => reshaped(now, sizes(value, now)) }, range);
  return {
    extent: stepper(
      _("Input"),
      ({ input }) => shapeOf(input[0]),
      (size) => ({ extent: pairOf(size) }),
      RANGES.side,
    ),
    size: stepper(
      _("Kernel size"),
      ({ kernel }) => shapeOf(kernel[0][0]),
      (size) => ({ size: pairOf(size) }),
      RANGES.side,
    ),
    channels: stepper(
      _("Channels"),
      ({ input }) => input.length,
      (count, { input, groups }) => ({ channels: divisible(count, input.length, groups) }),
      RANGES.count,
    ),
    filters: stepper(
      _("Filters"),
      ({ kernel }) => kernel.length,
      (count, { kernel, groups }) => ({ filters: divisible(count, kernel.length, groups) }),
      RANGES.count,
    ),
  };
}

/** @param counts of the filters and the channels */
export function kernelName(filter: number, channel: number, [filters, channels]: number[]) {
  const titles = [
    [_("Kernel"), _("Kernel %(channel)s", { channel })],
    [
      _("Filter %(filter)s", { filter }),
      _("Filter %(filter)s, kernel %(channel)s", { filter, channel }),
    ],
  ];
  return titles[Number(filters > 1)][Number(channels > 1)];
}
