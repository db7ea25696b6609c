/** A matrix from rows of plain numbers, or from brackets. Any other text is for the server's parser. */

import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";

// A leading zero, as in 1,05, shows a comma that lies within a number.
const UNSIGNED = String.raw`(?:(?:0|[1-9]\d{0,15})(?:\.\d{0,20})?|\.\d{1,20})(?:[eE][-+]?\d{1,2})?`;
const NUMBER = new RegExp(`^[-+]?${UNSIGNED}(?:/${UNSIGNED})?$`);
const ONE_NUMBER = /^[-+]?\d+(,\d+)?([eE][-+]?\d+)?$/;
const THOUSANDS = /(?<!\d)[1-9]\d{0,2},\d{3}(?!\d)/;
const MOST_CHARACTERS = 200_000;

/** A console's prompt, and the name that a matrix is given. */
const LEAD = /^(?:>>> |Out ?\[\d+\]:\s*)?(?:[A-Za-z_]\w{0,30} ?= ?)?(?=[[a-zA-Z])/;
const CALL = /^(?:(?:np|numpy|torch)\.)?(?:array|matrix|tensor|Tensor)\(\s*(\[.*\])([^[\]]*)\)$/s;
const KEYWORDS = /^(?:,\s*(?:dtype|device|requires_grad|grad_fn)=[^\s,()]+)*\s*$/;

/**
 * Leading axes of size 1 are dropped.
 * @returns null if the text is not plain
 */
export function plainMatrix(given: string): { matrix: any[]; notes: string[] } | null {
  const text = given
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("−", "-")
    .replace(/^[ \n]+/, "")
    .trimEnd();
  if (text.length > MOST_CHARACTERS) return null;
  const notes: string[] = [];
  // Python and MATLAB allow a last comma or semicolon, and some programs end each row with one.
  const bare = withoutCode(text).replace(/(?<=[\d.\]])[,;](?=\s*\])/g, "");
  let matrix = bare.startsWith("[")
    ? inBrackets(bare)
    : table(
        withDecimalPoints(bare, notes)
          .replace(/^([^\t\n]*),$/gm, "$1")
          .split("\n"),
      );
  while (matrix?.length === 1 && Array.isArray(matrix[0])) [matrix] = matrix;
  return matrix && shapeOf(matrix, 4) ? { matrix, notes } : null;
}

/** The brackets within what NumPy or PyTorch prints, or within a line that makes an array. */
function withoutCode(text: string) {
  const code = text.replace(LEAD, "").replace(/;$/, "");
  const [, brackets = code, keywords = ""] = code.match(CALL) ?? [];
  return brackets.startsWith("[") && KEYWORDS.test(keywords) ? brackets : text;
}

/** Lines such as 1,5 may be one number each, or two columns of CSV. The rules are the server's. */
function withDecimalPoints(text: string, notes: string[]) {
  const cells = text.split(/[\t\n]/).map((cell) => cell.trim());
  const paired = cells.filter((cell) => cell.includes(","));
  if (paired.some((cell) => /^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d[^,]*$/.test(cell))) return "";
  if (!paired.length || !cells.every((cell) => ONE_NUMBER.test(cell))) return text;
  // Whether a comma marks thousands is for the server to judge.
  const pointed = THOUSANDS.test(text) ? "" : text.replaceAll(",", ".");
  if (text.includes("\t")) return pointed;
  if (paired.length < cells.length || paired.some((cell) => /^-0,|,0\d/.test(cell))) {
    notes.push(_("Read the commas as decimal marks."));
    return pointed;
  }
  if (cells.length <= 2 && !cells.every((cell) => cell.startsWith("0,"))) {
    notes.push(_("Read the commas as parting two columns. For decimals, write points."));
    return text;
  }
  throw new Refusal(
    _(
      "%(text)s could be one number or two; write decimals with a point, or put a space after each comma.",
      { text: `'${cells[0]}'` },
    ),
  );
}

/** Every row must part its cells in the same way. */
function table(lines: string[]) {
  const separator = ["\t", ","].find((mark) => lines[0].includes(mark)) ?? / +/;
  return lines.map((line) => line.replace(/^ +/, "").trimEnd().split(separator).map(numberOf));
}

/** As in Python, NumPy or MATLAB. */
function inBrackets(text: string): any[] | null {
  if (/^\[[^[\]]*;[^[\]]*\]$/.test(text)) return table(text.slice(1, -1).trim().split(/;\s*/));
  if (!/^[[\],\s]*$/.test(text.replace(/\[[^[\]]*\]/g, ""))) return null;
  const json = text.replace(/\[([^[\]]*)\]/g, (_row, cells) => JSON.stringify(table([cells])[0]));
  try {
    return JSON.parse(json.replace(/\]\s+\[/g, "],["));
  } catch {
    return null;
  }
}

/** @returns NaN unless it is a decimal or a fraction */
function numberOf(cell: string): number {
  const text = cell.replace(/^ +| +$/g, "");
  const [top, bottom = 1] = text.split("/").map(Number);
  return NUMBER.test(text) ? top / bottom + 0 : Number.NaN;
}

/**
 * @param axes at most
 * @returns empty if it is ragged, too deep, or holds anything but finite numbers
 */
function shapeOf(part: any, axes: number): string {
  if (!Array.isArray(part)) return Number.isFinite(part) ? "1" : "";
  const [first, ...others] = axes ? part.map((each) => shapeOf(each, axes - 1)) : [];
  return first && others.every((shape) => shape === first) ? `${part.length}×${first}` : "";
}
