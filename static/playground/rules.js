/** What the page can hold. Typed settings and links answer to the same rules. */

import { sizeOf } from "../common/arrays.js";
import { Refusal } from "../common/errors.js";
import { _ } from "../common/text.js";
import { shapeOf } from "./nested.js";

/** @typedef {(given: any) => boolean} Test */

/**
 * A whole number within bounds. With `pairs`, also one for rows and one for columns.
 * @typedef {{least: number, most: number, pairs?: boolean, words?: string[]}} Range
 */

export const MOST_VALUES = 8192;
const MOST_CELLS = 3 * MOST_VALUES;

/** @satisfies {Record<string, Range>} */
export const RANGES = {
  side: { least: 1, most: 128, pairs: true },
  count: { least: 1, most: 128 },
  stride: { least: 1, most: 128, pairs: true },
  dilation: { least: 1, most: 32, pairs: true },
  border: { least: 0, most: 32, pairs: true },
  padding: { least: 0, most: 32, pairs: true, words: ["same", "full"] },
  window: { least: 1, most: 128, pairs: true, words: ["global"] },
};

/**
 * @param {Range} range
 * @returns {Test}
 */
export function within({ least, most, pairs, words }) {
  /** @type {Test} */
  const isOne = (given) => Number.isInteger(given) && given >= least && given <= most;
  return (given) =>
    isOne(given) ||
    !!words?.includes(given) ||
    (!!pairs && Array.isArray(given) && given.length === 2 && given.every(isOne));
}

/** @type {(...options: unknown[]) => Test} */
export const among =
  (...options) =>
  (given) =>
    options.includes(given);
export const flag = among(true, false);

/** @type {(test: Test) => Test} */
export const orNull = (test) => (given) => given === null || test(given);

/** @type {(tests: Record<string, Test>) => Test} */
export const record = (tests) => (given) =>
  Object.keys(given ?? {}).length === Object.keys(tests).length &&
  Object.entries(tests).every(([key, test]) => test(given[key]));

/**
 * Finite numbers with this many axes.
 * @param {number} axes
 * @param {number} [most]
 * @returns {Test}
 */
export function tensor(axes, most = MOST_VALUES) {
  /** @type {(given: any, shape: number[]) => boolean} */
  const fits = (given, [length, ...rest]) =>
    length === undefined
      ? Number.isFinite(given)
      : Array.isArray(given) && given.length === length && given.every((part) => fits(part, rest));
  return (given) => {
    const shape = shapeOf(given);
    requireRoom(shape, most);
    return shape.length === axes && shape.every(Boolean) && fits(given, shape);
  };
}

/**
 * @param {number[]} shape
 * @param {number} [most]
 */
export const hasRoom = (shape, most = MOST_VALUES) =>
  sizeOf(shape) <= most && Math.max(...shape) <= RANGES.side.most;

/**
 * @param {number[]} shape
 * @param {number} [most]
 */
export function requireRoom(shape, most = MOST_VALUES) {
  if (hasRoom(shape, most)) return;
  const side = Math.min(most, RANGES.side.most);
  throw new Refusal(
    _("This grid holds %(most)s numbers at most, and %(side)s along a side; that is %(shape)s.", {
      most,
      side,
      shape: shape.join("×"),
    }),
  );
}

/**
 * @param {number} cells
 * @param {number} [most]
 */
export function requireDrawable(cells, most = MOST_CELLS) {
  if (cells <= most) return;
  throw new Refusal(
    _("That makes %(cells)s cells, and this page draws %(most)s at most. The API takes far more.", {
      cells,
      most,
    }),
  );
}

/**
 * @param {Record<string, Test>} tests one for each field of a tab's document
 * @returns {(doc: unknown) => void}
 */
export const checking = (tests) => (doc) => {
  if (!record(tests)(doc)) throw new Refusal(_("This page cannot hold that."));
};
