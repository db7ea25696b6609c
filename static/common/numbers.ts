/** Numbers as the playground writes them: whole where they are short, else rounded. */

import { upTo } from "./arrays.ts";
import { roughly } from "./text.ts";

const LONGEST = { decimal: 6, cell: 7, sum: 10 };
const ROUNDING_ERROR = 1e-13;
/** Seventeenths are left out, or many a pixel's 255ths would be written as fractions. */
const DENOMINATORS = upTo(49)
  .map((i) => i + 2)
  .filter((n) => n % 17);

const withMinus = (text: string | number) => String(text).replace("e+", "e").replaceAll("-", "−");

/** Without the rounding error of binary arithmetic, as in 0.30000000000000004. */
const cleaned = (value: number) => withMinus(Number(value.toPrecision(13)));

export const isShownWhole = (value: number) =>
  cleaned(Math.abs(value)).length <= LONGEST.sum ||
  Number.isSafeInteger(value) ||
  !!fraction(value, ROUNDING_ERROR);

/** For a written sum. */
export function formatted(value: number) {
  if (Number.isSafeInteger(value)) return withMinus(value);
  if (isShownWhole(value)) return fraction(value, ROUNDING_ERROR) ?? cleaned(value);
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e9) return withMinus(value.toExponential(2));
  return withMinus(Number(size < 1 ? value.toPrecision(3) : value.toFixed(3)));
}

/** For a result that stands alone. */
export const marked = (value: number) => (isShownWhole(value) ? "" : "≈") + formatted(value);

/** In brackets if it is negative. */
export const term = (value: number) => (value < 0 ? `(${formatted(value)})` : formatted(value));

/** For a cell of a grid. */
export function short(value: number) {
  const text = cleaned(value);
  const isShort = cleaned(Math.abs(value)).length <= LONGEST.cell;
  const isCount = Number.isInteger(value) && Math.abs(value) < 1e9;
  return fraction(value, ROUNDING_ERROR) ?? (isShort || isCount ? text : roughly(value));
}

/** Text that reads back as the very same number. */
export const exact = (value: number) => fraction(value) ?? withMinus(value);

/** 1/9 for a ninth; nothing for a number that is better written as a decimal. */
function fraction(value: number, slack = 0) {
  if (cleaned(value).length <= LONGEST.decimal || Math.abs(value) >= 1) return null;
  const below = DENOMINATORS.find(
    (n) => Math.abs(Math.round(value * n) / n - value) <= slack * Math.abs(value),
  );
  return below ? withMinus(`${Math.round(value * below)}/${below}`) : null;
}

/**
 * Makes 0 of what is left when decimals cancel in binary, as in 0.1 + 0.2 − 0.3.
 * @param largest the largest term that a value was made from
 */
export function zeroedIfTiny(nested: any, largest: number): any {
  if (Array.isArray(nested)) return nested.map((part) => zeroedIfTiny(part, largest));
  return Math.abs(nested) < Math.min(1e-9, 1e-14 * largest) ? 0 : nested;
}
