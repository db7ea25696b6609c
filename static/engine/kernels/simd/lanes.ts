/**
 * This folder is AssemblyScript, which `build.js` compiles to WebAssembly. Addresses and strides
 * are in bytes. A vector holds several numbers, its lanes, and one instruction works on them all.
 *
 * A row seldom ends with a whole vector. A kernel may then read up to two vectors past the row, but
 * what it finds there reaches no result, and it never writes there.
 */

import { Real } from "./real";

export const SIZE: i32 = sizeof<Real>();
export const VECTOR: i32 = 16;

export function splat(value: Real): v128 {
  return v128.splat<Real>(value);
}

export function multiplyAdd(sum: v128, a: v128, b: v128): v128 {
  return v128.add<Real>(sum, v128.mul<Real>(a, b));
}

/** The sum of the lanes. */
export function total(lanes: v128): Real {
  const pair = v128.add<Real>(lanes, v128.shuffle<u64>(lanes, lanes, 1, 0));
  const first = v128.extract_lane<Real>(pair, 0);
  return SIZE === 8 ? first : first + v128.extract_lane<Real>(pair, 1);
}

/** Ones in the first `room` bytes, and then zeros. */
export function maskOf(room: i32): v128 {
  return i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(room));
}

/** Writes the lanes that fit in `room` bytes, which must be above 0. */
export function put(at: i32, lanes: v128, room: i32): void {
  if (room >= VECTOR) v128.store(at, lanes);
  else if (room === 4) v128.store32_lane(at, lanes, 0);
  else {
    v128.store64_lane(at, lanes, 0);
    if (room === 12) v128.store32_lane(at, lanes, 2, 8);
  }
}
