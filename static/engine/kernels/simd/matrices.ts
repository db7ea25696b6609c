/**
 * The matrix product, C = A × B or C += A × B. Fetching a number takes longer than multiplying it.
 * So both kernels keep a tile of eight sums in registers, and use each fetched vector several times.
 * A tile that hangs over the last row repeats that row.
 */

import { maskOf, multiplyAdd, put, SIZE, total, VECTOR } from "./lanes";
import { Real } from "./real";

/** So many bytes of each row of B are used by every row of A before the next are fetched. */
const BLOCK: i32 = 512;

/** For a B whose rows are contiguous. A tile is four rows of C, and two vectors wide. */
export function product(
  rows: i32,
  inner: i32,
  columns: i32,
  a: i32,
  aDown: i32,
  aAcross: i32,
  b: i32,
  bDown: i32,
  c: i32,
  cDown: i32,
  adds: bool,
): void {
  const width = columns * SIZE;
  for (let block = 0; block < width; block += BLOCK) {
    for (let row = 0; row < rows; row += 4) {
      const spare = rows - 1 - row;
      const second = min(1, spare) * aDown;
      const third = min(2, spare) * aDown;
      const fourth = min(3, spare) * aDown;
      for (let left = block; left < min(block + BLOCK, width); left += 2 * VECTOR) {
        let left0 = i32x4.splat(0);
        let left1 = left0;
        let left2 = left0;
        let left3 = left0;
        let right0 = left0;
        let right1 = left0;
        let right2 = left0;
        let right3 = left0;
        let inA = a + row * aDown;
        let inB = b + left;
        for (let i = inner; i > 0; i--) {
          const leftB = v128.load(inB);
          const rightB = v128.load(inB, VECTOR);
          let factor = v128.load_splat<Real>(inA);
          left0 = multiplyAdd(left0, factor, leftB);
          right0 = multiplyAdd(right0, factor, rightB);
          factor = v128.load_splat<Real>(inA + second);
          left1 = multiplyAdd(left1, factor, leftB);
          right1 = multiplyAdd(right1, factor, rightB);
          factor = v128.load_splat<Real>(inA + third);
          left2 = multiplyAdd(left2, factor, leftB);
          right2 = multiplyAdd(right2, factor, rightB);
          factor = v128.load_splat<Real>(inA + fourth);
          left3 = multiplyAdd(left3, factor, leftB);
          right3 = multiplyAdd(right3, factor, rightB);
          inA += aAcross;
          inB += bDown;
        }
        const at = c + row * cDown + left;
        const room = width - left;
        inline.always(putPair(at, left0, right0, room, adds));
        if (spare > 0) inline.always(putPair(at + cDown, left1, right1, room, adds));
        if (spare > 1) inline.always(putPair(at + 2 * cDown, left2, right2, room, adds));
        if (spare > 2) inline.always(putPair(at + 3 * cDown, left3, right3, room, adds));
      }
    }
  }
}

function putPair(at: i32, left: v128, right: v128, room: i32, adds: bool): void {
  if (adds) {
    left = v128.add<Real>(left, v128.load(at));
    right = v128.add<Real>(right, v128.load(at, VECTOR));
  }
  put(at, left, room);
  if (room > VECTOR) put(at + VECTOR, right, room - VECTOR);
}

/**
 * For an A whose rows are contiguous and a B whose columns are, as when B is transposed.
 * Each cell of C is then a dot product. A tile is two rows and four columns of C.
 */
export function dots(
  rows: i32,
  inner: i32,
  columns: i32,
  a: i32,
  aDown: i32,
  b: i32,
  bAcross: i32,
  c: i32,
  cDown: i32,
  adds: bool,
): void {
  const length = inner * SIZE;
  const whole = length & -VECTOR;
  for (let column = 0; column < columns; column += 4) {
    const spare = columns - 1 - column;
    const b0 = b + column * bAcross;
    const b1 = b0 + min(1, spare) * bAcross;
    const b2 = b0 + min(2, spare) * bAcross;
    const b3 = b0 + min(3, spare) * bAcross;
    for (let row = 0; row < rows; row += 2) {
      const upperA = a + row * aDown;
      const lowerA = row + 1 < rows ? upperA + aDown : upperA;
      // The sums start from the last, partial vector.
      const mask = maskOf(length - whole);
      let upper0 = lastProducts(upperA + whole, b0 + whole, mask);
      let upper1 = lastProducts(upperA + whole, b1 + whole, mask);
      let upper2 = lastProducts(upperA + whole, b2 + whole, mask);
      let upper3 = lastProducts(upperA + whole, b3 + whole, mask);
      let lower0 = lastProducts(lowerA + whole, b0 + whole, mask);
      let lower1 = lastProducts(lowerA + whole, b1 + whole, mask);
      let lower2 = lastProducts(lowerA + whole, b2 + whole, mask);
      let lower3 = lastProducts(lowerA + whole, b3 + whole, mask);
      for (let i = 0; i < whole; i += VECTOR) {
        const upper = v128.load(upperA + i);
        const lower = v128.load(lowerA + i);
        let factor = v128.load(b0 + i);
        upper0 = multiplyAdd(upper0, upper, factor);
        lower0 = multiplyAdd(lower0, lower, factor);
        factor = v128.load(b1 + i);
        upper1 = multiplyAdd(upper1, upper, factor);
        lower1 = multiplyAdd(lower1, lower, factor);
        factor = v128.load(b2 + i);
        upper2 = multiplyAdd(upper2, upper, factor);
        lower2 = multiplyAdd(lower2, lower, factor);
        factor = v128.load(b3 + i);
        upper3 = multiplyAdd(upper3, upper, factor);
        lower3 = multiplyAdd(lower3, lower, factor);
      }
      const at = c + row * cDown + column * SIZE;
      putTotals(at, upper0, upper1, upper2, upper3, spare, adds);
      if (row + 1 < rows) putTotals(at + cDown, lower0, lower1, lower2, lower3, spare, adds);
    }
  }
}

function lastProducts(a: i32, b: i32, mask: v128): v128 {
  return v128.mul<Real>(v128.and(v128.load(a), mask), v128.and(v128.load(b), mask));
}

function putTotals(at: i32, p: v128, q: v128, r: v128, s: v128, spare: i32, adds: bool): void {
  putTotal(at, p, adds);
  if (spare > 0) putTotal(at + SIZE, q, adds);
  if (spare > 1) putTotal(at + 2 * SIZE, r, adds);
  if (spare > 2) putTotal(at + 3 * SIZE, s, adds);
}

function putTotal(at: i32, sums: v128, adds: bool): void {
  store<Real>(at, adds ? load<Real>(at) + total(sums) : total(sums));
}
