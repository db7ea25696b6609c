/** The marks drawn over the maps: a unit's edges, its receptive field, and the selection. */

import { sizeOf } from "../../../common/arrays.ts";
import { find, shape } from "../../../common/dom.ts";
import { onGrid } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import type { ActivationCache } from "../activations.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Selection } from "../store.ts";
import type { Unit, Wiring } from "../wiring.ts";
import { outline, type Surface } from "./surface.ts";

export interface Marks {
  /** The unit whose edges are drawn. */
  traced: Unit | null;
  /** Its receptive field. */
  field: Map<string, number[][]> | null;
  selection: Selection | null;
  hover: Selection | null;
  playing: boolean;
}

/** `share` is a weight's, of its scale. */
export type Links = { links: { unit: Unit | null; share: number }[]; isWeighted: boolean };

/** Edges of about equal weight share one path: this many for each sign. */
const SHADES = 8;
/** Of more edges than this, only the strongest are drawn. */
const MOST_EDGES = 512;
/** Of edges that have no weights, so many, evenly spread, stand for all. */
const MOST_PLAIN = 128;

export class Overlay {
  #svg = find("#overlay", SVGSVGElement);
  #edges = find(".edges", SVGGElement, this.#svg);
  #wiring;
  #activations;

  constructor(wiring: Wiring, activations: ActivationCache) {
    this.#wiring = wiring;
    this.#activations = activations;
  }

  draw(surface: Surface, { traced, field, selection, hover, playing }: Marks) {
    const earlier = [...(field ?? [])].filter(([name]) => name !== traced?.layer);
    const outlines = earlier.map(([name, indices]) => this.#field(surface, name, indices));
    this.#set(".field", outlines.join(""));
    this.#set(".selected", selection ? this.#around(surface, selection) : "");
    this.#set(".hovered", hover ? this.#around(surface, hover) : "");
    this.#set(".unmade", playing && selection ? unmade(surface, selection) : "");
    this.#edges.replaceChildren(...(traced ? this.#edgesOf(surface, traced) : []));
  }

  /** @param paths by their class */
  drawWires(paths: Record<string, string>) {
    for (const [kind, path] of Object.entries(paths)) this.#set(`.${kind}`, path);
  }

  #set(selector: string, path: string) {
    for (const each of this.#svg.querySelectorAll(selector)) {
      if (each.getAttribute("d") !== path) each.setAttribute("d", path);
    }
  }

  #around(surface: Surface, selection: Selection) {
    const found = surface.locate(selection);
    if (!found || selection.level === "layer") return "";
    if (selection.level === "unit" || !isMaps(found.spot.visible))
      return outline(found.spot, found.cell);
    return outline(found.spot);
  }

  #field(surface: Surface, name: string, indices: number[][]) {
    const layer = this.#wiring.layer(name);
    const planes = surface.planes(name);
    if (!planes.length) return "";
    if (isMaps(planes[0].visible)) {
      const [channels, rows, columns] = onGrid(layer, indices);
      if (!rows.length) return "";
      const [top, left] = [rows[0], columns[0]];
      const [bottom, right] = [Math.max(...rows), Math.max(...columns)];
      const area = { top, left, rows: bottom - top + 1, columns: right - left + 1 };
      const inReach = planes.filter(({ visible, index }) =>
        channels.includes(visible.channels[index]),
      );
      return inReach.map((spot) => outline(spot, area)).join("");
    }
    if (sizeOf(indices.map((axis) => axis.length)) === sizeOf(layer.shape)) {
      return planes.map((spot) => outline(spot)).join("");
    }
    const units = this.#wiring.unitsIn({ layer: name, indices });
    return units.map((unit) => unit && this.#around(surface, { ...unit, level: "unit" })).join("");
  }

  #edgesOf(surface: Surface, unit: Unit): SVGElement[] {
    const end = surface.centre(unit);
    if (!end) return [];
    const { links, isWeighted } =
      this.#activations.derived?.readers?.(unit) ?? this.#inputsOf(unit);
    const edges = links.flatMap(({ unit: other, share }) => {
      const shown = other && this.#wiring.standIn(other, (name) => !!surface.planes(name).length);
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
      const path = shape("path", { d: lines });
      if (isWeighted) {
        path.style.stroke = this.#activations.signed.colour(shade);
        // Weak edges fade, or else their pale lines would paint over the maps.
        path.style.strokeOpacity = String(Math.min(1, 0.12 + 2.6 * Math.abs(shade)));
      }
      return path;
    });
  }

  #inputsOf(unit: Unit): Links {
    const layer = this.#wiring.layer(unit.layer);
    const weights =
      hasFilters(layer) && this.#activations.weights.from(layer, this.#wiring.channelOf(unit));
    const limit = this.#activations.weights.limit(layer);
    const links = this.#wiring
      .inputsOf(unit)
      .map((input, i) => ({ unit: input, share: weights ? weights[i] / limit : 0 }));
    return { links, isWeighted: !!weights };
  }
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
