/** What figures are made of: maps in rows and columns, with signs between them and a total. */

import { html } from "lit";
import { join } from "lit/directives/join.js";
import { GREY, limitOf } from "../common/colours.ts";
import { signedScale, unsignedScale } from "../common/palette.ts";
import { brief, decimal } from "../common/text.ts";
import { type MapOptions, mapView } from "./map-view.ts";
import { numberGrid, shaded } from "./number-grid.ts";
import type { Plane } from "./paint.ts";
import type { Content } from "./view.ts";
import { entry } from "./working.ts";

export const greyPlane = (values: ArrayLike<number>, columns: number): Plane => ({
  values,
  columns,
  scale: GREY,
  limit: 1,
});

/** @param floor the least limit of its scale, which keeps noise faint */
export function planeOf(values: ArrayLike<number>, columns: number, floor = 0, isSigned = true) {
  const scale = isSigned ? signedScale() : unsignedScale();
  return { values, columns, scale, limit: limitOf(values, floor) };
}

/** The row and column of a map's cell. */
export const placeIn = (columns: number, at: number) => [Math.floor(at / columns), at % columns];

/** For a map's `marked`. */
export const oneCell = ([row, column]: number[]): MapOptions["marked"] => [[row], [column]];

const wholeOrBrief = (value: number) =>
  Number.isInteger(value) ? String(value).replace("-", "−") : brief(value);

/** @param options with `isFine`, its numbers are written to three decimals */
export function numberedMap(plane: Plane, options: MapOptions & { isFine?: boolean }) {
  const over = numberGrid({
    values: plane.values,
    columns: plane.columns,
    paint: shaded(plane),
    write: options.isFine ? decimal : wholeOrBrief,
    className: options.isFine ? "on-map fine" : "on-map",
  });
  return mapView(plane, { ...options, over });
}

export const operator = (sign: string) =>
  html`<span class="operator" aria-hidden="true">${sign}</span>`;

/** @param signs one for each gap; the last goes on for the rest */
export function mapRow(maps: Content[], signs: string[], className = "") {
  const between = (i: number) => operator(signs[i] ?? signs.at(-1));
  return html`<div class="map-row ${className}">${join(maps, between)}</div>`;
}

export const mapColumn = (above: Content, sign: string, ...below: Content[]) =>
  html`<div class="map-column">${above}${operator(sign)}${below}</div>`;

export const mapRows = (...rows: Content[]) => html`<div class="map-rows">${rows}</div>`;

export const total = (label: string, value: number) =>
  html`<p class="total">${entry(label, decimal(value))}</p>`;
