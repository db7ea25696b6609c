/** A window's path over one map: its padding, and how many places it stops at. */

import { upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _, dimensions } from "../../common/text.ts";
import type { Geometry } from "../api.d.ts";

/** One number, or rows and columns. */
export type Size = number | number[];
export type Settings = { stride?: Size | null; padding?: Size | string; dilation?: Size };

export const pairOf = (size: Size): number[] => (Array.isArray(size) ? size : [size, size]);

/**
 * @param extent the map's rows and columns
 * @param size the window's
 * @param isLine whether the map is one row, along which alone the settings apply
 */
export function slidingWindow(
  extent: number[],
  size: number[],
  settings: Settings,
  isLine = false,
): Geometry {
  const both = (given: Size, least: number): number[] =>
    isLine ? [least, Number(given)] : pairOf(given);
  const stride = both(settings.stride ?? 1, 1);
  const dilation = both(settings.dilation ?? 1, 1);
  const span = size.map((side, i) => (side - 1) * dilation[i] + 1);
  const { padding = 0 } = settings;
  const added = extent.map((side, i) => {
    if (typeof padding !== "string") return 2 * both(padding, 0)[i];
    // "same" is as TensorFlow has it, since PyTorch refuses that with a stride.
    const same = Math.max(0, Math.floor((side - 1) / stride[i]) * stride[i] + span[i] - side);
    return { same, full: 2 * (span[i] - 1) }[padding] ?? 0;
  });
  const before = added.map((cells) => Math.floor(cells / 2));
  const after = added.map((cells, i) => cells - before[i]);
  const padded = extent.map((side, i) => side + added[i]);
  const outputs = padded.map((side, i) => Math.floor((side - span[i]) / stride[i]) + 1);
  if (Math.min(...outputs) >= 1)
    return {
      extent,
      before,
      after,
      size,
      dilation,
      span,
      stride,
      outputs,
    } as Geometry;
  let [needed, room] = [span, padded].map((sides) => dimensions(isLine ? sides.slice(1) : sides));
  if (String(span) !== String(size)) needed = _("%(size)s with its dilation", { size: needed });
  if (after.some(Boolean)) room = _("%(size)s with its padding", { size: room });
  throw new Refusal(
    _(
      "The window spans %(needed)s but the input is only %(room)s; use a smaller window or more padding.",
      { needed, room },
    ),
  );
}

export function poolingWindow(
  extent: number[],
  { size: given = 2, stride, padding = 0 }: Settings & { size?: Size | string },
) {
  const size = typeof given === "string" ? extent : pairOf(given);
  const border = pairOf(padding as Size);
  if (given === "global" && border.some(Boolean))
    throw new Refusal(_("A global pool covers the input itself; leave out the padding."));
  if (border.some((cells, i) => 2 * cells > size[i])) {
    const [sides, most] = [size, size.map((side) => Math.floor(side / 2))].map(dimensions);
    throw new Refusal(
      _("A %(size)s pool takes padding of at most half its size, %(most)s.", { size: sides, most }),
    );
  }
  return slidingWindow(extent, size, { stride: stride ?? size, padding });
}

/** As a network's description has it. */
export const windowOf = ({ size, stride, before, dilation }: Geometry) => ({
  size,
  stride,
  padding: before,
  dilation,
});

/**
 * The fields that a sliding layer has in a network's description.
 * @param outputs the rows and columns of its maps
 * @param channels which of its source's channels a map reads
 */
export function slidingFields(
  window: Record<"size" | "stride" | "padding" | "dilation", number[]>,
  outputs: number[],
  channels: object,
) {
  const { size, stride, padding, dilation } = window;
  const [rows, columns] = outputs.map((count, axis) =>
    upTo(count).map((at) =>
      upTo(size[axis]).map((i) => at * stride[axis] - padding[axis] + i * dilation[axis]),
    ),
  );
  return {
    window,
    taps: { rows, columns },
    reads: [[channels, { axis: 1, taps: rows }, { axis: 2, taps: columns }]],
  };
}
