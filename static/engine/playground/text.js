/** A matrix from rows of plain numbers, or from brackets. Any other text is for the server's parser. */

// A leading zero, as in 1,05, shows a comma that lies within a number.
const UNSIGNED = String.raw`(?:(?:0|[1-9]\d{0,15})(?:\.\d{0,20})?|\.\d{1,20})(?:[eE][-+]?\d{1,2})?`;
const NUMBER = new RegExp(`^[-+]?${UNSIGNED}(?:/${UNSIGNED})?$`);
const MOST_CHARACTERS = 200_000;

/**
 * Leading axes of size 1 are dropped.
 * @param {string} given
 * @returns {any[] | null} null unless the text has just one reading
 */
export function plainMatrix(given) {
  const text = given
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("−", "-")
    .replace(/^[ \n]+/, "")
    .trimEnd();
  if (text.length > MOST_CHARACTERS) return null;
  // Python and MATLAB allow a last comma or semicolon, and some programs end each row with one.
  const bare = text.replace(/(?<=[\d.\]])[,;](?=\s*\])/g, "");
  let matrix = bare.startsWith("[")
    ? inBrackets(bare)
    : table(bare.replace(/^([^\t\n]*),$/gm, "$1").split("\n"));
  while (matrix?.length === 1 && Array.isArray(matrix[0])) [matrix] = matrix;
  return matrix && shapeOf(matrix, 4) ? matrix : null;
}

/**
 * Every row must part its cells in the same way.
 * @param {string[]} lines
 */
function table(lines) {
  const separator = ["\t", ","].find((mark) => lines[0].includes(mark)) ?? / +/;
  return lines.map((line) => line.replace(/^ +/, "").trimEnd().split(separator).map(numberOf));
}

/**
 * As in Python, NumPy or MATLAB.
 * @param {string} text
 * @returns {any[] | null}
 */
function inBrackets(text) {
  if (/^\[[^[\]]*;[^[\]]*\]$/.test(text)) return table(text.slice(1, -1).trim().split(/;\s*/));
  if (!/^[[\],\s]*$/.test(text.replace(/\[[^[\]]*\]/g, ""))) return null;
  const json = text.replace(/\[([^[\]]*)\]/g, (_row, cells) => JSON.stringify(table([cells])[0]));
  try {
    return JSON.parse(json.replace(/\]\s+\[/g, "],["));
  } catch {
    return null;
  }
}

/**
 * @param {string} cell
 * @returns {number} NaN unless it is a decimal or a fraction
 */
function numberOf(cell) {
  const text = cell.replace(/^ +| +$/g, "");
  const [top, bottom = 1] = text.split("/").map(Number);
  return NUMBER.test(text) ? top / bottom + 0 : Number.NaN;
}

/**
 * @param {any} part
 * @param {number} axes at most
 * @returns {string} empty if it is ragged, too deep, or holds anything but finite numbers
 */
function shapeOf(part, axes) {
  if (!Array.isArray(part)) return Number.isFinite(part) ? "1" : "";
  const [first, ...others] = axes ? part.map((each) => shapeOf(each, axes - 1)) : [];
  return first && others.every((shape) => shape === first) ? `${part.length}×${first}` : "";
}
