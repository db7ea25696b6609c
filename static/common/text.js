/** Page text and numbers in the page's language. */

import { embedded } from "./dom.js";

/** @type {Map<string, string>} */
const messages = new Map(Object.entries(embedded("messages")));
const language = document.documentElement.lang;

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
const oneDecimal = new Intl.NumberFormat(language, tenths);
const share = new Intl.NumberFormat(language, { style: "percent", ...tenths });

/** @param {number} value */
export const twoFigures = (value) => rough.format(value).replace("-", "−");

/** @param {number} value */
export const toTenths = (value) => oneDecimal.format(value).replace("-", "−");

/**
 * A softmax never reaches 1, so rounding is not allowed to say that it did.
 * @param {number} value
 */
export const percent = (value) =>
  value > 0.9994 ? `>${share.format(0.999)}` : share.format(value);

/** @param {number[]} sizes */
export const dimensions = (sizes) => sizes.join("×");
