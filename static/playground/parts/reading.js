/** From what the user types, pastes or drops to numbers. The server's parser does the reading. */

import { Refusal } from "../../common/http.js";
import { _ } from "../../common/text.js";
import { valuesOf } from "../nested.js";
import { readMatrix } from "../server.js";

const MOST_BYTES = 4 * 2 ** 20;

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
  const values = plain === null ? valuesOf((await readMatrix(text)).matrix) : [plain];
  if (values.length === 1) return values[0];
  throw new Refusal(_("That is more than one number; write decimals with a point."));
}

/**
 * @param {Blob} file
 * @param {"readAsText" | "readAsDataURL"} how
 * @param {number} [most] bytes
 * @returns {Promise<string>}
 */
export function readFile(file, how, most = MOST_BYTES) {
  return new Promise((resolve, reject) => {
    const megabytes = Math.floor(most / 2 ** 20);
    if (file.size > most)
      throw new Refusal(_("That file is over %(megabytes)s MB.", { megabytes }));
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Refusal(_("That file cannot be read.")));
    reader[how](file);
  });
}

/**
 * A spreadsheet puts a picture of the cells beside their text, so text comes first.
 * @param {DataTransfer} transfer
 */
export async function textOf(transfer) {
  const [text, file] = [transfer.getData("text/plain"), transfer.files[0]];
  const isName = file && text.trim().endsWith(file.name);
  return file && (!text || isName) ? readFile(file, "readAsText") : text;
}
