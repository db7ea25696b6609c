/** Perspective. The world's x points right, y down, and z at the viewer. The screen is in CSS pixels. */

import { upTo } from "../../../common/arrays.ts";
import type { Camera } from "./camera.ts";

/** X, y and z. */
export type Point = number[];
export type Box = { low: Point; high: Point };
export type Frame = { left: number; top: number; width: number; height: number };

/**
 * Where the eye is. It looks at `target` from `distance` away. The target appears at (x, y), and
 * there one unit of the world covers `scale` pixels.
 */
export type Pose = {
  yaw: number;
  pitch: number;
  target: Point;
  distance: number;
  scale: number;
  x: number;
  y: number;
};

/** The eye is this many times as far away as its subject is large. */
const DISTANCE = 1.5;
/** What is nearer than this share of the distance is not drawn. */
export const NEAR = 0.05;

const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const between = (a: number[], b: number[], share: number): number[] =>
  a.map((value, i) => value + (b[i] - value) * share);
export const centreOf = ({ low, high }: Box) => between(low, high, 0.5);

/** Bit 0 of a corner's index chooses its x, bit 1 its y, and bit 2 its z. */
export const cornersOf = ({ low, high }: Box) =>
  upTo(8).map((i) => low.map((least, axis) => (i & (1 << axis) ? high[axis] : least)));

export function boxAround(points: number[][]): Box {
  const [low, high] = [Math.min, Math.max].map((end) =>
    points[0].map((_value, axis) => end(...points.map((point) => point[axis]))),
  );
  return { low, high };
}

export class Projection {
  pose;
  /** In the world: the screen's right, its down, and the way to the eye. */
  axes;
  eye;
  focal;

  constructor(pose: Pose) {
    this.pose = pose;
    const angles = [pose.yaw, pose.pitch].map((degrees) => (degrees * Math.PI) / 180);
    const [cy, cp] = angles.map(Math.cos);
    const [sy, sp] = angles.map(Math.sin);
    this.axes = [
      [cy, 0, sy],
      [-sy * sp, cp, cy * sp],
      [-sy * cp, -sp, cy * cp],
    ];
    this.eye = pose.target.map((at, i) => at + pose.distance * this.axes[2][i]);
    this.focal = pose.scale * pose.distance;
  }

  /** @returns x and y on the screen, and how far it is in front of the eye */
  onScreen(point: Point): number[] {
    const seen = point.map((at, i) => at - this.eye[i]);
    const [right, down, back] = this.axes.map((axis) => dot(axis, seen));
    const scale = this.focal / -back;
    return [this.pose.x + right * scale, this.pose.y + down * scale, -back];
  }

  /** The direction from the eye through a point of the screen. */
  ray(x: number, y: number): Point {
    const [right, down, back] = this.axes;
    const across = (x - this.pose.x) / this.focal;
    const along = (y - this.pose.y) / this.focal;
    return right.map((_value, i) => across * right[i] + along * down[i] - back[i]);
  }
}

/**
 * The pose from which some boxes fill a frame.
 * @param most that the scale may be
 */
export function framing(
  boxes: Box[],
  { yaw, pitch }: { yaw: number; pitch: number },
  { left, top, width, height }: Frame,
  most = Infinity,
): Pose {
  const corners = boxes.flatMap(cornersOf);
  const all = boxAround(corners);
  const distance = DISTANCE * Math.hypot(...all.high.map((at, i) => at - all.low[i]));
  const pose = { yaw, pitch, target: centreOf(all), distance, scale: 1, x: 0, y: 0 };
  const unscaled = new Projection(pose);
  const seen = boxAround(corners.map((corner) => unscaled.onScreen(corner)));
  const fits = [width, height].map((room, i) => room / (seen.high[i] - seen.low[i]));
  const scale = Math.min(most, ...fits);
  const [x, y] = centreOf(seen);
  return { ...pose, scale, x: left + width / 2 - x * scale, y: top + height / 2 - y * scale };
}

/** A framing, as the user has moved and zoomed it. */
export function adjusted(
  pose: Pose,
  { zoom, x, y }: Camera,
  { width, height }: { width: number; height: number },
): Pose {
  return {
    ...pose,
    scale: pose.scale * zoom,
    x: (0.5 + x) * width + (pose.x - width / 2) * zoom,
    y: (0.5 + y) * height + (pose.y - height / 2) * zoom,
  };
}

export function poseBetween(from: Pose, to: Pose, share: number): Pose {
  const turns = 360 * Math.round((to.yaw - from.yaw) / 360);
  // The room that is in sight changes evenly, and so its inverse, the scale, does not.
  const numbersOf = (one: Pose) => [one.pitch, one.distance, 1 / one.scale, one.x, one.y];
  const [yaw, pitch, distance, room, x, y] = between(
    [from.yaw + turns, ...numbersOf(from)],
    [to.yaw, ...numbersOf(to)],
    share,
  );
  const target = between(from.target, to.target, share);
  return { yaw, pitch, distance, scale: 1 / room, x, y, target };
}
