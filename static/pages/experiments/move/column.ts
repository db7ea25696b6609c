/** One network's answer to the moved drawing, its map over all shifts, and some of its layers. */

import { signal } from "@preact/signals-core";
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { breakable } from "../../../common/dom.ts";
import { signedScale } from "../../../common/palette.ts";
import type { Progress } from "../../../common/tasks.ts";
import { _, percent, wholeShare } from "../../../common/text.ts";
import { tile } from "../../../components/tile.ts";
import { styles } from "../../../components/view.ts";
import type { LayerMove, Moved, Shifts } from "../../../engine/api.d.ts";
import type { Engine, Graph, Layer } from "../../../engine/engine.ts";
import { REACH, type Transform } from "./handle.ts";

const SIDE = 2 * REACH + 1;
const TILE = 42;

export class Column {
  /** `target` is the class that it should read. */
  moved = signal<(Moved & { target: number | null }) | null>(null);
  /** A stale map stays on show until the next one comes. */
  #shifts = signal<{ map?: Shifts; target?: number; isStale?: boolean }>({ isStale: true });
  #engine;
  #graph;

  constructor(engine: Engine, graph: Graph) {
    this.#engine = engine;
    this.#graph = graph;
  }

  ask(input: object) {
    const { layers } = this.#graph;
    return this.#engine.moved(input, {
      layers: [layers[0], ...landmarksOf(layers)].map(({ name }) => name).join(),
    });
  }

  /** @param isBlank whether no other map will follow */
  expireShifts(isBlank: boolean) {
    this.#shifts.value = { ...(!isBlank && this.#shifts.value), isStale: true };
  }

  async mapShifts(input: object, target: number, progress: Progress) {
    this.#shifts.value = {
      map: await this.#engine.shifts(input, { target, reach: REACH }, progress),
      target,
    };
  }

  answer() {
    const { before, prediction, target } = this.moved.value ?? {};
    const { label, index, probabilities } = prediction ?? {};
    const sure = probabilities ? percent(Math.max(...probabilities)) : _("No ink");
    return html`<p class="answer ${before?.blank || index === target ? "" : "wrong"}"
      ><b>${prediction && (label ?? "–")}</b><span>${prediction && sure}</span></p>`;
  }

  /** @param trained how far its training shifted the digits */
  shiftMap(
    here: Transform,
    trained: string | undefined,
    shiftTo: (shift: Partial<Transform>) => void,
  ) {
    const { map, target = 0, isStale } = this.#shifts.value;
    const { classes } = this.#graph;
    const label = classes[target];
    const shares = map?.probabilities.flat();
    const indices = map?.indices.flat() ?? [];
    const cells = upTo(SIDE * SIDE).map((i) => {
      const dx = (i % SIDE) - REACH;
      const dy = Math.floor(i / SIDE) - REACH;
      const isHere = dx === here.dx && dy === here.dy;
      const cell = () => html`<span class=${isHere ? "here" : nothing}
        title=${shares ? `${label}: ${percent(shares[i])}` : nothing}
        ${styles({ "--share": shares && `${(100 * shares[i]).toFixed(1)}%` })}
        @click=${() => shiftTo({ dx, dy })}>${indices[i] === target ? null : classes[indices[i]]}</span>`;
      // The map stays as it is while the pen or the drawing moves.
      return guard([map, isHere], cell);
    });
    const count = indices.filter((index) => index === target).length;
    const words = _("Reads %(label)s at %(count)s of %(all)s shifts", {
      label,
      count,
      all: SIDE * SIDE,
    });
    return html`
      <div class="shift-map" aria-hidden="true" aria-busy=${!!isStale} ${styles({ "--trained": trained })}>${cells}</div>
      <p class="summary">${map && !isStale ? words : null}</p>`;
  }

  rows() {
    const { before, layers = [] } = this.moved.value ?? {};
    // With no ink, the maps hold only the biases, and nothing has moved.
    const unmoved = before?.blank && { change: null, mismatch: null };
    const peakOf = ({ name }: LayerMove) =>
      this.#graph.layers.find((layer) => layer.name === name)?.typical_peak;
    return layers.slice(1).map((move) => row({ ...move, ...unmoved }, peakOf(move)));
  }
}

/** The first and the last pool, each with the layer before it; the first ReLU in any case. */
function landmarksOf(layers: Layer[]) {
  const relus = layers.filter(({ cellwise, signed }) => cellwise && !signed);
  const pools = layers.filter(({ mode }) => mode);
  const ends = pools.length ? [pools[0], pools[pools.length - 1]] : relus;
  const names = [
    relus[0].name,
    ...ends.flatMap((one) => [one.name, ...(pools.length ? one.sources : [])]),
  ];
  return layers.filter(({ name }) => names.includes(name));
}

/** @param peak its layer's typical one, which keeps a blank pad's maps faint */
function row(move: LayerMove & { before: any[]; after: any[] }, peak = 0) {
  const { name, change, mismatch, before, after } = move;
  const columns = before[0].length ?? Math.ceil(Math.sqrt(before.length));
  const shade = { scale: signedScale(), limit: limitOf([before, after].flat(2), peak / 2) };
  const picture = (values: any[]) =>
    html`<td>${tile({ ...shade, values: values.flat(), columns }, TILE)}</td>`;
  const figure = (value: number | null) =>
    html`<td class=${value !== null && value < 1e-4 ? "exact" : ""}>${value === null ? "–" : wholeShare(value)}</td>`;
  return html`<tr>
    <th scope="row" translate="no">${breakable(name)}</th>
    ${picture(before)}${picture(after)}${figure(change)}${figure(mismatch)}
  </tr>`;
}
