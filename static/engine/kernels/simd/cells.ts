/** Steps that treat each cell alone, and sums over cells. Rows that are `down` apart hold `length` numbers each. */

import { maskOf, multiplyAdd, put, SIZE, splat, total, VECTOR } from "./lanes";
import { Real } from "./real";

/** y = aShare × a + bShare × b + shift */
export function combine(
  rows: i32,
  length: i32,
  down: i32,
  y: i32,
  a: i32,
  aShare: Real,
  b: i32,
  bShare: Real,
  shift: Real,
): void {
  for (let start = 0; rows > 0; rows--, start += down) {
    for (let at = start, end = start + length * SIZE; at < end; at += VECTOR) {
      const sum = multiplyAdd(splat(shift), splat(aShare), v128.load(a + at));
      put(y + at, b ? multiplyAdd(sum, splat(bShare), v128.load(b + at)) : sum, end - at);
    }
  }
}

/** Σ (a − aCentre) × (b − bCentre), or with no b, Σ (a − aCentre) */
export function sum(
  rows: i32,
  length: i32,
  down: i32,
  a: i32,
  aCentre: Real,
  b: i32,
  bCentre: Real,
): f64 {
  let all: f64 = 0;
  for (let start = 0; rows > 0; rows--, start += down) {
    let sums = splat(0);
    for (let at = start, end = start + length * SIZE; at < end; at += VECTOR) {
      let terms = v128.sub<Real>(v128.load(a + at), splat(aCentre));
      if (b) terms = v128.mul<Real>(terms, v128.sub<Real>(v128.load(b + at), splat(bCentre)));
      sums = v128.add<Real>(sums, end - at < VECTOR ? v128.and(terms, maskOf(end - at)) : terms);
    }
    all += total(sums);
  }
  return all;
}

/** y = x, kept between low and high. NaN stays NaN. */
export function clamp(length: i32, y: i32, x: i32, low: Real, high: Real): void {
  for (let at = 0, end = length * SIZE; at < end; at += VECTOR) {
    const raised = v128.pmax<Real>(v128.load(x + at), splat(low));
    put(y + at, v128.pmin<Real>(raised, splat(high)), end - at);
  }
}

/** to += from, where low < x < high */
export function gate(length: i32, to: i32, from: i32, x: i32, low: Real, high: Real): void {
  for (let at = 0, end = length * SIZE; at < end; at += VECTOR) {
    const own = v128.load(x + at);
    const isOpen = v128.and(v128.gt<Real>(own, splat(low)), v128.lt<Real>(own, splat(high)));
    const passed = v128.and(v128.load(from + at), isOpen);
    put(to + at, v128.add<Real>(v128.load(to + at), passed), end - at);
  }
}

/** y = yShare × y + share × x² */
export function addSquares(length: i32, y: i32, yShare: Real, x: i32, share: Real): void {
  for (let at = 0, end = length * SIZE; at < end; at += VECTOR) {
    const own = v128.load(x + at);
    const kept = v128.mul<Real>(v128.load(y + at), splat(yShare));
    put(y + at, multiplyAdd(kept, v128.mul<Real>(splat(share), own), own), end - at);
  }
}

/** y += share × a ÷ (√b + epsilon) */
export function addOverRoots(
  length: i32,
  y: i32,
  share: Real,
  a: i32,
  b: i32,
  epsilon: Real,
): void {
  for (let at = 0, end = length * SIZE; at < end; at += VECTOR) {
    const roots = v128.add<Real>(v128.sqrt<Real>(v128.load(b + at)), splat(epsilon));
    const ratios = v128.div<Real>(v128.load(a + at), roots);
    put(y + at, multiplyAdd(v128.load(y + at), splat(share), ratios), end - at);
  }
}
