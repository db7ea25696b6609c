/** The pieces that the inspector's panels are built from. */

import { upTo } from "../../common/arrays.js";
import { limitOf } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { _, brief, decimal } from "../../common/text.js";
import { tile } from "../../common/tiles.js";
import { sayUnit } from "../captions.js";

/** @import {Layer} from "../../engine/engine.js" */
/** @import {Shade} from "../../common/tiles.js" */
/** @import {Shading} from "../shading.js" */
/** @import {Selection} from "../store.js" */
/** @import {Unit, Wiring} from "../wiring.js" */

/**
 * What the user has unfolded in a panel. It lasts while the layer and level stay the same.
 * @typedef {{channel: number | null, more: number}} Choices
 */

/**
 * All that a panel may use.
 * @typedef {object} Context
 * @property {Wiring} wiring
 * @property {Shading} shading
 * @property {Selection} selection
 * @property {Layer} layer
 * @property {import("../kinds/kinds.js").Kind} kind
 * @property {Choices} choices
 * @property {(choices: Partial<Choices>) => void} choose
 */

/** @typedef {Node | string} Content */

const MOST_NUMBERS = 1024;

/**
 * @param {Context} context
 * @param {string} name that of a layer
 * @param {ArrayLike<number>} [values] some of its own, which may lie outside what is visible
 * @returns {Shade}
 */
export function shadeOf({ wiring, shading }, name, values = []) {
  const layer = wiring.layer(name);
  return { scale: shading.scale(layer), limit: limitOf(values, shading.floor(layer)) };
}

/**
 * @param {Context} context
 * @returns {Shade}
 */
export const weightShade = ({ shading, layer }) => ({
  scale: shading.signed,
  limit: shading.weights.limit(layer),
});

/**
 * A button that leads to a unit. The inspector listens for it, and keeps focus by its `data-key`.
 * @param {Unit} unit
 * @param {string} className
 * @param {...Content} children
 */
export function term(unit, className, ...children) {
  const button = make("button", `term ${className}`, ...children);
  Object.assign(button.dataset, {
    source: unit.layer,
    at: unit.at,
    key: `${unit.layer} ${unit.at}`,
  });
  return button;
}

/**
 * @param {string} key
 * @param {string} className
 * @param {() => void} press
 * @param {...Content} children
 */
export function action(key, className, press, ...children) {
  const button = make("button", className, ...children);
  button.dataset.key = key;
  button.addEventListener("click", press);
  return button;
}

/**
 * @param {Context} context
 * @param {number} left how many are not shown
 * @returns {Content[]}
 */
export function moreButton({ choices, choose }, left) {
  const press = () => choose({ more: 4 * choices.more });
  return left > 0 ? [action("more", "button", press, _("Show more"))] : [];
}

/**
 * Values as colours with their numbers. Those that `units` names are buttons, and one tab stop.
 * Too many to read are colours alone.
 * @param {ArrayLike<number | null>} values null for a cell that does not count
 * @param {number} columns
 * @param {Shade & {step?: number, format?: (value: number) => string}} shade tiny numbers are written as multiples of `step`
 * @param {{wiring: Wiring, units: (Unit | null)[], gap?: string}} [links] a unit is null for padding, or another `gap`
 */
export function numberGrid(values, columns, { scale, limit, step = 1, format = brief }, links) {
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

/**
 * Arrow keys move among the buttons of a number grid.
 * @param {KeyboardEvent} event
 */
export function walkGrid(event) {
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

/** @param {string} symbol */
export const sign = (symbol) => make("span", "sign", symbol);

/** @param {string} text */
export const sentence = (text) => make("p", "sentence", text);

export const roundingNote = () =>
  make("p", "note", _("These numbers are rounded, so they may not add up exactly as printed."));

/**
 * A name and its figure, as a line of a sum.
 * @param {string} label
 * @param {number | string} value
 * @returns {Content[]}
 */
export function entry(label, value) {
  return [
    make("span", "", label),
    make("b", "", typeof value === "number" ? decimal(value) : value),
  ];
}

/**
 * Lines of a sum. The last is its result.
 * @param {...([string, number | string] | HTMLElement)} lines
 */
export function ledger(...lines) {
  const rows = lines.map((line) => (Array.isArray(line) ? make("p", "", ...entry(...line)) : line));
  return make("div", "ledger", ...rows);
}

/** @type {(format: (value: number) => string, lines: [string, number][]) => HTMLElement} */
export const ledgerIn = (format, lines) =>
  ledger(...lines.map(([label, value]) => make("p", "", ...entry(label, format(value)))));
