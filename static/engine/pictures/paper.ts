/** Finding dark writing on paper that is held before a camera, in uneven light and among other things. */

import { clamp, sum } from "../../common/arrays.ts";
import type { Ink } from "./fit.ts";
import { penWidth } from "./ink.ts";
import { chain, type Raster, scaling, thumbnail } from "./raster.ts";

/** Connected dark pixels. `strength` is their typical contrast, and `paper` the level around them. */
type Mark = { pixels: number[]; strength: number; paper: number; box: number[]; score: number };

/** A frame is reduced to this side, which also evens out the sensor's noise. */
const SIDE = 160;
/** What is dark and wider than twice this is a shadow or a thing, and no pen's line. */
const REACH = 8;
/** Ink is darker than its paper by this share at least. */
const FAINTEST = 0.09;
/** Writing spans this many pixels at least. */
const SMALLEST = 14;

/**
 * @param frame 3×H×W
 * @returns null if no mark stands alone on a plain ground
 */
export function inkOnPaper(frame: Raster): Ink | null {
  const { shape, values: levels } = thumbnail(darkestColour(frame), SIDE);
  const [rows, columns] = shape;
  // The lightest nearby, and then the darkest of those, paints the lines over and keeps each edge.
  const paper = nearby(nearby(levels, columns, 1), columns, -1);
  // In the dark, noise is a large share of the level.
  const contrast = levels.map((level, i) => (paper[i] - level) / (paper[i] + 0.08));
  const marks = marksIn(contrast, paper, columns)
    .filter((mark) => isOnPaper(mark, paper, columns))
    .sort((a, b) => b.score - a.score);
  const writing = marks
    .slice(0, 3)
    .map((mark) => withNeighbours(mark, marks))
    .find((group) => standsAlone(group, contrast, paper, columns));
  if (!writing) return null;
  const values = new Float32Array(levels.length);
  for (const { pixels, strength } of writing)
    for (const at of pixels) values[at] = clamp((contrast[at] / strength - 0.3) / 0.6, 0, 1);
  const toFrame = scaling(frame.shape[2] / columns, frame.shape[1] / rows);
  const toSource = chain(toFrame, frame.toSource);
  return { shape, values, size: frame.size, toSource, pen: penWidth(values, shape), smallest: 0 };
}

/** Ink of any usual colour is dark in red or in green. Blue is noisy, and dark in yellow paper. */
function darkestColour({ shape: [, ...shape], values }: Raster) {
  const area = shape[0] * shape[1];
  const darkest = new Float32Array(area);
  for (let i = 0; i < area; i++) darkest[i] = Math.min(values[i], values[area + i]);
  return { shape, values: darkest };
}

/** The largest value in a square about each pixel or, if `sign` is −1, the smallest. */
function nearby(values: Float32Array, columns: number, sign: number) {
  // Each of two passes works along the rows, and writes them as columns.
  const along = (given: Float32Array, length: number) => {
    const count = given.length / length;
    const result = new Float32Array(given.length);
    for (let row = 0; row < count; row++) {
      for (let x = 0; x < length; x++) {
        let best = -Infinity;
        const last = row * length + Math.min(x + REACH, length - 1);
        for (let at = row * length + Math.max(x - REACH, 0); at <= last; at++)
          if (sign * given[at] > best) best = sign * given[at];
        result[x * count + row] = sign * best;
      }
    }
    return result;
  };
  return along(along(values, columns), values.length / columns);
}

/** A mark scores by its ink, by the lightness of its paper, and by lying near the middle. */
function marksIn(contrast: Float32Array, paper: Float32Array, columns: number): Mark[] {
  const rows = contrast.length / columns;
  const isFree = contrast.map((value) => Number(value > FAINTEST));
  const marks = [];
  for (let start = 0; start < contrast.length; start++) {
    if (!isFree[start]) continue;
    const pixels = [start];
    isFree[start] = 0;
    const box = [columns, rows, 0, 0];
    for (const at of pixels) {
      const x = at % columns;
      const y = (at - x) / columns;
      widen(box, [x, y, x, y]);
      for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, rows - 1); row++) {
        for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, columns - 1); column++) {
          if (isFree[row * columns + column]) pixels.push(row * columns + column);
          isFree[row * columns + column] = 0;
        }
      }
    }
    const isCutOff = !box[0] || !box[1] || box[2] === columns - 1 || box[3] === rows - 1;
    if (pixels.length < 6) continue;
    const sorted = Float32Array.from(pixels, (at) => contrast[at]).sort();
    const strength = sorted[Math.floor(0.75 * pixels.length)];
    const level = sum(pixels.map((at) => paper[at])) / pixels.length;
    const offCentre = Math.hypot((box[0] + box[2]) / columns - 1, (box[1] + box[3]) / rows - 1);
    const place = Math.exp(-3 * offCentre ** 2) / (isCutOff ? 4 : 1);
    const score = pixels.length * strength * level ** 2 * place;
    marks.push({ pixels, strength, paper: level, box, score });
  }
  return marks;
}

/** A little way from a pen's line there is paper on all sides. From the rim of a thing, there is not. */
function isOnPaper({ pixels }: Mark, paper: Float32Array, columns: number) {
  const steps = [-1, 1, -columns, columns].map((step) => 5 * step);
  const isEven = (at: number) =>
    steps.every((step) => Math.abs((paper[at + step] ?? paper[at]) / paper[at] - 1) < 0.2);
  return pixels.filter(isEven).length > 0.7 * pixels.length;
}

/** A digit may have several strokes, of one pen on one paper. */
function withNeighbours(first: Mark, marks: Mark[]) {
  const group = [first];
  const alike = marks.filter(
    ({ strength, paper }) => strength > 0.55 * first.strength && paper > 0.88 * first.paper,
  );
  for (const _member of group) {
    const box = boxOf(group);
    const isNear = ({ box: [left, top, right, bottom] }: Mark) =>
      Math.max(left - box[2], box[0] - right, top - box[3], box[1] - bottom) < 0.2 * extentOf(box);
    group.push(...alike.filter((mark) => !group.includes(mark) && isNear(mark)));
  }
  return group;
}

/** Between and just around the strokes, paper is smooth. A face or a room is not. */
function standsAlone(group: Mark[], contrast: Float32Array, paper: Float32Array, columns: number) {
  const box = boxOf(group);
  if (extentOf(box) < SMALLEST) return false;
  const own = new Set(group.flatMap(({ pixels }) => pixels));
  const rows = contrast.length / columns;
  const around = [];
  let steps = 0;
  for (let y = Math.max(box[1] - 4, 1); y <= Math.min(box[3] + 4, rows - 1); y++) {
    for (let x = Math.max(box[0] - 4, 1); x <= Math.min(box[2] + 4, columns - 1); x++) {
      const at = y * columns + x;
      if (own.has(at)) continue;
      around.push(contrast[at]);
      steps +=
        Math.hypot(paper[at] - paper[at - 1], paper[at] - paper[at - columns]) / (paper[at] + 0.08);
    }
  }
  const grain = (sum(around) + 4 * steps) / around.length;
  return grain < 0.25 * group[0].strength && grain < 0.075;
}

/** Each box is left, top, right and bottom. */
function widen(box: number[], other: number[]) {
  for (let i = 0; i < 4; i++) box[i] = (i < 2 ? Math.min : Math.max)(box[i], other[i]);
  return box;
}

const boxOf = (marks: Mark[]) => marks.reduce((all, { box }) => widen(all, box), [...marks[0].box]);

const extentOf = ([left, top, right, bottom]: number[]) => Math.max(right - left, bottom - top) + 1;
