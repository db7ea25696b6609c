/** The marks drawn over the maps: a unit's edges, its receptive field, and the selection. */

import { svg } from "lit";
import { sizeOf } from "../../../common/arrays.ts";
import { styles } from "../../../components/view.ts";
import { onGrid } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { Links } from "../activations.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Selection } from "../store.ts";
import type { Unit, Wiring } from "../wiring.ts";
import { outline, type Surface } from "./surface.ts";
import type { Marks, StageParts } from "./types.ts";
import type { WirePaths } from "./wires.ts";

/** Edges of about equal weight share one path: this many for each sign. */
const SHADES = 8;
/** Of more edges than this, only the strongest are drawn. */
const MOST_EDGES = 512;
/** The most edges to draw for a layer without weights. They are evenly spread. */
const MOST_PLAIN = 128;

export type Lines = WirePaths & { fans: string };

export function overlay(parts: StageParts, surface: Surface, wires: Lines, marks: Marks) {
  const { traced, field, selection, hover, playing } = marks;
  const earlier = [...(field ?? [])].filter(([name]) => name !== traced?.layer);
  const fields = earlier.map(([name, indices]) => fieldIn(surface, parts.wiring, name, indices));
  return svg`
    <path class="fans" d=${traced ? "" : wires.fans} />
    <g class="wires">
      <path class="plain" d=${wires.plain} />
      <path class="skips" d=${wires.skips} />
      <path class="pluses" d=${wires.pluses} />
    </g>
    <path class="unmade" d=${playing && selection ? unmade(surface, selection) : ""} />
    <g class="edges">${traced && edgesOf(parts, surface, traced)}</g>
    ${withHalo("field", fields.join(""))}
    ${withHalo("selected", around(surface, selection))}
    ${withHalo("hovered", around(surface, hover))}`;
}

const withHalo = (kind: string, path: string) =>
  svg`<path class="${kind} halo" d=${path} /><path class=${kind} d=${path} />`;

function around(surface: Surface, selection: Selection | null) {
  const found = selection && surface.locate(selection);
  if (!found || selection.level === "layer") return "";
  const isCell = selection.level === "unit" || !isMaps(found.spot.visible);
  return outline(found.spot, isCell ? found.cell : undefined);
}

/** The part of a receptive field that lies in one layer. */
function fieldIn(surface: Surface, wiring: Wiring, name: string, indices: number[][]) {
  const layer = wiring.layer(name);
  const planes = surface.planes(name);
  if (!planes.length) return "";
  if (isMaps(planes[0].visible)) {
    const [channels, rows, columns] = onGrid(layer, indices);
    if (!rows.length) return "";
    const area = {
      top: rows[0],
      left: columns[0],
      rows: Math.max(...rows) - rows[0] + 1,
      columns: Math.max(...columns) - columns[0] + 1,
    };
    return planes
      .filter(({ visible, index }) => channels.includes(visible.channels[index]))
      .map((spot) => outline(spot, area))
      .join("");
  }
  if (sizeOf(indices.map((axis) => axis.length)) === sizeOf(layer.shape))
    return planes.map((spot) => outline(spot)).join("");
  const units = wiring.unitsIn({ layer: name, indices });
  return units.map((unit) => around(surface, unit && { ...unit, level: "unit" })).join("");
}

function edgesOf(parts: StageParts, surface: Surface, unit: Unit) {
  const { wiring, activations } = parts;
  const end = surface.centre(unit);
  if (!end) return null;
  const { links, isWeighted } = activations.derived?.readers?.(unit) ?? inputsOf(parts, unit);
  const edges = links.flatMap(({ unit: other, share }) => {
    const shown = other && wiring.nearestShown(other, (name) => !!surface.planes(name).length);
    const start = shown && surface.centre(shown);
    return start ? [{ start, share }] : [];
  });
  // The strongest come last, and so lie on top.
  edges.sort((a, b) => Math.abs(a.share) - Math.abs(b.share));
  const paths: Map<number, string> = new Map();
  const every = isWeighted ? 1 : Math.ceil(edges.length / MOST_PLAIN);
  for (const { start, share } of edges.filter((_edge, i) => i % every === 0).slice(-MOST_EDGES)) {
    const shade = Math.round(share * SHADES) / SHADES;
    paths.set(shade, `${paths.get(shade) ?? ""}M${start}L${end}`);
  }
  return [...paths].map(([shade, lines]) => {
    const weighted = {
      stroke: activations.signed.colour(shade),
      // Weak edges fade, or else their pale lines would paint over the maps.
      "stroke-opacity": Math.min(1, 0.12 + 2.6 * Math.abs(shade)),
    };
    return svg`<path d=${lines} ${styles(isWeighted ? weighted : {})} />`;
  });
}

function inputsOf({ wiring, activations }: StageParts, unit: Unit): Links {
  const layer = wiring.layer(unit.layer);
  const weights = hasFilters(layer) && activations.weights.from(layer, wiring.channelOf(unit));
  const limit = activations.weights.limit(layer);
  const links = wiring
    .inputsOf(unit)
    .map((input, i) => ({ unit: input, share: weights ? weights[i] / limit : 0 }));
  return { links, isWeighted: !!weights };
}

/** The cells of a unit's map that come after it: those that the sliding window has yet to make. */
function unmade(surface: Surface, unit: Unit) {
  const found = surface.locate(unit);
  if (!found) return "";
  const { spot, cell } = found;
  const restOfRow = { ...cell, left: cell.left + 1, columns: spot.columns - cell.left - 1 };
  const below = { ...spot, top: cell.top + 1, left: 0, rows: spot.rows - cell.top - 1 };
  return outline(spot, restOfRow) + outline(spot, below);
}
