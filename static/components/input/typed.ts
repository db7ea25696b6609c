/** From what the user types or pastes to numbers. */

import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { engineFor } from "../../engine/engine.ts";
import { plainMatrix } from "../../engine/playground/text.ts";

export async function readMatrix(text: string): Promise<{ matrix: any[]; notes: string[] }> {
  return plainMatrix(text) ?? engineFor().parse(text);
}

/** A spreadsheet parts its cells by tabs, so in a single column a comma lies within a number. */
export function pastedText(transfer: DataTransfer | null) {
  const text = transfer?.getData("text/plain") ?? "";
  if (text.includes("\t") || !/<table/i.test(transfer?.getData("text/html") ?? "")) return text;
  const cells = /^[-−+]?\d+,\d+(?:e[-+]?\d+)?%?$/gim;
  // In quotes, 1,234 stays one cell, and the parser says that it has two readings.
  return /[1-9]\d*,\d{3}$/m.test(text)
    ? text.replace(cells, '"$&"')
    : text.replace(cells, (cell) => cell.replace(",", "."));
}

/** Whether pasted text is meant for more than one cell. */
export const isSeveral = (text: string) => /\S[\s;]+\S|,.*,/.test(text);

/** A decimal with only one reading, which can take effect as it is typed; else null. */
export function plainNumber(text: string) {
  const plain = text.trim().replace("−", "-");
  return /^-?(\d{1,15}\.?\d{0,20}|\.\d{1,20})$/.test(plain) ? Number(plain) + 0 : null;
}

export async function readNumber(text: string): Promise<number> {
  // Where one number is wanted, a comma is a decimal mark, unless it may mark thousands.
  const bare = text.trim().replace(/^≈/, "");
  if (/^[-−+]?[1-9]\d{0,2},\d{3}$/.test(bare))
    throw new Refusal(_("That comma could mark decimals or thousands; write a point, or no mark."));
  const plain = plainNumber(bare.replace(/(?<=\d),(?=\d)/, "."));
  const values = plain === null ? (await readMatrix(bare)).matrix.flat(Infinity) : [plain];
  if (values.length === 1) return values[0];
  throw new Refusal(_("That is more than one number; write decimals with a point."));
}
