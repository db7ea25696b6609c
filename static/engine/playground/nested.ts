/** Lists within lists, as the API takes them. They are never changed, only replaced. */

import { upTo } from "../../common/arrays.ts";

export const shapeOf = (nested: any): number[] =>
  Array.isArray(nested) ? [nested.length, ...shapeOf(nested[0])] : [];

export const valuesOf = (nested: any[]): number[] => nested.flat(3);

/** One number, if rows and columns are the same. */
export const simplest = (sizes: number[]) => (sizes[0] === sizes.at(-1) ? sizes[0] : sizes);

const originals: WeakMap<any[], any[]> = new WeakMap();

/**
 * Cuts off what does not fit, and fills new places with zeros. Until the result is edited, making
 * it larger again brings back what was cut off.
 */
export function resized(nested: any[], shape: number[]): any[] {
  const cut = (part: any, [length, ...rest]: number[]): any =>
    length ? upTo(length).map((i) => cut(part?.[i], rest)) : (part ?? 0);
  const original = originals.get(nested) ?? nested;
  const result = cut(original, shape);
  originals.set(result, original);
  return result;
}

export const replaced = (nested: any, [index, ...rest]: number[], part: unknown): any =>
  index === undefined ? part : nested.with(index, replaced(nested[index], rest, part));

export const partAt = (nested: any, place: number[]): any =>
  place.reduce((part, index) => part[index], nested);

/**
 * As Python writes it: a row on each line, and every number in full.
 * @param indent the column of the opening bracket
 */
export function written(nested: any[], indent = 0): string {
  if (!Array.isArray(nested[0])) return `[${nested.join(", ")}]`;
  return `[${nested.map((part) => written(part, indent + 1)).join(`,\n${" ".repeat(indent + 1)}`)}]`;
}
