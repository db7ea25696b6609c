/** Page text and numbers in the page's language. */

import { embedded } from "./dom.js";

// In Node there is no page, and the text is English. A worker is sent the page's messages.
/** @type {Map<string, string>} */
export const messages = new Map(Object.entries(globalThis.document ? embedded("messages") : {}));
export const language = globalThis.document?.documentElement.lang ?? "en";

/**
 * Translates `message` and fills in each `%(name)s`.
 * @param {string} message
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
export function _(message, values = {}) {
  return (messages.get(message) ?? message).replace(/%\((\w+)\)s/g, (_match, name) => {
    const value = values[name];
    return typeof value === "number" ? whole.format(value) : value;
  });
}

const whole = new Intl.NumberFormat(language);
const rough = new Intl.NumberFormat(language, { maximumSignificantDigits: 2 });
const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const oneDecimal = new Intl.NumberFormat(language, { ...tenths, signDisplay: "negative" });
const percentage = new Intl.NumberFormat(language, { style: "percent", ...tenths });

/** @param {number} value */
const isExtreme = (value) => Math.abs(value) < 5e-4 || Math.abs(value) >= 1e5;

/** @param {number} value */
export const twoFigures = (value) =>
  isExtreme(value) ? decimal(value) : rough.format(value).replace("-", "−");

/** @param {number} value */
export const toTenths = (value) => oneDecimal.format(value).replace("-", "−");

/**
 * @param {number} digits
 * @returns {Intl.NumberFormat}
 */
const fixed = (digits) =>
  new Intl.NumberFormat(language, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  });
const [twoDecimals, threeDecimals] = [fixed(2), fixed(3)];
const scientific = new Intl.NumberFormat(language, {
  notation: "scientific",
  maximumSignificantDigits: 2,
});

/**
 * To three decimals. Only zero itself is shown as 0.
 * @param {number} value
 */
export function decimal(value) {
  if (!value) return "0";
  const format = isExtreme(value) ? scientific : threeDecimals;
  return format.format(value).replaceAll("-", "−").replace("E", "e");
}

/** @type {(value: number, figures: number) => string} */
function toFigures(value, figures) {
  const isTiny = value && Math.abs(value) < 1e-4;
  const text = isTiny ? value.toExponential(figures - 1) : Number(value.toPrecision(figures));
  return String(text).replaceAll("-", "−");
}

/**
 * To three figures, however small it is.
 * @param {number} value
 */
export const threeFigures = (value) => toFigures(value, 3);

/**
 * To three figures, or to as many more as tell them apart. Beyond six, float32 has only noise.
 * @param {number[]} values
 */
export function distinctly(values) {
  const written = [3, 4, 5, 6].map((figures) => values.map((value) => toFigures(value, figures)));
  return written.find((texts) => new Set(texts).size === values.length) ?? written[0];
}

/**
 * Short enough for a cell of a grid.
 * @param {number} value
 */
export function brief(value) {
  if (!value) return "0";
  if (Math.abs(value) >= 999.5) return scientific.format(value).replace("-", "−").replace("E", "e");
  if (Math.abs(value) >= 99.95) return whole.format(Math.round(value)).replace("-", "−");
  if (Math.abs(value) >= 9.995) return toTenths(value);
  return twoDecimals
    .format(value)
    .replace(/^(-?)0/, "$1")
    .replace("-", "−");
}

/**
 * Marked as rounded, and as near as an exercise asks: two decimals, or two figures of a small number.
 * @param {number} value
 */
export function roughly(value) {
  const size = Math.abs(value);
  let text = String(Number(size < 0.1 ? value.toPrecision(2) : value.toFixed(2)));
  if (size < 1e-4 || size >= 1e9) text = value.toExponential(1).replace("+", "");
  return `≈${text.replace(/^(-?)0/, "$1").replaceAll("-", "−")}`;
}

/** @param {number} value */
export const counted = (value) => whole.format(value);

/**
 * Rounding is not allowed to say that nearly all is all, or that a few are none.
 * @param {number} value
 */
export function share(value) {
  if (value > 0 && value < 0.0005) return `<${percentage.format(0.001)}`;
  return value >= 0.9995 && value < 1 ? `>${percentage.format(0.999)}` : percentage.format(value);
}

const wholePercentage = new Intl.NumberFormat(language, { style: "percent" });

/** @param {number} value */
export const wholeShare = (value) => wholePercentage.format(value);

/**
 * A softmax never reaches 1, so rounding is not allowed to say that it did.
 * @param {number} value
 */
export const percent = (value) =>
  value > 0.9994 ? `>${percentage.format(0.999)}` : percentage.format(value);

/** @param {number[]} sizes */
export const dimensions = (sizes) => sizes.join("×");
