/** Max pooling's search. Which cell wins is hard to foresee, so a mask selects it, and no branch. */

import { SIZE, splat } from "./lanes";
import { Real } from "./real";

/**
 * For each map and block, writes the index of the first of its largest cells. As in PyTorch, NaN
 * always wins. `area`, `down` and `across` count cells.
 * @param blocks three integers for each: its first cell, its rows and its columns
 */
export function findWinners(
  count: i32,
  maps: i32,
  area: i32,
  places: i32,
  blocks: i32,
  down: i32,
  across: i32,
  winners: i32,
): void {
  for (let map = 0; map < count; map++) {
    for (let block = blocks; block < blocks + 12 * places; block += 12, winners += 4) {
      let start = map * area + load<i32>(block);
      let winner = i32x4.splat(start);
      let best = splat(-Infinity);
      for (let i = load<i32>(block, 4); i > 0; i--, start += down) {
        for (let j = load<i32>(block, 8), cell = start; j > 0; j--, cell += across) {
          const value = v128.load_splat<Real>(maps + cell * SIZE);
          const wins = v128.or(v128.gt<Real>(value, best), v128.ne<Real>(value, value));
          best = v128.bitselect(value, best, wins);
          winner = v128.bitselect(i32x4.splat(cell), winner, wins);
        }
      }
      v128.store32_lane(winners, winner, 0);
    }
  }
}
