/** What the page can hold. Typed settings and links answer to the same rules. */

import { sizeOf } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { shapeOf } from "./nested.ts";

type Test = (given: any) => boolean;

/** A whole number within bounds. With `pairs`, also one for rows and one for columns. */
export type Range = { least: number; most: number; pairs?: boolean; words?: string[] };

export const MOST_VALUES = 8192;
const MOST_CELLS = 3 * MOST_VALUES;

export const RANGES = {
  side: { least: 1, most: 128, pairs: true },
  count: { least: 1, most: 128 },
  stride: { least: 1, most: 128, pairs: true },
  dilation: { least: 1, most: 32, pairs: true },
  border: { least: 0, most: 32, pairs: true },
  padding: { least: 0, most: 32, pairs: true, words: ["same", "full"] },
  window: { least: 1, most: 128, pairs: true, words: ["global"] },
} satisfies Record<string, Range>;

export function within({ least, most, pairs, words }: Range): Test {
  const isOne: Test = (given) => Number.isInteger(given) && given >= least && given <= most;
  return (given) =>
    isOne(given) ||
    !!words?.includes(given) ||
    (!!pairs && Array.isArray(given) && given.length === 2 && given.every(isOne));
}

export const among =
  (...options: unknown[]): Test =>
  (given) =>
    options.includes(given);
export const flag = among(true, false);

export const orNull =
  (test: Test): Test =>
  (given) =>
    given === null || test(given);

export const record =
  (tests: Record<string, Test>): Test =>
  (given) =>
    Object.keys(given ?? {}).length === Object.keys(tests).length &&
    Object.entries(tests).every(([key, test]) => test(given[key]));

/** Finite numbers with this many axes. */
export function tensor(axes: number, most: number = MOST_VALUES): Test {
  const fits = (given: any, [length, ...rest]: number[]): boolean =>
    length === undefined
      ? Number.isFinite(given)
      : Array.isArray(given) && given.length === length && given.every((part) => fits(part, rest));
  return (given) => {
    const shape = shapeOf(given);
    requireRoom(shape, most);
    return shape.length === axes && shape.every(Boolean) && fits(given, shape);
  };
}

export const hasRoom = (shape: number[], most: number = MOST_VALUES) =>
  sizeOf(shape) <= most && Math.max(...shape) <= RANGES.side.most;

export function requireRoom(shape: number[], most: number = MOST_VALUES) {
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

export function requireDrawable(cells: number, most: number = MOST_CELLS) {
  if (cells <= most) return;
  throw new Refusal(
    _("That makes %(cells)s cells, and this page draws %(most)s at most. The API takes far more.", {
      cells,
      most,
    }),
  );
}

/** @param tests one for each field of a tab's document */
export const checking =
  (tests: Record<string, Test>): ((doc: unknown) => void) =>
  (doc) => {
    if (!record(tests)(doc)) throw new Refusal(_("This page cannot hold that."));
  };
