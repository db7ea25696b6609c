/** What the user has done to the 3D view's camera, as a link holds it. */

import { clamp } from "../../common/arrays.js";

/**
 * @typedef {object} Camera
 * @property {number} yaw degrees about the upright axis
 * @property {number} pitch degrees from which it looks down
 * @property {number} zoom 1 fits the whole network, or the layer in focus
 * @property {number} x how far the picture is moved, as a share of the view's width
 * @property {number} y the same, of its height
 */

const ZOOM = { least: 0.3, most: 12 };
const STEEPEST = 89;

/**
 * Keeps the network the right way up, and some of it within reach.
 * @param {Camera} camera
 * @returns {Camera}
 */
export function bounded({ yaw, pitch, zoom, x, y }) {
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

/**
 * Zooms, holding still the point that is (x, y) from the middle, in shares of the view.
 * @param {Camera} camera
 * @param {number} factor
 * @returns {Camera}
 */
export function zoomed(camera, factor, x = 0, y = 0) {
  const zoom = clamp(camera.zoom * factor, ZOOM.least, ZOOM.most);
  const grown = zoom / camera.zoom;
  return { ...camera, zoom, x: x + (camera.x - x) * grown, y: y + (camera.y - y) * grown };
}
