/** The layers in space, as in a textbook: one after another, each a stack of parallel maps. */

import { sizeOf, sum, upTo } from "../../common/arrays.js";
import { isMaps } from "../../engine/reads.js";
import { classBlock, isLabelled, roomForNames, vectorBlock } from "./blocks.js";

/** @import {VisibleLayer} from "../visible-layers.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Plane} from "./blocks.js" */

/** @typedef {Plane & {z: number}} Slice */

/**
 * @typedef {object} Stack
 * @property {VisibleLayer} layer
 * @property {Slice[]} slices
 * @property {DOMPoint} anchor where its name goes
 * @property {boolean} labelled whether each slice is a class
 */

/** In the world's own units, in which a map of 28 cells is about 110 across. */
const SIZES = { gap: 26, deepest: 760, long: 420, short: 52 };

/**
 * @param {Wiring} wiring
 * @param {VisibleLayer[]} layers
 * @param {boolean} upright whether they run down, not across
 * @param {number} spread how much deeper and longer than usual the layers are
 * @returns {Stack[]} centred on the origin
 */
export function stacksOf(wiring, layers, upright, spread) {
  const pieces = layers.map((layer) => {
    const labelled = isLabelled(wiring, layer) && !roomForNames(wiring);
    return { layer, labelled, ...pieceOf(layer, labelled, upright, spread) };
  });
  const lengths = pieces.map(({ width, height }) => (upright ? height : width) + SIZES.gap);
  let along = -sum(lengths) / 2;
  return pieces.map(({ layer, labelled, slices, width, height }, i) => {
    const [left, top] = upright ? [-width / 2, along] : [along, -height / 2];
    along += lengths[i];
    const [x, y] = upright ? [left, top + height / 2] : [left + width / 2, top + height];
    return {
      layer,
      labelled,
      slices: slices.map((slice) => ({ ...slice, x: slice.x + left, y: slice.y + top })),
      anchor: new DOMPoint(x, y, slices[0].z),
    };
  });
}

/**
 * @param {VisibleLayer} layer
 * @param {boolean} labelled
 * @param {boolean} upright
 * @param {number} spread
 * @returns {{slices: Slice[], width: number, height: number}}
 */
function pieceOf(layer, labelled, upright, spread) {
  const [count, rows, columns] = layer.shape;
  if (isMaps(layer)) {
    const side = 18 * Math.min(40, Math.max(rows, columns)) ** 0.55;
    const cell = side / Math.max(rows, columns);
    const step = Math.min(1.7 * side, (spread * SIZES.deepest) / Math.max(1, count - 1));
    const slices = upTo(count).map((index) => {
      return { index, x: 0, y: 0, z: ((count - 1) / 2 - index) * step, rows, columns, cell };
    });
    return { slices, width: columns * cell, height: rows * cell };
  }
  const [long, short] = [spread * SIZES.long, SIZES.short];
  const room = upright ? { width: 1.4 * long, height: short } : { width: short, height: long };
  const size = Math.max(room.width, room.height) / count - 4;
  const { maps, width, height } = labelled
    ? classBlock(count, { size: Math.min(size, short), gap: 4, label: 20 }, !upright)
    : vectorBlock(sizeOf(layer.shape), room, short / 2);
  return { slices: maps.map((map) => ({ ...map, z: 0 })), width, height };
}
