/** Arranges the layers in space, from their shapes alone, so that they fill a frame of any shape. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import { type Frame, framing } from "./projection.ts";
import { SPACING, Volume } from "./volumes.ts";

/**
 * The layers run across, or else down. `axis` is that of the world, `angles` are the camera's at
 * first, and `line` is the way from one layer to the next: to the right and back, or down and forwards.
 * Maps are seen at an angle, and so take only the share `room` of their size along that line.
 */
export const FLOWS = {
  across: { axis: 0, angles: { yaw: -35, pitch: 15 }, line: [0.84, 0, -0.54], room: 0.84 },
  down: { axis: 1, angles: { yaw: -9, pitch: 26 }, line: [0, 0.88, 0.47], room: 0.92 },
};
export type Flow = typeof FLOWS.across;

/** In the world's units: the side of the largest map, and of the smallest. */
const SIDE = { most: 32, least: 10 };
/** Sides are this power of the true ones, or else most layers would be specks. */
const POWER = 0.6;
/**
 * A list is `aspect` times as long as it is wide, and takes at most `share` of the span. Its cells
 * share `width` between them, but are not made smaller than `cell` for that.
 */
const LIST = { aspect: 8, share: 0.8, width: 8.5, cell: 2.4 };

/** `span` is the room for a layer at right angles to the flow, and `slope` makes the flow a diagonal. */
type Plan = { span: number; gap: number; slope: number };
const CHOICES: Record<keyof Plan, number[]> = {
  span: upTo(22).map((i) => 40 * 1.1 ** i),
  gap: upTo(16).map((i) => 6 * 1.15 ** i),
  slope: upTo(8).map((i) => 0.03 * i),
};
/** A plan that fills more of the frame may make the maps this share of their largest size. */
const NEARLY = 0.97;

/**
 * Each part of the plan in turn grows as far as it can without making the maps smaller.
 * @param subject those of the layers that must fit in the frame
 */
export function volumesOf(
  layers: VisibleLayer[],
  subject: VisibleLayer[],
  flow: Flow,
  frame: Frame,
) {
  const plan = { span: 0, gap: CHOICES.gap[0], slope: 0 };
  for (const part of ["span", "gap", "slope"] as const) {
    const scales = CHOICES[part].map((value) => {
      const volumes = arranged(layers, flow, { ...plan, [part]: value });
      const boxes = volumes.filter(({ layer }) => subject.includes(layer)).map(({ box }) => box);
      return framing(boxes, flow.angles, frame).scale;
    });
    const enough = NEARLY * Math.max(...scales);
    plan[part] = CHOICES[part].findLast((_value, i) => scales[i] >= enough) ?? CHOICES[part][0];
  }
  return arranged(layers, flow, plan);
}

function arranged(layers: VisibleLayer[], flow: Flow, { span, gap, slope }: Plan) {
  const { axis, line, room } = flow;
  const sideOf = sidesOf(layers);
  const volumes = layers.map((layer) => {
    if (!isMaps(layer)) return listVolume(layer, axis, span);
    const [count, ...cells] = layer.shape;
    // Layers with the same maps are laid out alike, so that a map is easy to follow.
    const alike = layers.filter((other) => isMaps(other) && other.full[0] === layer.full[0]);
    const lines = linesFor(count, span / (1 + SPACING) / Math.max(...alike.map(sideOf)));
    const perRow = axis ? Math.ceil(count / lines) : lines;
    return new Volume(layer, layer.shape, sideOf(layer) / Math.max(...cells), perRow);
  });
  let along = 0;
  for (const volume of volumes) {
    const length = (volume.isLoose && !axis ? 1.2 : room) * volume.size[axis] + gap;
    const centre = line.with(1 - axis, slope).map((step) => step * (along + length / 2));
    volume.corner = centre.map((at, i) => at - (volume.size[i] ?? 0) / 2);
    along += length;
  }
  // Loose cubes come first, so that they can be drawn without the rest.
  let start = 0;
  for (const volume of volumes.toSorted((a, b) => Number(b.isLoose) - Number(a.isLoose))) {
    volume.start = start;
    start += volume.length;
  }
  return volumes;
}

/** The longer side of a layer's maps. */
function sidesOf(layers: VisibleLayer[]) {
  const trueSide = ({ full }: VisibleLayer) => Math.max(...full.slice(1));
  const sides = layers.filter(isMaps).map(trueSide);
  const widest = Math.max(...sides);
  const range = Math.log(SIDE.most / SIDE.least) / Math.log(widest / Math.min(...sides));
  return (layer: VisibleLayer) => SIDE.most * (trueSide(layer) / widest) ** Math.min(POWER, range);
}

/** The fewest lines that hold some maps, or one more if that fills them all. */
function linesFor(count: number, room: number) {
  const fewest = Math.ceil(count / Math.max(1, Math.floor(room)));
  return count % fewest && count % (fewest + 1) === 0 ? fewest + 1 : fewest;
}

function listVolume(layer: VisibleLayer, axis: number, span: number): Volume {
  const count = sizeOf(layer.shape);
  const short = Math.max(1, Math.floor(Math.sqrt(count / LIST.aspect)));
  const long = Math.ceil(count / short);
  const grid = axis ? [1, short, long] : [1, long, short];
  return new Volume(
    layer,
    grid,
    Math.min(Math.max(LIST.width / short, LIST.cell), (LIST.share * span) / long),
  );
}
