/** What a press on the flat view selects. */

import { sizeOf } from "../../../common/arrays.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Selection } from "../store.ts";
import type { Surface } from "./surface.ts";
import type { StageParts } from "./types.ts";

/** In CSS pixels. A finger cannot aim at a cell that is smaller. */
const FINGER = 8;
/** Below this share of the largest in its map, a value counts as nothing happening. */
const QUIET = 0.25;

/** The unit or the filter at a point of the surface. */
export function pickAt(
  { wiring, activations }: StageParts,
  surface: Surface,
  x: number,
  y: number,
): Selection | null {
  const found = surface.pick(x, y);
  if (!found) return null;
  const { at, part } = found;
  const layer = wiring.layer(found.layer);
  if (part === "maps")
    return at < sizeOf(layer.shape) ? { layer: layer.name, at, level: "unit" } : null;
  const perFilter = sizeOf(layer.weight_shape?.slice(1) ?? []);
  const unit = activations.activeUnit(layer, Math.floor(at / perFilter));
  return { ...unit, level: "filter", weight: at % perFilter };
}

/** A first tap on a map of tiny cells means that map, so it moves off a cell where nothing happens. */
export function firstTap({ wiring, activations }: StageParts, surface: Surface, picked: Selection) {
  const cell = surface.locate(picked)?.spot.matrix.a ?? FINGER;
  if (cell >= FINGER) return picked;
  const layer = wiring.layer(picked.layer);
  const map = isMaps(layer) || layer.tokens ? wiring.channelOf(picked) : undefined;
  const active = { ...picked, ...activations.activeUnit(layer, map) };
  const [own = 0, best = 0] = [picked, active].map((unit) => activations.value(unit));
  return Math.abs(own) < QUIET * best ? active : picked;
}
