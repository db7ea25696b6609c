/** What the user has done to the 3D view's camera, as a link holds it. */

import { clamp } from "../../../common/arrays.ts";

export interface Camera {
  /** Degrees about the upright axis. */
  yaw: number;
  /** Degrees from which it looks down. */
  pitch: number;
  /** 1 fits the whole network, or the layer in focus. */
  zoom: number;
  /** How far the picture is moved, as a share of the view's width. */
  x: number;
  /** The same, of its height. */
  y: number;
}

const ZOOM = { least: 0.3, most: 12 };
const STEEPEST = 89;

/** Keeps the network the right way up, and some of it within reach. */
export function bounded({ yaw, pitch, zoom, x, y }: Camera): Camera {
  const near = clamp(zoom, ZOOM.least, ZOOM.most);
  const reach = 0.4 + near / 2;
  return {
    yaw: yaw - 360 * Math.round(yaw / 360),
    pitch: clamp(pitch, -STEEPEST, STEEPEST),
    zoom: near,
    x: clamp(x, -reach, reach),
    y: clamp(y, -reach, reach),
  };
}

/** Zooms, holding still the point that is (x, y) from the middle, in shares of the view. */
export function zoomed(camera: Camera, factor: number, x = 0, y = 0): Camera {
  const zoom = clamp(camera.zoom * factor, ZOOM.least, ZOOM.most);
  const grown = zoom / camera.zoom;
  return { ...camera, zoom, x: x + (camera.x - x) * grown, y: y + (camera.y - y) * grown };
}
