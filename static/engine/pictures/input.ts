/** What a model takes. Each `from` function gives exactly what its network receives. */

import { sizeOf, type Tensor, upTo } from "../../common/arrays.ts";
import type { Pixels } from "../frame.ts";
import type { Fit, Graph } from "../types.ts";
import { againstGround, filling } from "./clothes.ts";
import { centred, type Fitted, fitInk, fitPlainly, type Ink, isFlat, MNIST_SIDE } from "./fit.ts";
import { findInk } from "./ink.ts";
import { inkOnPaper } from "./paper.ts";
import { fitPhoto, type PhotoRules } from "./photo.ts";
import { type Affine, chain, grey, IDENTITY, type Raster, shifting, warp } from "./raster.ts";
import { rasterise, retouch, type Stroke } from "./strokes.ts";

export type Spec = Pick<
  Graph,
  "layers" | "fit" | "mean" | "std" | "bgr" | "invert" | "transpose" | "clothes"
> & { photo?: PhotoRules };
export type Transform = { dx?: number; dy?: number; rotate?: number; scale?: number };

const SWAP = [0, 1, 1, 0, 0, 0];

export function fromStrokes(
  spec: Spec,
  strokes: Stroke[],
  fit: Fit = spec.fit,
  placement?: Affine,
): Fitted {
  const ink = rasterise(strokes);
  const size = uprightSize(spec);
  const upright = placement && spec.transpose ? chain(placement, SWAP) : placement;
  const fitted = fit === "ink" ? fitFor(spec, ink, upright) : fitPlainly(ink, size, fit, upright);
  return normalised(spec, oriented(spec, fitted));
}

/**
 * @param picture C×H×W
 * @param placement as for an upright input
 * @returns null if the ink cannot be told from the paper
 */
export function fromPicture(
  spec: Spec,
  picture: Raster,
  fit: Fit = spec.fit,
  placement?: Affine,
): Fitted | null {
  const size = uprightSize(spec);
  if (spec.photo && fit !== "ink" && !placement)
    return normalised(spec, oriented(spec, fitPhoto(picture, size, fit, spec.photo)));
  const keepsColour = spec.layers[0].shape[0] === 3;
  const ink = fit === "ink" && (spec.clothes ? againstGround : findInk)(picture);
  const fitted =
    fit === "ink"
      ? ink && fitFor(spec, ink)
      : fitPlainly(keepsColour ? picture : { ...picture, ...grey(picture) }, size, fit, placement);
  return fitted ? normalised(spec, oriented(spec, fitted)) : null;
}

/** A camera's frame. It is blank if the fit finds nothing in it. */
export function fromFrame(
  spec: Spec,
  { data, width, height }: Pixels,
  fit: Fit = spec.fit,
): Fitted {
  const area = width * height;
  const values = new Float32Array(3 * area);
  for (let colour = 0; colour < 3; colour++)
    for (let i = 0; i < area; i++) values[colour * area + i] = data[4 * i + colour] / 255;
  const frame = { shape: [3, height, width], values, size: [width, height], toSource: IDENTITY };
  if (fit !== "ink" || spec.clothes) return fromPicture(spec, frame, fit) ?? fromStrokes(spec, []);
  const ink = inkOnPaper(frame);
  return ink ? normalised(spec, oriented(spec, fitFor(spec, ink))) : fromStrokes(spec, []);
}

function fitFor(spec: Spec, ink: Ink, placement?: Affine): Fitted {
  const size = uprightSize(spec);
  return fitInk(ink, size, placement ?? (spec.clothes ? filling(ink, size) : undefined));
}

/**
 * Like a picture, except that MNIST's 28×28 is padded to 32×32, not stretched. Clothes always are.
 * @param levels from 0 to 255
 */
export function fromDigit(spec: Spec, levels: Float32Array, wanted: Fit = spec.fit) {
  const fit = spec.clothes ? "none" : wanted;
  const size = [MNIST_SIDE, MNIST_SIDE];
  const values = levels.map((level) => level / 255);
  const isPadded = fit === "none" && String(uprightSize(spec)) === "32,32";
  const placement = isPadded ? centred(size, [32, 32], 1) : undefined;
  const picture = { shape: [1, ...size], values, size, toSource: IDENTITY };
  return fromPicture({ ...spec, photo: undefined }, picture, fit, placement) as Fitted;
}

export function fromTensor(
  spec: Spec,
  tensor: Tensor,
  placement: Affine | null = IDENTITY,
): Fitted {
  return { ...tensor, placement: isFlat(plain(spec, tensor).values) ? null : placement };
}

export function retouched(spec: Spec, fitted: Fitted, strokes: Stroke[]): Fitted {
  const marked = retouch(plain(spec, fitted), strokes);
  const placement = isFlat(marked.values) ? null : (fitted.placement ?? IDENTITY);
  return normalised(spec, { ...marked, placement });
}

/** The placement stays that of the fit. An input that has left the frame is blank. */
export function transformed(spec: Spec, fitted: Fitted, transform: Transform): Fitted {
  const grounds = upTo(fitted.shape[0]).map((channel) => {
    const { mean, std } = statisticsOf(spec, channel);
    return (Number(spec.invert) - mean) / std;
  });
  return fromTensor(spec, warp(fitted, motionOf(spec, transform), grounds), fitted.placement);
}

/** Scaled and turned anticlockwise about the input's middle, and then shifted. */
export function motionOf(
  { layers }: Spec,
  { dx = 0, dy = 0, rotate = 0, scale = 1 }: Transform,
): Affine {
  const [, y, x] = layers[0].shape.map((side) => side / 2);
  // Rounding makes a quarter turn exact.
  const [cos, sin] = [Math.cos, Math.sin].map(
    (part) => scale * Number(part((rotate * Math.PI) / 180).toFixed(15)),
  );
  return chain(shifting(-x, -y), [cos, -sin, sin, cos, x + dx, y + dy]);
}

function uprightSize({ layers, transpose }: Spec) {
  const [, rows, columns] = layers[0].shape;
  return transpose ? [columns, rows] : [rows, columns];
}

/** An input is fitted upright. If the model wants it transposed, its placement includes that. */
function oriented(spec: Spec, upright: Fitted): Fitted {
  if (!spec.transpose) return upright;
  const [, rows, columns] = spec.layers[0].shape;
  const values = upright.values.map((_value, at) => {
    const place = at % (rows * columns);
    return upright.values[at - place + (place % columns) * rows + Math.floor(place / columns)];
  });
  return { ...upright, values, placement: upright.placement && chain(upright.placement, SWAP) };
}

const statisticsOf = ({ mean, std }: Spec, channel: number): { mean: number; std: number } => ({
  mean: mean[channel] ?? mean[0],
  std: std[channel] ?? std[0],
});

/**
 * From light ink of 0–1 to what the network wants. Grey goes into every channel of a colour model.
 */
function normalised(spec: Spec, { values: given, placement }: Fitted): Fitted {
  const { shape } = spec.layers[0];
  const values = new Float32Array(sizeOf(shape));
  const run = shape[1] * shape[2];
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

/** The way back from `normalised`. */
function plain(spec: Spec, { shape, values }: Tensor): Tensor {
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
