/** A picture cut into patches, of which some are lit; and how far a first block can see in it. */

import { type ElementPart, html, noChange, nothing } from "lit";
import { Directive, directive } from "lit/directive.js";
import { clamp, largest, upTo } from "../common/arrays.ts";
import { ARROWS, contextOf } from "../common/dom.ts";
import { _, dimensions } from "../common/text.ts";
import { architectureOf } from "../engine/stack/costs.ts";
import { cellAt } from "./map-view.ts";
import type { Content } from "./view.ts";

/** `photo` has one pixel for each of the network's. */
export type Patches = { photo: HTMLCanvasElement; rows: number; columns: number };

interface Lighting {
  /** The patch that is outlined. */
  marked: number | null;
  /** The patch with the largest is fully lit. */
  weights?: ArrayLike<number>;
  /** Only a square of so many pixels about the marked patch is lit. */
  field?: number;
  /** Between the patches. */
  hasLines?: boolean;
}

interface PatchOptions extends Lighting {
  caption: string;
  /** For a screen reader; by default, the caption. */
  label?: string;
  below?: Content;
  /** It gets null when the pointer leaves. */
  point?: (cell: number | null) => void;
  press?: (cell: number) => void;
  /** With this, the arrow keys press the patch beside that one. */
  from?: number;
}

/** The canvas's width, in its own pixels. */
const SIDE = 448;
const MARK = "#19e3ff";
const SHADE = "8 10 24";
const GLOW = "255 226 90";
/** How much of a patch with no weight is hidden. */
const DARKEST = 0.72;

export function patchView(patches: Patches, options: PatchOptions) {
  const { photo, rows, columns } = patches;
  const { caption, label = caption, below, point, press, from } = options;
  const patchAt = (event: MouseEvent) => {
    const [row, column] = cellAt(event, [rows, columns]);
    return row * columns + column;
  };
  const step = (event: KeyboardEvent) => {
    if (from === undefined || !(event.key in ARROWS)) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    press?.(clamp(from + down * columns + across, 0, rows * columns - 1));
  };
  return html`
    <figure class="patch-view">
      <canvas role="img" aria-label=${label} tabindex=${from === undefined ? nothing : 0}
        width=${SIDE} height=${Math.floor((SIDE * photo.height) / photo.width)}
        @pointermove=${(event: MouseEvent) => point?.(patchAt(event))}
        @pointerleave=${() => point?.(null)}
        @click=${(event: MouseEvent) => press?.(patchAt(event))}
        @keydown=${step}
        ${lit(patches, options)}
      ></canvas>
      <figcaption>${caption}</figcaption>
      ${below}
    </figure>`;
}

const lit = directive(
  class extends Directive {
    render(_patches: Patches, _lighting: Lighting) {
      return noChange;
    }

    update({ element }: ElementPart, [patches, lighting]: [Patches, Lighting]) {
      light(element as HTMLCanvasElement, patches, lighting);
      return noChange;
    }
  },
);

function light(canvas: HTMLCanvasElement, { photo, rows, columns }: Patches, lighting: Lighting) {
  const { marked, weights, field, hasLines } = lighting;
  const { width, height } = canvas;
  const context = contextOf(canvas);
  const across = width / columns;
  const down = height / rows;
  const boxOf = (cell: number) =>
    [(cell % columns) * across, Math.floor(cell / columns) * down, across, down] as const;
  context.imageSmoothingEnabled = photo.width > SIDE / 4;
  context.drawImage(photo, 0, 0, width, height);
  context.strokeStyle = "#fff8";
  context.lineWidth = 1;
  const most = (weights && largest(weights)) || 1;
  for (const cell of upTo(rows * columns)) {
    if (weights) {
      const share = Math.sqrt(weights[cell] / most);
      context.fillStyle = `rgb(${SHADE} / ${DARKEST * (1 - share)})`;
      context.fillRect(...boxOf(cell));
      context.fillStyle = `rgb(${GLOW} / ${0.55 * share ** 2})`;
      context.fillRect(...boxOf(cell));
    }
    if (hasLines) context.strokeRect(...boxOf(cell));
  }
  if (marked === null) return;
  if (field) {
    const [x, y] = boxOf(marked);
    const side = (field * width) / photo.width;
    const outside = new Path2D(`M0 0H${width}V${height}H0Z`);
    outside.rect(x + (across - side) / 2, y + (down - side) / 2, side, side);
    context.fillStyle = `rgb(${SHADE} / ${DARKEST})`;
    context.fill(outside, "evenodd");
  }
  context.strokeStyle = MARK;
  context.lineWidth = 4;
  context.strokeRect(...boxOf(marked));
}

/** The start of a ResNet, for photos and for small pictures, up to the end of its first block. */
const FIRST_BLOCK = {
  large: [
    { kind: "conv", filters: 1, kernel: 7, stride: 2, padding: 3 },
    { kind: "pool", size: 3, stride: 2, padding: 1 },
    { kind: "residual" },
  ],
  small: [{ kind: "conv", filters: 1, kernel: 3, padding: 1 }, { kind: "residual" }],
};

/**
 * The receptive field of a CNN's first block, beside a transformer's.
 * @param cell by default, the middle one
 */
export function reachView(patches: Patches, cell: number | null, choose: (cell: number) => void) {
  const { photo, rows, columns } = patches;
  const sides = [photo.height, photo.width];
  const { layers } = architectureOf([1, ...sides], FIRST_BLOCK[sides[0] > 64 ? "large" : "small"]);
  const field = layers.at(-1)?.receptive_field ?? [];
  const marked = cell ?? (rows >> 1) * columns + (columns >> 1);
  const point = (at: number | null) => at === null || choose(at);
  const near = _("A ResNet’s first block sees %(size)s pixels.", { size: dimensions(field) });
  const far = _("A transformer’s first block sees all %(size)s.", { size: dimensions(sides) });
  const moral = _(
    "A convolution is built to look nearby, and needs depth to see far. Attention can look anywhere at once, and has to learn where.",
  );
  return html`
    <div class="patch-views reach">
      ${patchView(patches, { caption: near, marked, point, field: field[0] })}
      ${patchView(patches, { caption: far, marked, point, hasLines: true })}
      <p>${moral}</p>
    </div>`;
}
