/** What a model takes. Each `from` function gives exactly what its network receives. */

import { sizeOf, upTo } from "../../common/arrays.js";
import { centred, fitInk, fitPlainly, isFlat, MNIST_SIDE } from "./fit.js";
import { findInk } from "./ink.js";
import { chain, grey, IDENTITY, shifting, warp } from "./raster.js";
import { rasterise, retouch } from "./strokes.js";

/** @import {Tensor} from "../../common/arrays.js" */
/** @import {Fit, Graph} from "../engine.js" */
/** @import {Fitted} from "./fit.js" */
/** @import {Affine, Raster} from "./raster.js" */
/** @import {Stroke} from "./strokes.js" */

/** @typedef {Pick<Graph, "layers" | "fit" | "mean" | "std" | "bgr" | "invert" | "transpose">} Spec */
/** @typedef {{dx?: number, dy?: number, rotate?: number, scale?: number}} Transform */

const SWAP = [0, 1, 1, 0, 0, 0];

/** @type {(spec: Spec, strokes: Stroke[], fit?: Fit, placement?: Affine) => Fitted} */
export function fromStrokes(spec, strokes, fit = spec.fit, placement) {
  const [ink, size] = [rasterise(strokes), uprightSize(spec)];
  const upright = placement && spec.transpose ? chain(placement, SWAP) : placement;
  const fitted = fit === "ink" ? fitInk(ink, size, upright) : fitPlainly(ink, size, fit, upright);
  return normalised(spec, oriented(spec, fitted));
}

/**
 * @param {Spec} spec
 * @param {Raster} picture C×H×W
 * @param {Fit} [fit]
 * @param {Affine} [placement] as for an upright input
 * @returns {Fitted | null} null if the ink cannot be told from the paper
 */
export function fromPicture(spec, picture, fit = spec.fit, placement) {
  const size = uprightSize(spec);
  const keepsColour = spec.layers[0].shape[0] === 3;
  const ink = fit === "ink" && findInk(picture);
  const fitted =
    fit === "ink"
      ? ink && fitInk(ink, size)
      : fitPlainly(keepsColour ? picture : { ...picture, ...grey(picture) }, size, fit, placement);
  return fitted ? normalised(spec, oriented(spec, fitted)) : null;
}

/**
 * Like a picture, except that MNIST's 28×28 is padded to 32×32, not stretched.
 * @param {Spec} spec
 * @param {Float32Array} levels from 0 to 255
 * @param {Fit} [fit]
 */
export function fromDigit(spec, levels, fit = spec.fit) {
  const size = [MNIST_SIDE, MNIST_SIDE];
  const values = levels.map((level) => level / 255);
  const isPadded = fit === "none" && String(uprightSize(spec)) === "32,32";
  const placement = isPadded ? centred(size, [32, 32], 1) : undefined;
  const picture = { shape: [1, ...size], values, size, toSource: IDENTITY };
  return /** @type {Fitted} */ (fromPicture(spec, picture, fit, placement));
}

/** @type {(spec: Spec, tensor: Tensor, placement?: Affine | null) => Fitted} */
export function fromTensor(spec, tensor, placement = IDENTITY) {
  return { ...tensor, placement: isFlat(plain(spec, tensor).values) ? null : placement };
}

/** @type {(spec: Spec, fitted: Fitted, strokes: Stroke[]) => Fitted} */
export function retouched(spec, fitted, strokes) {
  const marked = retouch(plain(spec, fitted), strokes);
  const placement = isFlat(marked.values) ? null : (fitted.placement ?? IDENTITY);
  return normalised(spec, { ...marked, placement });
}

/**
 * The placement stays that of the fit. An input that has left the frame is blank.
 * @type {(spec: Spec, fitted: Fitted, transform: Transform) => Fitted}
 */
export function transformed(spec, fitted, transform) {
  const grounds = upTo(fitted.shape[0]).map((channel) => {
    const { mean, std } = statisticsOf(spec, channel);
    return (Number(spec.invert) - mean) / std;
  });
  return fromTensor(spec, warp(fitted, motionOf(spec, transform), grounds), fitted.placement);
}

/**
 * Scaled and turned anticlockwise about the input's middle, and then shifted.
 * @type {(spec: Spec, transform: Transform) => Affine}
 */
export function motionOf({ layers }, { dx = 0, dy = 0, rotate = 0, scale = 1 }) {
  const [, y, x] = layers[0].shape.map((side) => side / 2);
  // Rounding makes a quarter turn exact.
  const [cos, sin] = [Math.cos, Math.sin].map(
    (part) => scale * Number(part((rotate * Math.PI) / 180).toFixed(15)),
  );
  return chain(shifting(-x, -y), [cos, -sin, sin, cos, x + dx, y + dy]);
}

/** @param {Spec} spec */
function uprightSize({ layers, transpose }) {
  const [, rows, columns] = layers[0].shape;
  return transpose ? [columns, rows] : [rows, columns];
}

/**
 * An input is fitted upright. If the model wants it transposed, its placement includes that.
 * @type {(spec: Spec, upright: Fitted) => Fitted}
 */
function oriented(spec, upright) {
  if (!spec.transpose) return upright;
  const [, rows, columns] = spec.layers[0].shape;
  const values = upright.values.map((_value, at) => {
    const place = at % (rows * columns);
    return upright.values[at - place + (place % columns) * rows + Math.floor(place / columns)];
  });
  return { ...upright, values, placement: upright.placement && chain(upright.placement, SWAP) };
}

/** @type {(spec: Spec, channel: number) => {mean: number, std: number}} */
const statisticsOf = ({ mean, std }, channel) => ({
  mean: mean[channel] ?? mean[0],
  std: std[channel] ?? std[0],
});

/**
 * From light ink of 0–1 to what the network wants. Grey goes into every channel of a colour model.
 * @type {(spec: Spec, fitted: Fitted) => Fitted}
 */
function normalised(spec, { values: given, placement }) {
  const { shape } = spec.layers[0];
  const [values, run] = [new Float32Array(sizeOf(shape)), shape[1] * shape[2]];
  for (let channel = 0; channel < shape[0]; channel++) {
    const { mean, std } = statisticsOf(spec, channel);
    const start = ((spec.bgr ? 2 - channel : channel) * run) % given.length;
    for (let i = 0; i < run; i++) {
      const level = given[start + i];
      values[channel * run + i] = ((spec.invert ? 1 - level : level) - mean) / std;
    }
  }
  return { shape, values, placement };
}

/**
 * The way back from `normalised`.
 * @type {(spec: Spec, tensor: Tensor) => Tensor}
 */
function plain(spec, { shape, values }) {
  const statistics = upTo(shape[0]).map((channel) => statisticsOf(spec, channel));
  const run = shape[1] * shape[2];
  const levels = values.map((_value, at) => {
    const channel = spec.bgr ? 2 - Math.floor(at / run) : Math.floor(at / run);
    const { mean, std } = statistics[channel];
    const value = values[channel * run + (at % run)];
    return spec.invert ? 1 - (value * std + mean) : value * std + mean;
  });
  return { shape, values: levels };
}
