/** Parts and their wires as SVG, in as many rows as the room needs. */

import { clamp } from "../../common/arrays.ts";
import { make, shape } from "../../common/dom.ts";
import { arrow, rounded } from "../../common/paths.ts";
import { layOut, type Node, type Piece, wrapped } from "./layout.ts";
import type { Style } from "./shapes.ts";
import type { Part } from "./types.ts";
import { factsOf, typical } from "./words.ts";

const MARGIN = 6;
/** A drawing is shrunk to this share before it wraps or scrolls, and enlarged this far at most. */
const SCALE = { least: 0.8, most: 1.3 };
const RAIL_COLOURS = 6;

/** @param space its width in the drawing's pixels, and the least and the most between parts */
export function drawing(
  parts: Part[],
  style: Style,
  { room, gaps: [least, most] }: { room: number; gaps: number[] },
): HTMLElement {
  const sizes = new Map(parts.map((part) => [part, style.sizeOf(part)]));
  const place = (row: Part[], gap = least) =>
    layOut(row, (part) => sizes.get(part) ?? style.sizeOf(part), gap);
  const rows = wrapped(parts, (row) => place(row).width + 2 * MARGIN, room / SCALE.least);
  const spare = Math.min(...rows.map((row) => (room / 1.15 - place(row).width) / row.length));
  const pieces = rows.map((row) => place(row, clamp(least + spare, least, most)));
  const width = Math.max(...pieces.map((piece) => piece.width)) + 2 * MARGIN;
  let height = MARGIN;
  const groups = pieces.map((piece, i) => {
    const transform = `translate(${MARGIN} ${height + piece.above})`;
    height += piece.above + piece.below + 2 * MARGIN;
    const stubs = stubsOf(piece, i > 0, i < pieces.length - 1);
    return shape(
      "g",
      { transform },
      ...wiresOf(piece),
      ...stubs,
      ...piece.nodes.map((node) => nodeOf(node, style)),
    );
  });
  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "group" }, ...groups);
  const element = make("div", "drawing", svg);
  for (const [name, scale] of Object.entries(SCALE))
    element.style.setProperty(`--${name}`, `${(scale * width) / 16}rem`);
  element.style.setProperty("--height", String(height));
  return element;
}

function wiresOf({ wires, nodes }: Piece) {
  // Where many skips run side by side, each source has a colour.
  const sources = nodes.filter((node) =>
    wires.some(({ from, to, isSkip }) => isSkip && from === node && to.part.main.kind === "concat"),
  );
  return wires.map(({ from, points, isSkip }) => {
    const own = isSkip ? `skip rail-${Math.max(0, sources.indexOf(from)) % RAIL_COLOURS}` : "";
    const corners = points as [number, number][];
    return shape("path", { class: `wire ${own}`, d: rounded(corners) + arrow(corners) });
  });
}

/** The ends of the wires that lead from one row to the next. */
function stubsOf(
  { entries: [first], exits: [last], width }: Piece,
  comesIn: boolean,
  goesOn: boolean,
): SVGElement[] {
  const ends = [
    comesIn && `M${-MARGIN} 0H${first.x + (first.inset ?? 0)}`,
    goesOn && `M${last.x + last.width - (last.inset ?? 0)} 0H${width + MARGIN}`,
  ];
  return ends.flatMap((d) => (d ? [shape("path", { class: "wire", d })] : []));
}

function nodeOf(node: Node, style: Style): SVGElement {
  const { part, x, y, width, above, below } = node;
  const { type, main } = typical(part);
  const kind = part.sources.length ? (type === "step" ? main.kind : type) : "input";
  return shape(
    "g",
    {
      class: `part is-${kind}${part.inner ? " opens" : ""}`,
      transform: `translate(${x + width / 2} ${y})`,
      "data-part": part.id,
      role: "button",
      tabindex: 0,
    },
    shape("title", {}, factsOf(part)),
    shape("rect", {
      class: "area",
      x: -width / 2 - 2,
      y: -above - 2,
      width: width + 4,
      height: above + below + 4,
      rx: 6,
    }),
    ...style.draw(node),
  );
}
