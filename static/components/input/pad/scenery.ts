/** Tells a photo of a scene from a picture of writing. */

type Pixels = Pick<ImageData, "data" | "width" | "height">;

/** A picture is averaged down to this many cells each way, which removes grain and thin rules. */
const SIDE = 64;
/** In levels of 255. */
const FAINTEST = 5;
/** Writing has detail in up to about half as many cells as this. */
const LEAST_SHARE = 0.3;

/**
 * Paper is smooth but for its ink, even under a shadow. A scene has detail nearly everywhere.
 * Detail is the mixed second difference, which is zero on a slope, and along a level or upright line.
 */
export function isScenery(pixels: Pixels) {
  if (Math.min(pixels.width, pixels.height) < 2 * SIDE) return false;
  const planes = [0, 1, 2].map((colour) => averaged(pixels, colour));
  let detailed = 0;
  for (let row = 1; row < SIDE; row++)
    for (let at = row * SIDE + 1; at < (row + 1) * SIDE; at++) {
      const hasDetail = (own: Float64Array) =>
        Math.abs(own[at] - own[at - 1] - own[at - SIDE] + own[at - SIDE - 1]) > FAINTEST;
      if (planes.some(hasDetail)) detailed++;
    }
  return detailed > LEAST_SHARE * (SIDE - 1) ** 2;
}

function averaged({ data, width, height }: Pixels, colour: number) {
  const sums = new Float64Array(SIDE * SIDE);
  const counts = new Uint32Array(SIDE * SIDE);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      const cell = Math.floor((y * SIDE) / height) * SIDE + Math.floor((x * SIDE) / width);
      sums[cell] += data[4 * (y * width + x) + colour];
      counts[cell]++;
    }
  return sums.map((sum, cell) => sum / counts[cell]);
}
