/** See-through lines and faces, gathered as triangles so that one call draws them all. */

import { type Box, cornersOf, type Point } from "./projection.ts";

/** Red, green and blue from 0 to 255, and opacity from 0 to 1. */
type Colour = number[];

/** The numbers of a vertex: its place, its line's other end, its offset from that line, and its colour. */
export const VERTEX = [3, 3, 1, 4];
/** The corners of a quadrilateral, as two triangles. */
export const QUAD = [0, 1, 2, 0, 2, 3];

export class Mesh {
  numbers: number[] = [];

  /** @param width in CSS pixels, however far away it is */
  line(from: Point, to: Point, colour: Colour, width = 1) {
    const half = width / 2;
    const end = (own: Point, other: Point) => [half, -half].map((by) => [...own, ...other, by]);
    this.#quad([...end(from, to), ...end(to, from)], colour);
  }

  loop(corners: Point[], colour: Colour, width?: number) {
    for (const [i, corner] of corners.entries())
      this.line(corner, corners[(i + 1) % corners.length], colour, width);
  }

  face(corners: Point[], colour: Colour) {
    const vertices = corners.map((corner) => [...corner, ...corner, 0]);
    this.#quad(vertices, colour);
  }

  /** The four walls between two faces. */
  tube(near: Point[], far: Point[], fill: Colour, edge: Colour, width?: number) {
    for (const [i, corner] of near.entries()) {
      const next = (i + 1) % near.length;
      this.face([corner, near[next], far[next], far[i]], fill);
      this.line(corner, far[i], edge, width);
    }
  }

  box(box: Box, edge: Colour, width?: number) {
    const [back, front] = [0, 1].map((end) => sideOf(box, 2, end));
    for (const [i, corner] of front.entries()) this.line(corner, back[i], edge, width);
    for (const side of [back, front]) this.loop(side, edge, width);
  }

  #quad(vertices: number[][], colour: Colour) {
    for (const i of QUAD) this.numbers.push(...vertices[i], ...colour);
  }
}

/**
 * The corners of one side of a box, in order round it.
 * @param end 0 for the low side, and 1 for the high
 */
export function sideOf(box: Box, axis: number, end: number) {
  const corners = cornersOf(box).filter((_corner, i) => ((i >> axis) & 1) === end);
  return [0, 1, 3, 2].map((i) => corners[i]);
}
