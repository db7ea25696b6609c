/** Perspective. The world's x points right, y down, and z at the viewer. The screen is in CSS pixels. */

import { upTo } from "../../common/arrays.js";

/** @import {Camera} from "./camera.js" */

/** @typedef {number[]} Point x, y and z */
/** @typedef {{low: Point, high: Point}} Box */
/** @typedef {{left: number, top: number, width: number, height: number}} Frame */

/**
 * Where the eye is. It looks at `target` from `distance` away. The target appears at (x, y), and
 * there one unit of the world covers `scale` pixels.
 * @typedef {{yaw: number, pitch: number, target: Point, distance: number, scale: number, x: number, y: number}} Pose
 */

/** The eye is this many times as far away as its subject is large. */
const DISTANCE = 1.35;
/** What is nearer than this share of the distance is not drawn. */
export const NEAR = 0.05;

/** @type {(a: Point, b: Point) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: number[], b: number[], share: number) => number[]} */
export const between = (a, b, share) => a.map((value, i) => value + (b[i] - value) * share);
/** @param {Box} box */
export const centreOf = ({ low, high }) => between(low, high, 0.5);

/**
 * Bit 0 of a corner's index chooses its x, bit 1 its y, and bit 2 its z.
 * @param {Box} box
 */
export const cornersOf = ({ low, high }) =>
  upTo(8).map((i) => low.map((least, axis) => (i & (1 << axis) ? high[axis] : least)));

/**
 * @param {number[][]} points
 * @returns {Box}
 */
export function boxAround(points) {
  const [low, high] = [Math.min, Math.max].map((end) =>
    points[0].map((_value, axis) => end(...points.map((point) => point[axis]))),
  );
  return { low, high };
}

export class Projection {
  /** @param {Pose} pose */
  constructor(pose) {
    this.pose = pose;
    const [yaw, pitch] = [pose.yaw, pose.pitch].map((degrees) => (degrees * Math.PI) / 180);
    const [cy, sy, cp, sp] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
    /** In the world: the screen's right, its down, and the way to the eye. */
    this.axes = [
      [cy, 0, sy],
      [-sy * sp, cp, cy * sp],
      [-sy * cp, -sp, cy * cp],
    ];
    this.eye = pose.target.map((at, i) => at + pose.distance * this.axes[2][i]);
    this.focal = pose.scale * pose.distance;
  }

  /**
   * @param {Point} point
   * @returns {number[]} x and y on the screen, and how far it is in front of the eye
   */
  onScreen(point) {
    const seen = point.map((at, i) => at - this.eye[i]);
    const [right, down, back] = this.axes.map((axis) => dot(axis, seen));
    const scale = this.focal / -back;
    return [this.pose.x + right * scale, this.pose.y + down * scale, -back];
  }

  /**
   * The direction from the eye through a point of the screen.
   * @type {(x: number, y: number) => Point}
   */
  ray(x, y) {
    const [right, down, back] = this.axes;
    const [across, along] = [(x - this.pose.x) / this.focal, (y - this.pose.y) / this.focal];
    return right.map((_value, i) => across * right[i] + along * down[i] - back[i]);
  }
}

/**
 * The pose from which some boxes fill a frame.
 * @param {Box[]} boxes
 * @param {{yaw: number, pitch: number}} angles
 * @param {Frame} frame
 * @returns {Pose}
 */
export function framing(boxes, { yaw, pitch }, { left, top, width, height }) {
  const corners = boxes.flatMap(cornersOf);
  const all = boxAround(corners);
  const distance = DISTANCE * Math.hypot(...all.high.map((at, i) => at - all.low[i]));
  const pose = { yaw, pitch, target: centreOf(all), distance, scale: 1, x: 0, y: 0 };
  const unscaled = new Projection(pose);
  const seen = boxAround(corners.map((corner) => unscaled.onScreen(corner)));
  const scale = Math.min(...[width, height].map((room, i) => room / (seen.high[i] - seen.low[i])));
  const [x, y] = centreOf(seen);
  return { ...pose, scale, x: left + width / 2 - x * scale, y: top + height / 2 - y * scale };
}

/**
 * A framing, as the user has turned, moved and zoomed it.
 * @type {(pose: Pose, camera: Camera, size: {width: number, height: number}) => Pose}
 */
export function adjusted(pose, { yaw, pitch, zoom, x, y }, { width, height }) {
  return {
    ...pose,
    yaw,
    pitch,
    scale: pose.scale * zoom,
    x: (0.5 + x) * width + (pose.x - width / 2) * zoom,
    y: (0.5 + y) * height + (pose.y - height / 2) * zoom,
  };
}

/** @type {(from: Pose, to: Pose, share: number) => Pose} */
export function poseBetween(from, to, share) {
  const turns = 360 * Math.round((to.yaw - from.yaw) / 360);
  // The room that is in sight changes evenly, and so its inverse, the scale, does not.
  const numbersOf = (/** @type {Pose} */ one) => [
    one.pitch,
    one.distance,
    1 / one.scale,
    one.x,
    one.y,
  ];
  const [yaw, pitch, distance, room, x, y] = between(
    [from.yaw + turns, ...numbersOf(from)],
    [to.yaw, ...numbersOf(to)],
    share,
  );
  return {
    yaw,
    pitch,
    distance,
    scale: 1 / room,
    x,
    y,
    target: between(from.target, to.target, share),
  };
}
