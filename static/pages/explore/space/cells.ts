/** Every unit as a cell: its place, its colour and its cube, and which one a ray meets. */

import { sum } from "../../../common/arrays.ts";
import { type Normalisation, plainLevel, planeFor } from "../../../common/colours.ts";
import type { ActivationCache } from "../activations.ts";
import type { Marks } from "../stage/types.ts";
import { unitOfCell } from "../visible-layers.ts";
import type { Unit, Wiring } from "../wiring.ts";
import type { Point } from "./projection.ts";
import type { Volume } from "./volumes.ts";

/** The cells are the pixels of textures this wide. */
export const ROW = 1024;
/** The depth of the cube of a map's strongest unit, in cells. It stands out on both sides. */
export const RELIEF = 2;
/** A map's unit with less than this share of its scale's limit has no cube. */
const FLAT = 0.12;
/** The side of a loose cube, as a share of its cell's, at zero and at the limit. */
const LOOSE = { least: 0.42, most: 0.86 };
/** What is left of the colours that stand back. */
const DIMMED = 0.3;

export class Cells {
  count;
  /** How many of the first cells are loose cubes. */
  loose;
  /** Red, green and blue, and as the fourth, how strong the unit is. */
  colours;
  /** The centre's x, y and z, and the cube's side, or 0. */
  places;
  #volumes;

  constructor(volumes: Volume[]) {
    this.#volumes = volumes;
    this.count = sum(volumes.map(({ length }) => length));
    this.loose = sum(volumes.map(({ length, isLoose }) => (isLoose ? length : 0)));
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
      const { layer, start, length, cell, grid, isLoose } = volume;
      const shown = activations.of(layer);
      const values = shown.values(layer) ?? new Float32Array(length);
      const limits = shown.limits(layer);
      const run = length / limits.length;
      shown.scale(layer, true).colouriseRuns(values, limits, this.colours, start);
      const isPhoto = !layer.whole.sources.length && grid[0] === 3 && shown === activations;
      if (isPhoto) this.#tint(volume, values, wiring);
      const isChosen =
        grid[0] > 1 && selection?.layer === layer.name && selection.level !== "layer";
      // The input stays, since every cone ends there.
      const isAside = !subject.includes(volume) && layer.whole.sources.length > 0;
      const chosen = isChosen ? layer.channels.indexOf(wiring.channelOf(selection)) : -1;
      for (let i = 0, at = 4 * start; i < length; i++, at += 4) {
        const share = isPhoto ? 0 : values[i] / limits[Math.floor(i / run)];
        let strength = Math.min(1, Math.abs(share)) || 0;
        const isBehind = isAside || (isChosen && Math.floor(i / (grid[1] * grid[2])) !== chosen);
        if (isBehind || (isChosen && playing && unitOfCell(layer, i) > selection.at)) {
          const left = isBehind ? DIMMED : 0;
          strength *= left ** 2;
          for (let part = 0; part < 3; part++) data[at + part] = 14 + left * data[at + part];
        }
        const grown = LOOSE.least + (LOOSE.most - LOOSE.least) * Math.sqrt(strength);
        this.places[at + 3] = cell * (isLoose ? grown : Number(strength >= FLAT));
        data[at + 3] = 255 * strength;
      }
    }
  }

  /** The unit that is seen along a ray. Failing that, the one whose loose cube it only just misses. */
  pick(eye: Point, ray: Point) {
    return this.#nearest(eye, ray, true) ?? this.#nearest(eye, ray, false);
  }

  #nearest(eye: Point, ray: Point, isExact: boolean): Unit | null {
    const { places } = this;
    const { data } = this.colours;
    let distance = Infinity;
    let unit: Unit | null = null;
    for (const volume of this.#volumes) {
      for (let i = 0, at = 4 * volume.start; i < volume.length; i++, at += 4) {
        const side = volume.isLoose && isExact ? places[at + 3] : volume.cell;
        const depth = volume.isLoose ? side : (places[at + 3] * RELIEF * data[at + 3]) / 255;
        // The ray is within the cube where it is between its faces on all three axes.
        let enters = 0;
        let leaves = distance;
        for (let axis = 0; axis < 3; axis++) {
          const middle = (places[at + axis] - eye[axis]) / ray[axis];
          const half = Math.abs((axis < 2 ? side : depth) / 2 / ray[axis]);
          enters = Math.max(enters, middle - half);
          leaves = Math.min(leaves, middle + half);
        }
        if (enters <= leaves) {
          distance = enters;
          unit = { layer: volume.layer.name, at: unitOfCell(volume.layer, i) };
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
