/** Lists within lists, as the API takes them. They are never changed, only replaced. */

import { upTo } from "../common/arrays.js";

export { pairOf } from "../engine/playground/window.js";

/**
 * @param {any} nested
 * @returns {number[]}
 */
export const shapeOf = (nested) =>
  Array.isArray(nested) ? [nested.length, ...shapeOf(nested[0])] : [];

/**
 * @param {any[]} nested
 * @returns {number[]}
 */
export const valuesOf = (nested) => nested.flat(3);

/**
 * One number, if rows and columns are the same.
 * @param {number[]} sizes
 */
export const simplest = (sizes) => (sizes[0] === sizes.at(-1) ? sizes[0] : sizes);

/** @type {WeakMap<any[], any[]>} */
const originals = new WeakMap();

/**
 * Cuts off what does not fit, and fills new places with zeros. Until the result is edited, making
 * it larger again brings back what was cut off.
 * @param {any[]} nested
 * @param {number[]} shape
 * @returns {any[]}
 */
export function resized(nested, shape) {
  /** @type {(part: any, shape: number[]) => any} */
  const cut = (part, [length, ...rest]) =>
    length ? upTo(length).map((i) => cut(part?.[i], rest)) : (part ?? 0);
  const original = originals.get(nested) ?? nested;
  const result = cut(original, shape);
  originals.set(result, original);
  return result;
}

/**
 * @param {any} nested
 * @param {number[]} place
 * @param {unknown} part
 * @returns {any}
 */
export const replaced = (nested, [index, ...rest], part) =>
  index === undefined ? part : nested.with(index, replaced(nested[index], rest, part));

/**
 * @param {any} nested
 * @param {number[]} place
 * @returns {any}
 */
export const partAt = (nested, place) => place.reduce((part, index) => part[index], nested);

/**
 * As Python writes it: a row on each line, and every number in full.
 * @param {any[]} nested
 * @param {number} [indent] the column of the opening bracket
 * @returns {string}
 */
export function written(nested, indent = 0) {
  if (!Array.isArray(nested[0])) return `[${nested.join(", ")}]`;
  return `[${nested.map((part) => written(part, indent + 1)).join(`,\n${" ".repeat(indent + 1)}`)}]`;
}
