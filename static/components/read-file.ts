/** Reading the files that the user chooses, pastes or drops. */

import { Refusal } from "../common/errors.ts";
import { track } from "../common/tasks.ts";
import { _ } from "../common/text.ts";
import { pastedText } from "./input/typed.ts";

const MOST_BYTES = 4 * 2 ** 20;

/** @param most bytes */
export function readFile(
  file: Blob,
  how: "readAsText" | "readAsDataURL",
  most: number = MOST_BYTES,
): Promise<string> {
  const reading = new Promise<string>((resolve, reject) => {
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

/** A spreadsheet puts a picture of the cells beside their text, so text comes first. */
export async function textOf(transfer: DataTransfer) {
  const text = pastedText(transfer);
  const file = transfer.files[0];
  const isName = file && text.trim().endsWith(file.name);
  return file && (!text || isName) ? readFile(file, "readAsText") : text;
}
