/** Random numbers that a seed repeats. */

import { upTo } from "../../common/arrays.ts";

/** Gives a number from 0 up to 1. */
type Random = () => number;

/** Each use of chance has a stream of its own, so that one setting does not disturb another. */
export const STREAMS = { weights: 1, order: 2, augmentation: 3, dropout: 4, pixels: 5 };

/** Scrambles 32 bits, with the constants of MurmurHash3's last step. */
function scrambled(bits: number) {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/**
 * It depends on its keys alone, so a run can be paused and stored without its random state.
 * @param keys such as a seed, a stream and the number of an example
 */
export function randomFor(...keys: number[]): Random {
  let counter = keys.reduce((mixed, key) => scrambled(mixed + key), 1);
  return () => {
    counter = (counter + 0x9e3779b9) >>> 0;
    return scrambled(counter) / 2 ** 32;
  };
}

/** From −reach to reach. */
export const within = (random: Random, reach: number): number => (2 * random() - 1) * reach;

export function permutation(random: Random, count: number): number[] {
  const order = upTo(count);
  for (let i = count - 1; i > 0; i--) {
    const other = Math.floor(random() * (i + 1));
    const held = order[i];
    order[i] = order[other];
    order[other] = held;
  }
  return order;
}
