/** One map, large: a caption, its values as colours, and marks over them. */

import { html, nothing } from "lit";
import { clamp } from "../common/arrays.ts";
import { ARROWS } from "../common/dom.ts";
import { _ } from "../common/text.ts";
import { legend } from "./legend.ts";
import { boxesOf, marks } from "./marks.ts";
import { type Paintable, painted, sidesOf } from "./paint.ts";
import { type Content, styles } from "./view.ts";

export interface MapOptions {
  caption?: Content;
  /** For a screen reader, if the caption is not plain text. */
  label?: string;
  className?: string;
  /** Only values on a colour scale have one. */
  hasLegend?: boolean;
  /** The rows and the columns of a window to outline. */
  marked?: [rows: number[], columns: number[]] | null;
  pointing?: Pointing;
  /** Lies on the map, in its frame. */
  over?: Content;
  below?: Content;
}

/** Lets the pointer and the arrow keys choose a cell. */
export interface Pointing {
  choose: (row: number, column: number, isHover: boolean) => void;
  /** The row and column that the arrow keys move from; by default, the middle of the outline. */
  from?: number[];
  /** Whether a mouse must be pressed. */
  isDragged?: boolean;
  /** Whether the Tab key passes it by, since a map beside it chooses the same cell. */
  isSkipped?: boolean;
  /** How many cells an arrow key goes with Shift. */
  leap?: number;
  /** Called when the pointer leaves the map. */
  leave?: () => void;
}

export function mapView(map: Paintable, options: MapOptions = {}) {
  const { caption, className = "", hasLegend, marked, pointing, over, below } = options;
  const label = options.label ?? (typeof caption === "string" ? caption : "");
  const sides = sidesOf(map);
  const from = pointing?.from ?? marked?.map((along) => along[along.length >> 1] ?? 0) ?? [0, 0];
  const point = pointing && ((event: PointerEvent) => pointAt(event, sides, pointing));
  return html`
    <figure class="map-view ${className}" ${styles({ "--rows": sides[0], "--columns": sides[1] })}>
      <figcaption ?hidden=${!caption}>${caption}</figcaption>
      <div class="frame">
        <canvas
          class=${pointing?.isDragged ? "dragged" : nothing}
          role=${pointing ? "application" : "img"}
          aria-label=${label || _("Values as colours")}
          title=${pointing ? _("Point at a cell, or use the arrow keys.") : nothing}
          tabindex=${pointing ? (pointing.isSkipped ? -1 : 0) : nothing}
          @pointerdown=${point}
          @pointermove=${point}
          @pointerleave=${pointing?.leave}
          @keydown=${pointing && ((event: KeyboardEvent) => step(event, from, sides, pointing))}
          ${painted(map)}
        ></canvas>
        ${over}${marked?.[0].length ? marks(boxesOf(...marked)) : null}
      </div>
      ${hasLegend && "scale" in map ? legend(map) : null}${below}
    </figure>`;
}

/** The row and column under the pointer, in the element that listens for `event`. */
export function cellAt({ currentTarget, x, y }: MouseEvent, [rows, columns]: number[]) {
  const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
  return [
    clamp(Math.floor(((y - top) / height) * rows), 0, rows - 1),
    clamp(Math.floor(((x - left) / width) * columns), 0, columns - 1),
  ];
}

function pointAt(event: PointerEvent, sides: number[], { choose, isDragged }: Pointing) {
  // A page that shifts under a resting mouse also makes it "move".
  const isResting = event.type === "pointermove" && !event.movementX && !event.movementY;
  if (!event.buttons && (isDragged || isResting)) return;
  const [row, column] = cellAt(event, sides);
  choose(row, column, !event.buttons);
}

function step(
  event: KeyboardEvent,
  from: number[],
  sides: number[],
  { choose, leap = 1 }: Pointing,
) {
  if (!(event.key in ARROWS) || event.altKey) return;
  event.preventDefault();
  const by = ARROWS[event.key].map((cells) => cells * (event.shiftKey ? leap : 1));
  const [row, column] = from.map((at, i) => clamp(at + by[i], 0, sides[i] - 1));
  choose(row, column, false);
}
