/** Room for the names in a plot. */

import { clamp } from "../common/arrays.ts";

type Name = { name: string; x: number; y: number };

/** Moves each name into the box, and to the nearest line on which it covers no earlier one. */
export function spread(
  names: Name[],
  widthOf: (name: string) => number,
  [width, height]: number[],
  line: number,
) {
  const placed: Name[] = [];
  for (const { name, ...wanted } of names) {
    const half = Math.min(widthOf(name), width) / 2;
    const x = clamp(wanted.x, half, width - half);
    const inColumn = placed.filter((one) => Math.abs(one.x - x) < half + widthOf(one.name) / 2);
    const near = clamp(wanted.y, line / 2, height - line / 2);
    const [y = near] = [near, ...inColumn.flatMap((one) => [one.y - line, one.y + line])]
      .filter((at) => at >= line / 2 && at <= height - line / 2)
      .filter((at) => inColumn.every((one) => Math.abs(one.y - at) > 0.99 * line))
      .sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
    placed.push({ name, x, y });
  }
  return placed;
}
