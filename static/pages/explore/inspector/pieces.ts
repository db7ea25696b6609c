/** The small pieces that the inspector's panels are built from. */

import { html } from "lit";
import { _, decimal } from "../../../common/text.ts";
import { legend } from "../../../components/legend.ts";
import { type Numbers, numberGrid, shaded } from "../../../components/number-grid.ts";
import type { Shade } from "../../../components/paint.ts";
import { figure, tile } from "../../../components/tile.ts";
import type { Content } from "../../../components/view.ts";
import { entry } from "../../../components/working.ts";
import { shapeAsMaps } from "../../../engine/maps.ts";
import { placeOf, sayUnit } from "../captions.ts";
import type { Unit } from "../wiring.ts";
import type { Context } from "./context.ts";

/** More than these are too many to read, and are shown as colours alone. */
const MOST_NUMBERS = 1024;

export const sentence = (words: string) => html`<p class="sentence">${words}</p>`;

/** Says what can be pressed, so a saved picture leaves it out. */
export const hint = (words: string) => html`<p class="note unpictured">${words}</p>`;

export const row = (...parts: Content[]) => html`<div class="row">${parts}</div>`;

/** A name without a figure is left out. */
export function facts(rows: [name: string, figure: string | 0 | undefined][]) {
  const fact = ([name, figure]: (typeof rows)[0]) =>
    figure ? html`<dt>${name}</dt><dd>${figure}</dd>` : null;
  return html`<dl class="facts">${rows.map(fact)}</dl>`;
}

/** @param left how many are not shown */
export const moreButton = ({ showMore }: Context, left: number) =>
  left > 0 ? html`<button class="button more" @click=${showMore}>${_("Show more")}</button>` : null;

/** A button that leads to a unit. */
export const term = ({ goTo, pointAt }: Context, unit: Unit, content: Content, className = "") =>
  html`<button class="term ${className}" data-at=${unit.at}
    @click=${() => goTo(unit)}
    @pointermove=${() => pointAt(unit)} @pointerleave=${() => pointAt(null)}
    @focus=${() => pointAt(unit)} @blur=${() => pointAt(null)}>${content}</button>`;

/** A line of a ledger with one number that a unit reads, which leads to where that was made. */
export function sourceLine(context: Context, read: Unit, value: number, role?: string) {
  const unit = context.wiring.unreshaped(read);
  const place = placeOf(context.wiring, unit);
  const label = _("%(layer)s, %(place)s", { layer: unit.layer, place });
  return term(context, unit, [
    role && html`<em class="role">${role}</em>`,
    entry(label, decimal(value)),
  ]);
}

/** Values as colours alone, under a caption. `most` is the longer side, as for a tile. */
export const mapFigure = (
  caption: string,
  values: ArrayLike<number>,
  columns: number,
  shade: Shade,
  most: number,
) => figure(caption, tile({ ...shade, values, columns }, most));

/** One map of the selected layer, large and with its legend. */
export const loneMap = ({ layer }: Context, values: Float32Array, shade: Shade) =>
  row(tile({ ...shade, values, columns: shapeAsMaps(layer)[2] }, 170), legend(shade));

/** One number that stands among maps. */
export const numberFigure = (caption: string, text: string) =>
  figure(caption, html`<b class="bias">${text}</b>`);

/** A shade, and how its cells write their numbers. */
export type GridShade = Shade & Pick<Numbers, "write">;

/** Values as colours with their numbers, under a caption. */
export function gridFigure(caption: string, numbers: Numbers, shade: GridShade) {
  const { values, columns } = numbers;
  if (values.length > MOST_NUMBERS)
    return mapFigure(caption, Array.from(values, Number), columns, shade, 200);
  const about: Numbers["about"] = ({ value }) => ({ title: decimal(value ?? 0), className: "" });
  return figure(
    caption,
    numberGrid({ paint: shaded(shade), write: shade.write, about, ...numbers }),
  );
}

/**
 * Makes each cell of a grid lead to its unit.
 * @param units null for padding, or for another `gap`
 * @param winner the index of a cell to mark
 */
export function leadingTo(
  { wiring, goTo, pointAt }: Context,
  units: (Unit | null)[],
  { gap = _("Padding"), winner }: { gap?: string; winner?: number } = {},
): Numbers["about"] {
  return ({ index, value }) => {
    const unit = units[index];
    const mark = index === winner ? " winner" : "";
    if (!unit) return { title: gap, className: `padding${mark}` };
    return {
      title: sayUnit(wiring, unit, value ?? 0),
      className: `term${mark}`,
      press: () => goTo(unit),
      point: (isOver) => pointAt(isOver ? unit : null),
    };
  };
}
