/** Reading the files that the user chooses, pastes or drops. */

import { Refusal } from "../../common/errors.js";
import { track } from "../../common/tasks.js";
import { _ } from "../../common/text.js";
import { pastedText } from "../../input/typed.js";

const MOST_BYTES = 4 * 2 ** 20;

/**
 * @param {Blob} file
 * @param {"readAsText" | "readAsDataURL"} how
 * @param {number} [most] bytes
 * @returns {Promise<string>}
 */
export function readFile(file, how, most = MOST_BYTES) {
  const reading = new Promise((resolve, reject) => {
    const megabytes = Math.floor(most / 2 ** 20);
    if (file.size > most)
      throw new Refusal(_("That file is over %(megabytes)s MB.", { megabytes }));
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Refusal(_("That file cannot be read.")));
    reader[how](file);
  });
  return track(reading);
}

/**
 * A spreadsheet puts a picture of the cells beside their text, so text comes first.
 * @param {DataTransfer} transfer
 */
export async function textOf(transfer) {
  const [text, file] = [pastedText(transfer), transfer.files[0]];
  const isName = file && text.trim().endsWith(file.name);
  return file && (!text || isName) ? readFile(file, "readAsText") : text;
}
