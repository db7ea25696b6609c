/** See-through lines and faces, gathered as triangles so that one call draws them all. */

import { cornersOf } from "./projection.js";

/** @import {Box, Point} from "./projection.js" */

/** @typedef {number[]} Colour red, green and blue from 0 to 255, and opacity from 0 to 1 */

/** The numbers of a vertex: its place, its line's other end, its offset from that line, and its colour. */
export const VERTEX = [3, 3, 1, 4];

export class Mesh {
  /** @type {number[]} */
  numbers = [];

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {Colour} colour
   * @param {number} [width] in CSS pixels, however far away it is
   */
  line(from, to, colour, width = 1) {
    const half = width / 2;
    this.#quad(
      [
        [...from, ...to, half],
        [...from, ...to, -half],
        [...to, ...from, half],
        [...to, ...from, -half],
      ],
      colour,
    );
  }

  /** @type {(corners: Point[], colour: Colour, width?: number) => void} */
  loop(corners, colour, width) {
    for (const [i, corner] of corners.entries())
      this.line(corner, corners[(i + 1) % corners.length], colour, width);
  }

  /** @type {(corners: Point[], colour: Colour) => void} */
  face(corners, colour) {
    this.#quad(
      corners.map((corner) => [...corner, ...corner, 0]),
      colour,
    );
  }

  /**
   * The four walls between two faces.
   * @type {(near: Point[], far: Point[], fill: Colour, edge: Colour, width?: number) => void}
   */
  tube(near, far, fill, edge, width) {
    for (const [i, corner] of near.entries()) {
      const next = (i + 1) % near.length;
      this.face([corner, near[next], far[next], far[i]], fill);
      this.line(corner, far[i], edge, width);
    }
  }

  /** @type {(box: Box, fill: Colour, edge: Colour, width?: number) => void} */
  box(box, fill, edge, width) {
    const [back, front] = [sideOf(box, 2, 0), sideOf(box, 2, 1)];
    this.tube(front, back, fill, edge, width);
    for (const side of [back, front]) this.loop(side, edge, width);
  }

  /** @type {(vertices: number[][], colour: Colour) => void} */
  #quad(vertices, colour) {
    for (const i of [0, 1, 2, 0, 2, 3]) this.numbers.push(...vertices[i], ...colour);
  }
}

/**
 * The corners of one side of a box, in order round it.
 * @param {Box} box
 * @param {number} axis
 * @param {number} end 0 for the low side, and 1 for the high
 */
export function sideOf(box, axis, end) {
  const corners = cornersOf(box).filter((_corner, i) => ((i >> axis) & 1) === end);
  return [0, 1, 3, 2].map((i) => corners[i]);
}
