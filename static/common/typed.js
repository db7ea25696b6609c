/** From what the user types or pastes to numbers. The server's parser does the reading. */

import { call, parse, Refusal } from "./http.js";
import { _ } from "./text.js";

/**
 * @param {string} text
 * @returns {Promise<{matrix: any[], notes: string[]}>}
 */
export async function readMatrix(text) {
  return parse(await call("api/v1/playground/parse", { text }));
}

/**
 * A decimal with only one reading, which needs no request; else null.
 * @param {string} text
 */
export function plainNumber(text) {
  const plain = text.trim().replace("−", "-");
  return /^-?(\d{1,15}\.?\d{0,20}|\.\d{1,20})$/.test(plain) ? Number(plain) + 0 : null;
}

/**
 * @param {string} text
 * @returns {Promise<number>}
 */
export async function readNumber(text) {
  const plain = plainNumber(text);
  const values = plain === null ? (await readMatrix(text)).matrix.flat(Infinity) : [plain];
  if (values.length === 1) return values[0];
  throw new Refusal(_("That is more than one number; write decimals with a point."));
}
