/** A titled grid of numbers with outlines over it, at a size that lets its equation fit. */

import { html } from "lit";
import { sum, upTo } from "../../../common/arrays.ts";
import { limitOf, type Scale } from "../../../common/colours.ts";
import { short } from "../../../common/numbers.ts";
import { type Paint, signedScale } from "../../../common/palette.ts";
import { dimensions } from "../../../common/text.ts";
import { legend } from "../../../components/legend.ts";
import { type Box, boxesOf, marks } from "../../../components/marks.ts";
import { type Numbers, numberGrid, shaded } from "../../../components/number-grid.ts";
import { type Content, follow, styles } from "../../../components/view.ts";

export interface Look {
  title: string;
  className?: string;
  isHidden?: boolean;
  /** With more cells than this along a side, it shows colours alone. */
  room?: number;
  /** The value that gets the strongest colour. */
  limit?: number;
  /** By default, that of values. */
  scale?: Scale;
  /** In place of the colour scale. */
  paint?: (value: number) => Paint;
  border?: Border;
  marks?: () => Box[];
  /** The length of the longest text, if that is not the numbers'. */
  letters?: number;
  /** Beside the title. */
  tool?: Content;
  on?: Listeners;
  /** For cells that are more than plain numbers. */
  cells?: (numbers: Numbers) => Content;
}

/** Cells around the values: padding, or headings. */
interface Border {
  before: number[];
  after: number[];
  kind?: string;
  fill?: (row: number, column: number) => Content;
}

export type Listeners = {
  [Type in "focusin" | "click" | "pointermove" | "pointerleave" | "paste" | "drop"]?: (
    event: HTMLElementEventMap[Type],
  ) => void;
};

/** `height` and `width` count cells of the usual size. */
export type Grid = { view: Content; height: number; width: number };

const ROOM = 12;
/** A grid of colours alone is as wide as this many cells with numbers. */
const COMPACT_SIDE = 8;
/** Under numbers, colour is a hint and stays soft. */
const TINT = 0.36;
const NO_BORDER = { before: [0, 0], after: [0, 0] };

/** @param values null is padding that takes no part. With none, there is no grid yet. */
export function gridOf(values: (number | null)[][] | undefined, look: Look): Grid {
  if (!values) return { view: null, height: 0, width: 0 };
  const flat = values.flat();
  const { title, isHidden, room = ROOM, border = NO_BORDER, on = {}, cells = plain } = look;
  const { scale = signedScale(), limit = limitOf(flat.map(Number)) } = look;
  const shape = [values.length, values[0].length];
  const [rows, columns] = shape.map((n, axis) => border.before[axis] + n + border.after[axis]);
  const side = Math.max(rows, columns);
  const isCompact = side > room;
  const share = isCompact ? Math.min(room, COMPACT_SIDE) / side : 1;
  const texts = new Map(flat.map((value) => [value, ""]));
  for (const value of texts.keys())
    if (value !== null) texts.set(value, isHidden ? "?" : short(value));
  const sizes = {
    "--rows": rows,
    "--columns": columns,
    "--above": border.before[0],
    "--beside": border.before[1],
    "--tall": shape[0],
    "--wide": shape[1],
    "--share": share,
    "--letters": look.letters ?? Math.max(3, ...[...texts.values()].map(({ length }) => length)),
  };
  const numbers: Numbers = {
    values: flat,
    columns: shape[1],
    label: title,
    write: (value) => texts.get(value) ?? "",
    paint: isHidden ? undefined : (look.paint ?? shaded({ scale, limit }, isCompact ? 1 : TINT)),
  };
  const view = html`
    <figure class="grid ${look.className} ${isCompact ? "compact" : ""}" ${styles(sizes)}
      @focusin=${on.focusin} @click=${on.click} @paste=${on.paste} @drop=${on.drop}
      @pointermove=${on.pointermove} @pointerleave=${on.pointerleave}>
      <figcaption><b>${title}</b><span>${dimensions(shape)}</span>${look.tool}</figcaption>
      <div class="frame">
        ${cells(numbers)}${ring(border, shape)}${follow(() => marks(look.marks?.() ?? []))}
      </div>
      ${isCompact && !isHidden && !look.paint ? legend({ scale, limit }) : null}
    </figure>`;
  return { view, height: rows * share, width: columns * share };
}

const plain = (numbers: Numbers) => numberGrid({ ...numbers, className: "plain" });

function ring({ before, after, kind = "padding", fill = () => "0" }: Border, shape: number[]) {
  const [rows, columns] = shape.map((n, axis) =>
    upTo(before[axis] + n + after[axis]).map((at) => at - before[axis]),
  );
  return rows.flatMap((row) =>
    columns
      .filter((column) => row < 0 || row >= shape[0] || column < 0 || column >= shape[1])
      .map((column) => html`<span class=${kind} aria-hidden="true">${fill(row, column)}</span>`),
  );
}

/** An outline round each of these places. */
export const boxesAt = (...places: number[][]) =>
  places.flatMap(([row, column]) => boxesOf([row], [column]));

/**
 * Sets out grids at a size that lets them fit.
 * @param across the grids that should share one line
 * @param down how many cells should fit down the window
 */
export function fitted(
  className: string,
  content: Content,
  across: Grid[],
  down = Math.max(...across.map(({ height }) => height)),
) {
  const widths = across.map(({ width }) => width);
  const sizes = { "--across": sum(widths), "--down": down, "--gaps": across.length - 1 };
  return html`<div class="${className} fitted" ${styles(sizes)}>${content}</div>`;
}
