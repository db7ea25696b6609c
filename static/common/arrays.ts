/** Shapes, ranges and sums. */

export type Tensor = { shape: number[]; values: Float32Array };

export const sizeOf = (shape: number[]) => shape.reduce((product, size) => product * size, 1);

export const upTo = (length: number) => Array.from({ length }, (_value, i) => i);

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Flat values in `shape`. */
export function folded(values: (number | null)[], [length, ...rest]: number[]): any[] {
  const run = values.length / length;
  if (!rest.length) return values;
  return upTo(length).map((i) => folded(values.slice(i * run, (i + 1) * run), rest));
}

/** The place of the first of the largest values. */
export function argmax(values: ArrayLike<number>) {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

export const largest = (values: ArrayLike<number>) => values[argmax(values)];

/** The places of the values, from the largest down. */
export const ranking = (values: ArrayLike<number>) =>
  upTo(values.length).sort((a, b) => values[b] - values[a]);

/** The places of the `count` largest values, in their own order. */
export const topPlaces = (values: ArrayLike<number>, count: number): number[] =>
  ranking(values)
    .slice(0, count)
    .sort((a, b) => a - b);

/** Flat values as `count` views of equal length, such as a layer's maps. */
export function split(values: Float32Array, count: number): Float32Array[] {
  const run = values.length / count;
  return upTo(count).map((i) => values.subarray(i * run, (i + 1) * run));
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);
