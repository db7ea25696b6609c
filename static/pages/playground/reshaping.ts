/** A convolution's input, kernel and bias: their grids, and keeping their sizes in step. */

import { limitOf } from "../../common/colours.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Controls } from "../../components/controls.ts";
import { resized, shapeOf, valuesOf } from "../../engine/playground/nested.ts";
import { RANGES, requireRoom } from "../../engine/playground/rules.ts";
import { requireGroups } from "../../engine/playground/sliding.ts";
import { pairOf } from "../../engine/playground/window.ts";
import type { Arrays } from "./documents.ts";
import { editorOf } from "./parts/editor.ts";
import type { Look } from "./parts/grid.ts";
import { channelName } from "./parts/working.ts";
import type { Context } from "./types.ts";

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

export const inputEditor = (context: Context, channel: number) =>
  editorOf<Arrays>(context, "input", [channel], {
    change: (input, doc) => ({ ...reshaped(doc, { channels: input.length }), input }),
  });

/**
 * The input's grids by channel, the kernel's by filter and channel, and the biases.
 * @param look of the input
 */
export function arrayGrids(context: Context, look: Partial<Look>, kernelRoom?: number) {
  const doc: Arrays = context.doc();
  const weights = limitOf(valuesOf(doc.kernel));
  const limit = limitOf(valuesOf(doc.input));
  const inputs = doc.input.map((_plane, channel) =>
    inputEditor(context, channel).grid({ ...look, title: inputName(channel, doc), limit }),
  );
  if (!hasWeights(doc)) return { inputs, kernels: [], biases: [] };
  const kernels = doc.kernel.map((planes, filter) =>
    planes.map((_plane, channel) =>
      editorOf(context, "kernel", [filter, channel], KERNEL).grid({
        title: kernelName(filter, channel, doc),
        room: kernelRoom,
        limit: weights,
      }),
    ),
  );
  const biases = doc.bias.map((_bias, filter) =>
    editorOf(context, "bias", [filter], BIAS).grid({
      title: _("Bias"),
      className: "lone",
      limit: limitOf(doc.bias, weights),
    }),
  );
  return { inputs, kernels, biases };
}

/** A pool keeps a kernel and a bias, but does not show them. */
const hasWeights = ({ mode = "conv" }: Arrays & { mode?: string }) => mode === "conv";

const KERNEL = {
  read: (doc: Arrays) => (hasWeights(doc) ? doc.kernel : []),
  change(kernel: Arrays["kernel"], doc: Arrays) {
    const channels = kernel[0].length * (doc.groups ?? 1);
    return { ...reshaped(doc, { filters: kernel.length, channels }), kernel };
  },
};

const BIAS = {
  read: (doc: Arrays) => (hasWeights(doc) ? doc.bias.map((one) => [[one]]) : []),
  change: (grids: number[][][]) => ({ bias: valuesOf(grids) }),
};

export function sizeSteppers(controls: Controls<any>, doc: Arrays) {
  const { input, kernel, groups } = doc;
  const sides = (label: string, name: string, plane: number[][]) =>
    controls.stepper(
      label,
      { get: () => shapeOf(plane), set: (size) => reshaped(doc, { [name]: pairOf(size) }) },
      RANGES.side,
    );
  const count = (label: string, name: string, now: number) =>
    controls.stepper(
      label,
      { get: () => now, set: (n) => reshaped(doc, { [name]: divisible(n, now, groups) }) },
      RANGES.count,
    );
  return {
    extent: sides(_("Input"), "extent", input[0]),
    size: sides(_("Kernel size"), "size", kernel[0][0]),
    channels: count(_("Channels"), "channels", input.length),
    filters: count(_("Filters"), "filters", kernel.length),
  };
}

export const inputName = (channel: number, { input }: Arrays) =>
  input.length > 1 ? channelName(channel) : _("Input");

export const outputName = (filter: number, filters: number) =>
  filters > 1 ? _("Output %(filter)s", { filter }) : _("Output");

export function kernelName(filter: number, channel: number, { kernel }: Arrays) {
  const isDeep = kernel[0].length > 1;
  if (kernel.length === 1) return isDeep ? _("Kernel %(channel)s", { channel }) : _("Kernel");
  return isDeep
    ? _("Filter %(filter)s, kernel %(channel)s", { filter, channel })
    : _("Filter %(filter)s", { filter });
}
