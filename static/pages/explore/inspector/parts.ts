/** The pieces that the inspector's panels are built from. */

import { upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { make } from "../../../common/dom.ts";
import { _, brief, decimal } from "../../../common/text.ts";
import { type Shade, tile } from "../../../components/tiles.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { ActivationCache } from "../activations.ts";
import { sayUnit } from "../captions.ts";
import type { Kind } from "../kinds/kinds.ts";
import type { Selection } from "../store.ts";
import type { Unit, Wiring } from "../wiring.ts";

/** What the user has unfolded in a panel. It lasts while the layer and level stay the same. */
export type Choices = { channel: number | null; more: number };

/** All that a panel may use. */
export interface Context {
  wiring: Wiring;
  activations: ActivationCache;
  selection: Selection;
  layer: Layer;
  kind: Kind;
  choices: Choices;
  choose: (choices: Partial<Choices>) => void;
}

export type Content = Node | string;

const MOST_NUMBERS = 1024;

/**
 * @param name that of a layer
 * @param values some of its own, which may lie outside what is visible
 */
export function shadeOf(
  { wiring, activations }: Context,
  name: string,
  values: ArrayLike<number> = [],
): Shade {
  const layer = wiring.layer(name);
  return { scale: activations.scale(layer), limit: limitOf(values, activations.floor(layer)) };
}

export const weightShade = ({ activations, layer }: Context): Shade => ({
  scale: activations.signed,
  limit: activations.weights.limit(layer),
});

/**
 * A button that leads to a unit. The inspector listens for it, and keeps focus by its `data-key`.
 */
export function term(unit: Unit, className: string, ...children: Content[]) {
  const button = make("button", `term ${className}`, ...children);
  Object.assign(button.dataset, {
    source: unit.layer,
    at: unit.at,
    key: `${unit.layer} ${unit.at}`,
  });
  return button;
}

export function action(key: string, className: string, press: () => void, ...children: Content[]) {
  const button = make("button", className, ...children);
  button.dataset.key = key;
  button.addEventListener("click", press);
  return button;
}

/** @param left how many are not shown */
export function moreButton({ choices, choose }: Context, left: number): Content[] {
  const press = () => choose({ more: 4 * choices.more });
  return left > 0 ? [action("more", "button", press, _("Show more"))] : [];
}

/**
 * Values as colours with their numbers. Those that `units` names are buttons, and one tab stop.
 * Too many to read are colours alone.
 * @param values null for a cell that does not count
 * @param shade tiny numbers are written as multiples of `step`
 * @param links a unit is null for padding, or another `gap`
 */
export function numberGrid(
  values: ArrayLike<number | null>,
  columns: number,
  {
    scale,
    limit,
    step = 1,
    format = brief,
  }: Shade & { step?: number; format?: (value: number) => string },
  links?: { wiring: Wiring; units: (Unit | null)[]; gap?: string },
) {
  if (values.length > MOST_NUMBERS) {
    return tile(Array.from(values, Number), columns, { scale, limit }, 200);
  }
  const grid = make("div", "numbers");
  grid.style.setProperty("--columns", String(columns));
  const first = links?.units.find((unit) => unit);
  for (const i of upTo(values.length)) {
    const [value, unit] = [values[i], links?.units[i]];
    const text = value === null ? "" : format(value / step);
    const cell = unit ? term(unit, "", text) : make("span", links ? "padding" : "", text);
    if (value !== null) {
      cell.style.backgroundColor = scale.colour(value / limit);
      cell.style.color = scale.textOn(value / limit);
    }
    if (links && unit) {
      cell.title = sayUnit(links.wiring, unit, value ?? 0);
      cell.tabIndex = unit === first ? 0 : -1;
    } else {
      cell.title = links ? (links.gap ?? _("Padding")) : decimal(value ?? 0);
    }
    grid.append(cell);
  }
  return grid;
}

/** Arrow keys move among the buttons of a number grid. */
export function walkGrid(event: KeyboardEvent) {
  const { target, key } = event;
  if (!(target instanceof Element)) return;
  const grid = target.parentElement;
  if (!grid?.matches(".numbers")) return;
  const columns = Number(grid.style.getPropertyValue("--columns"));
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key];
  if (!step) return;
  event.preventDefault();
  const next = grid.children[[...grid.children].indexOf(target) + step];
  if (next instanceof HTMLButtonElement) next.focus();
}

export const sign = (symbol: string) => make("span", "sign", symbol);

export const sentence = (text: string) => make("p", "sentence", text);

export const roundingNote = () =>
  make("p", "note", _("These numbers are rounded, so they may not add up exactly as printed."));

/** A name and its figure, as a line of a sum. */
export function entry(label: string, value: number | string): Content[] {
  return [
    make("span", "", label),
    make("b", "", typeof value === "number" ? decimal(value) : value),
  ];
}

/** Lines of a sum. The last is its result. */
export function ledger(...lines: ([string, number | string] | HTMLElement)[]) {
  const rows = lines.map((line) => (Array.isArray(line) ? make("p", "", ...entry(...line)) : line));
  return make("div", "ledger", ...rows);
}

export const ledgerIn = (
  format: (value: number) => string,
  lines: [string, number][],
): HTMLElement =>
  ledger(...lines.map(([label, value]) => make("p", "", ...entry(label, format(value)))));
