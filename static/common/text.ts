/** Page text and numbers in the page's language. */

declare global {
  /** Set by the script of the page's language, unless that is English. A worker is sent them. */
  var translations: Record<string, string> | undefined;
}

export const language = globalThis.document?.documentElement.lang ?? "en";

/** Translates `message` and fills in each `%(name)s`. */
export function _(message: string, values: Record<string, string | number> = {}): string {
  return (globalThis.translations?.[message] ?? message).replace(/%\((\w+)\)s/g, (_match, name) => {
    const value = values[name];
    return typeof value === "number" ? whole.format(value) : value;
  });
}

const whole = new Intl.NumberFormat(language);
const rough = new Intl.NumberFormat(language, { maximumSignificantDigits: 2 });
const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const oneDecimal = new Intl.NumberFormat(language, { ...tenths, signDisplay: "negative" });
const percentage = new Intl.NumberFormat(language, { style: "percent", ...tenths });

const isExtreme = (value: number) => Math.abs(value) < 5e-4 || Math.abs(value) >= 1e5;

export const twoFigures = (value: number) =>
  isExtreme(value) ? decimal(value) : rough.format(value).replace("-", "−");

export const toTenths = (value: number) => oneDecimal.format(value).replace("-", "−");

const fixed = (digits: number): Intl.NumberFormat =>
  new Intl.NumberFormat(language, {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
  });
const twoDecimals = fixed(2);
const threeDecimals = fixed(3);
const scientific = new Intl.NumberFormat(language, {
  notation: "scientific",
  maximumSignificantDigits: 2,
});

/** To three decimals. Only zero itself is shown as 0. */
export function decimal(value: number) {
  if (!value) return "0";
  const format = isExtreme(value) ? scientific : threeDecimals;
  return format.format(value).replaceAll("-", "−").replace("E", "e");
}

function toFigures(value: number, figures: number): string {
  const isTiny = value && Math.abs(value) < 1e-4;
  const text = isTiny ? value.toExponential(figures - 1) : Number(value.toPrecision(figures));
  return String(text).replaceAll("-", "−");
}

/** To three figures, however small it is. */
export const threeFigures = (value: number) => toFigures(value, 3);

/** To three figures, or to as many more as tell them apart. Beyond six, float32 has only noise. */
export function distinctly(values: number[]) {
  const written = [3, 4, 5, 6].map((figures) => values.map((value) => toFigures(value, figures)));
  return written.find((texts) => new Set(texts).size === values.length) ?? written[0];
}

/** Short enough for a cell of a grid. */
export function brief(value: number) {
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
 */
export function roughly(value: number) {
  const size = Math.abs(value);
  let text = String(Number(size < 0.1 ? value.toPrecision(2) : value.toFixed(2)));
  if (size < 1e-4 || size >= 1e9) text = value.toExponential(1).replace("+", "");
  return `≈${text.replace(/^(-?)0/, "$1").replaceAll("-", "−")}`;
}

export const counted = (value: number) => whole.format(value);

/** Rounding is not allowed to say that nearly all is all, or that a few are none. */
export function share(value: number) {
  if (value > 0 && value < 0.0005) return `<${percentage.format(0.001)}`;
  return value >= 0.9995 && value < 1 ? `>${percentage.format(0.999)}` : percentage.format(value);
}

const wholePercentage = new Intl.NumberFormat(language, { style: "percent" });

export const wholeShare = (value: number) => wholePercentage.format(value);

/** A softmax never reaches 1, so rounding is not allowed to say that it did. */
export const percent = (value: number) =>
  value > 0.9994 ? `>${percentage.format(0.999)}` : percentage.format(value);

export const dimensions = (sizes: number[]) => sizes.join("×");
