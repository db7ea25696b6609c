/** Parts and their wires as SVG, in as many rows as the room needs. */

import { html, nothing, svg } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { clamp } from "../../common/arrays.ts";
import { arrow, rounded } from "../../common/paths.ts";
import { styles } from "../view.ts";
import { layOut, type Node, type Piece, wrapped } from "./layout.ts";
import type { Style } from "./shapes.ts";
import type { Part } from "./types.ts";
import { factsOf, typical } from "./words.ts";

interface DrawingOptions {
  className: string;
  style: Style;
  /** Its width, in the drawing's pixels. */
  room: number;
  /** Between one part and the next. */
  gaps: [least: number, most: number];
  /** The part that is open. */
  opened?: Part;
  /** The name of a layer whose part is marked. */
  marked: string | null;
  /** How far it is enlarged, given the room, before its parts move apart. */
  zoom: number;
  /** A part that is no button. */
  entry?: Part;
  press: (part: Part) => void;
  /** It gets null when the pointer leaves. */
  point: (part: Part | null) => void;
}

const MARGIN = 6;
/** A drawing is shrunk to this share before it wraps or scrolls, and enlarged this far past its zoom. */
const SCALE = { least: 0.8, most: 1.13 };
const RAIL_COLOURS = 6;

export function drawing(parts: Part[], options: DrawingOptions) {
  const pieces = rowsOf(parts, options);
  const width = Math.max(...pieces.map((piece) => piece.width)) + 2 * MARGIN;
  let height = MARGIN;
  const rows = pieces.map((piece, i) => {
    const level = height + piece.above;
    height += piece.above + piece.below + 2 * MARGIN;
    const nodes = repeat(
      piece.nodes,
      ({ part }) => part.id,
      (node) => nodeOf(node, options),
    );
    return svg`<g transform="translate(${MARGIN} ${level})">
      ${wiresOf(piece)}${stubsOf(piece, i > 0, i < pieces.length - 1)}${nodes}
    </g>`;
  });
  const rems = (scale: number) => `${(scale * width) / 16}rem`;
  return html`
    <div class=${options.className} ${styles({ "flex-grow": height })}>
      <div class="drawing" ${styles({ "--least": rems(SCALE.least), "--most": rems(SCALE.most * options.zoom) })}>
        <svg viewBox="0 0 ${width} ${height}" role="group">${rows}</svg>
      </div>
    </div>`;
}

function rowsOf(parts: Part[], { style, room, zoom, gaps: [least, most] }: DrawingOptions) {
  const sizes = new Map(parts.map((part) => [part, style.sizeOf(part)]));
  const place = (row: Part[], gap = least) =>
    layOut(row, (part) => sizes.get(part) ?? style.sizeOf(part), gap);
  const rows = wrapped(parts, (row) => place(row).width + 2 * MARGIN, room / SCALE.least);
  const spare = Math.min(...rows.map((row) => (room / zoom - place(row).width) / row.length));
  return rows.map((row) => place(row, clamp(least + spare, least, most)));
}

function wiresOf({ wires, nodes }: Piece) {
  // Where many skips run side by side, each source has a colour.
  const sources = nodes.filter((node) =>
    wires.some(({ from, to, isSkip }) => isSkip && from === node && to.part.main.kind === "concat"),
  );
  return wires.map(({ from, points, isSkip }) => {
    const own = isSkip ? `skip rail-${Math.max(0, sources.indexOf(from)) % RAIL_COLOURS}` : "";
    const corners = points as [number, number][];
    return svg`<path class="wire ${own}" d=${rounded(corners) + arrow(corners)} />`;
  });
}

/** The ends of the wires that lead from one row to the next. */
function stubsOf({ entries: [first], exits: [last], width }: Piece, comes: boolean, goes: boolean) {
  const ends = [
    comes && `M${-MARGIN} 0H${first.x + (first.inset ?? 0)}`,
    goes && `M${last.x + last.width - (last.inset ?? 0)} 0H${width + MARGIN}`,
  ];
  return ends.map((d) => (d ? svg`<path class="wire" d=${d} />` : null));
}

function nodeOf(node: Node, { style, opened, entry, marked, press, point }: DrawingOptions) {
  const { part, x, y, width, above, below } = node;
  const { type, main } = typical(part);
  const kind = part.sources.length ? (type === "step" ? main.kind : type) : "input";
  const isMarked = part !== entry && part.layers.some(({ name }) => name === marked);
  const ifButton = <T>(value: T) => (part === entry ? nothing : value);
  const pressKey = (event: KeyboardEvent) => {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    press(part);
  };
  const leave = ({ target }: Event) => (target as Element).matches(":focus") || point(null);
  return svg`
    <g class="part is-${kind}${part.inner ? " opens" : ""}${isMarked ? " marked" : ""}" data-part=${part.id}
      transform="translate(${x + width / 2} ${y})"
      role=${ifButton("button")} tabindex=${ifButton(0)}
      aria-expanded=${part.inner ? part === opened : nothing}
      @click=${ifButton(() => press(part))} @keydown=${pressKey}
      @pointerenter=${ifButton(() => point(part))} @focusin=${ifButton(() => point(part))}
      @pointerleave=${leave}>
      <title>${factsOf(part)}</title>
      <rect class="area" x=${-width / 2 - 2} y=${-above - 2} rx="6"
        width=${width + 4} height=${above + below + 4} />
      ${style.draw(node)}
    </g>`;
}
