/** Colour scales: from a value to the colour that stands for it. */

import { upTo } from "./arrays.ts";

export class Scale {
  signed;
  #table;
  /** The number of colours on each side of zero. */
  #half;
  #gradient: string | undefined;

  /**
   * @param rgb colours from most negative to most positive, zero in the middle
   * @param signed whether the legend starts below zero
   */
  constructor(rgb: ArrayLike<number>, signed: boolean) {
    this.signed = signed;
    this.#table = Uint8ClampedArray.from(rgb);
    this.#half = (rgb.length / 3 - 1) / 2;
  }

  /**
   * One opaque pixel per value, row by row. Cells past the last value stay clear.
   * @param limit the magnitude that gets the strongest colour
   * @param start the pixel for the first value
   */
  colourise(values: ArrayLike<number>, limit: number, image: ImageData, start = 0) {
    const table = this.#table;
    const pixels = image.data.subarray(4 * start);
    for (let i = 0; i < values.length; i++) {
      const entry = this.#entry(values[i] / limit);
      pixels[4 * i] = table[entry];
      pixels[4 * i + 1] = table[entry + 1];
      pixels[4 * i + 2] = table[entry + 2];
      pixels[4 * i + 3] = 255;
    }
  }

  /** @param limits one for each of as many equal runs of the values, such as a layer's maps */
  colouriseRuns(values: Float32Array, limits: number[], image: ImageData, start = 0) {
    const run = values.length / limits.length;
    for (const [i, limit] of limits.entries())
      this.colourise(values.subarray(i * run, (i + 1) * run), limit, image, start + i * run);
  }

  /** @param fraction from -1 to 1 */
  colour(fraction: number) {
    return `rgb(${this.rgb(fraction).join(" ")})`;
  }

  /** Black or white, whichever reads better on the colour of `fraction` (-1 to 1). */
  textOn(fraction: number) {
    // WCAG's relative luminance. At 0.179 both give a contrast of 4.58, the least on any colour.
    const [red, green, blue] = [...this.rgb(fraction)].map((level) =>
      level <= 10 ? level / 3295 : ((level + 14.025) / 269.025) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff";
  }

  /** The whole scale, as a CSS image. */
  gradient() {
    const low = this.signed ? -1 : 0;
    const stop = (i: number) => this.colour(low + ((1 - low) * i) / 16);
    this.#gradient ??= `linear-gradient(to right, ${upTo(17).map(stop).join(", ")})`;
    return this.#gradient;
  }

  #entry(fraction: number) {
    return 3 * (this.#half + Math.round(Math.max(-1, Math.min(1, fraction || 0)) * this.#half));
  }

  /** @param fraction from -1 to 1 */
  rgb(fraction: number) {
    const entry = this.#entry(fraction);
    return this.#table.subarray(entry, entry + 3);
  }
}

/** Black at zero and white at the limit, for inputs: ink looks as it does on the pad. */
export const GREY = new Scale(
  upTo(511).flatMap((i) => Array(3).fill(Math.max(0, i - 255))),
  false,
);

/** The legend of weights drawn as colours: each of red, green and blue runs from none to full. */
export const MIXED = new Scale(
  upTo(3 * 255).map((i) => Math.floor(i / 3)),
  true,
);

/**
 * Three planes, one after another, as the red, green and blue of an image; or one plane, as grey.
 * @param cells in each plane
 * @param start the pixel for the first cell
 */
export function mixColours(
  values: ArrayLike<number>,
  cells: number,
  normalisation: Normalisation,
  image: ImageData,
  start = 0,
) {
  const pixels = image.data.subarray(4 * start, 4 * (start + cells)).fill(255);
  const level = plainLevel(normalisation);
  for (let colour = 0; colour < 3; colour++) {
    const plane = values.length > cells ? planeFor(colour, normalisation) : 0;
    for (let i = 0; i < cells; i++)
      pixels[4 * i + colour] = 255 * level(values[plane * cells + i], plane);
  }
}

/** A value is (its level, 0 to 1, − `mean`) / `std`. With `bgr`, the first plane is blue. */
export type Normalisation = { mean: number[]; std: number[]; bgr?: boolean | null };

/** Red is 0. */
export const planeFor = (colour: number, { bgr }: Pick<Normalisation, "bgr">): number =>
  bgr ? 2 - colour : colour;

/** Weights as levels: zero is grey, and `limit` is the full colour. */
export const aboutGrey = (limit: number, { bgr }: Pick<Normalisation, "bgr">): Normalisation => ({
  mean: [0.5],
  std: [0.5 / limit],
  bgr,
});

/** From a value as the network receives it to its level before it was normalised. */
export const plainLevel =
  ({ mean, std }: Normalisation): ((value: number, plane: number) => number) =>
  (value, plane) =>
    value * (std[plane] ?? std[0]) + (mean[plane] ?? mean[0]);

/** A limit that holds `share` of the values, where the very largest would leave the rest faint. */
export function limitOfMost(values: Float32Array, share: number, floor = 0) {
  // Sorting a few thousand is quick, and a prime step does not fall in with the rows.
  const step = values.length > 16_384 ? 11 : 1;
  const sizes = new Float32Array(Math.ceil(values.length / step));
  for (let i = 0; i < sizes.length; i++) sizes[i] = Math.abs(values[i * step]);
  sizes.sort();
  return limitOf([sizes[Math.floor(share * (sizes.length - 1))]], floor);
}

/**
 * The largest magnitude among `values` or `floor`, rounded up to two figures, so that the legend
 * can state it exactly.
 */
export function limitOf(values: ArrayLike<number>, floor = 0) {
  let peak = floor;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    if (size > peak && size < Infinity) peak = size;
  }
  if (!peak) return 1;
  const step = 10 ** (Math.floor(Math.log10(peak)) - 1);
  return Math.ceil(peak / step - 1e-4) * step;
}
