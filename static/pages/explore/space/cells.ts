/** Every unit as a cube: its place, its size and its colour, and which one a ray meets. */

import { sum } from "../../../common/arrays.ts";
import { type Normalisation, plainLevel, planeFor } from "../../../common/colours.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { ActivationCache } from "../activations.ts";
import type { Marks } from "../stage/types.ts";
import type { Unit, Wiring } from "../wiring.ts";
import type { Point } from "./projection.ts";
import type { Volume } from "./volumes.ts";

/** The cells are the pixels of textures this wide. */
export const ROW = 1024;
/** Of its cell's side. A weak unit's cube is small, so that the maps behind it show through. */
const SIZE = { aside: 0.12, least: 0.24, full: 0.88, listed: 0.6 };
/** A cube with less than this share of its cell's side is too small to be aimed at. */
const SPECK = 0.3;
/** From this share of its scale's limit up, a unit's cube is of full size. */
const FULL_AT = 0.35;
/** What is left of the colours that stand back. */
const DIMMED = 0.25;

export class Cells {
  count;
  /** Red, green and blue, and as the fourth, how strongly it glows. */
  colours;
  /** The centre's x, y and z, and the cube's side. */
  places;
  #volumes;

  constructor(volumes: Volume[]) {
    this.#volumes = volumes;
    this.count = sum(volumes.map(({ length }) => length));
    this.colours = new ImageData(ROW, Math.ceil((this.count + 1) / ROW));
    this.places = new Float32Array(this.colours.data.length);
    for (const volume of volumes) {
      for (let i = 0; i < volume.length; i++)
        this.places.set(volume.centre(i), 4 * (volume.start + i));
    }
  }

  /**
   * @param marks the selected map stands out in its layer. While it plays, its later units are dark.
   * @param subject what stands out from the other volumes
   */
  paint(
    activations: ActivationCache,
    wiring: Wiring,
    { selection, playing }: Marks,
    subject: Volume[],
  ) {
    const { data } = this.colours;
    for (const volume of this.#volumes) {
      const { layer, start, length, cell, grid } = volume;
      const shown = activations.of(layer);
      const values = shown.values(layer) ?? new Float32Array(length);
      const limits = shown.limits(layer);
      const run = length / limits.length;
      shown.scale(layer, true).colouriseRuns(values, limits, this.colours, start);
      const isPhoto = !layer.whole.sources.length && grid[0] === 3 && shown === activations;
      if (isPhoto) this.#tint(volume, values, wiring);
      const fixedSize = isMaps(layer) ? Number(!layer.whole.sources.length) : SIZE.listed;
      const isChosen = !fixedSize && selection?.layer === layer.name && selection.level !== "layer";
      // The input stays, since every cone ends there.
      const isAside = !subject.includes(volume) && layer.whole.sources.length > 0;
      const chosen = isChosen ? layer.channels.indexOf(wiring.channelOf(selection)) : -1;
      for (let i = 0, at = 4 * start; i < length; i++, at += 4) {
        let strength = Math.min(1, Math.abs(values[i] / limits[Math.floor(i / run)])) || 0;
        const isBehind = isAside || (isChosen && Math.floor(i / (grid[1] * grid[2])) !== chosen);
        if (isBehind || (isChosen && playing && volume.unitAt(i) > selection.at)) {
          const left = isBehind ? DIMMED : 0;
          strength *= left ** 2;
          for (let part = 0; part < 3; part++) data[at + part] = 22 + left * data[at + part];
        }
        const grown = SIZE.least + (SIZE.full - SIZE.least) * Math.min(1, strength / FULL_AT);
        this.places[at + 3] = cell * (isAside ? SIZE.aside : fixedSize || grown);
        data[at + 3] = isPhoto ? 0 : 255 * strength;
      }
    }
  }

  /** The unit whose cube is seen along a ray. Failing that, or for a speck, the nearest cell. */
  pick(eye: Point, ray: Point) {
    return (
      this.#nearest(eye, ray, (side, cell) => (side > SPECK * cell ? side : 0)) ??
      this.#nearest(eye, ray, (_side, cell) => cell)
    );
  }

  #nearest(eye: Point, ray: Point, sideOf: (drawn: number, cell: number) => number): Unit | null {
    const { places } = this;
    let distance = Infinity;
    let unit: Unit | null = null;
    for (const volume of this.#volumes) {
      for (let i = 0, at = 4 * volume.start; i < volume.length; i++, at += 4) {
        const side = sideOf(places[at + 3], volume.cell);
        // The ray is within the cube where it is between its faces on all three axes.
        let enters = 0;
        let leaves = distance;
        for (let axis = 0; axis < 3; axis++) {
          const middle = (places[at + axis] - eye[axis]) / ray[axis];
          const half = Math.abs(side / 2 / ray[axis]);
          enters = Math.max(enters, middle - half);
          leaves = Math.min(leaves, middle + half);
        }
        if (enters < leaves) {
          distance = enters;
          unit = { layer: volume.layer.name, at: volume.unitAt(i) };
        }
      }
    }
    return unit;
  }

  /** A photo's three maps are drawn in the red, the green and the blue that they stand for. */
  #tint({ start, length }: Volume, values: Float32Array, normalisation: Normalisation) {
    const level = plainLevel(normalisation);
    const data = this.colours.data.subarray(4 * start);
    values.forEach((value, i) => {
      const plane = Math.floor((3 * i) / length);
      for (let part = 0; part < 3; part++)
        data[4 * i + part] =
          level(value, plane) * (planeFor(part, normalisation) === plane ? 255 : 90);
    });
  }
}
