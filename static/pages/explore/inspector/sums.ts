/** Long sums, which the forward and the backward pass both write out. */

import { html } from "lit";
import { ranking, sum } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { signedScale } from "../../../common/palette.ts";
import { _, decimal } from "../../../common/text.ts";
import { tile } from "../../../components/tile.ts";
import { type Content, styles } from "../../../components/view.ts";
import { equation, type Line, ledger } from "../../../components/working.ts";
import type { Working } from "../../../engine/engine.ts";
import { placeOnGrid } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import { placeOf } from "../captions.ts";
import type { Unit, Wiring } from "../wiring.ts";
import type { Context } from "./context.ts";
import { type GridShade, gridFigure, leadingTo, moreButton, term } from "./pieces.ts";

const FIRST_TERMS = 5;
const FIRST_CHANNELS = 9;

/** The terms of a sum. Each is the product of two factors, and leads to a unit. */
export interface Products {
  products: number[];
  unitOf: (index: number) => Unit;
  factorsOf: (index: number) => number[];
}

/** How a pass shows its numbers. */
const FORWARD = { scale: signedScale, write: decimal };
export type Style = typeof FORWARD;

/** One term, as its name, its factors and their product. */
export function productLine(
  context: Context,
  { products, unitOf, factorsOf }: Products,
  index: number,
  { name, write, bar }: { name: string; write: Style["write"]; bar?: Content },
) {
  const factors = factorsOf(index).map(write).join(" × ");
  const cells = html`<span>${name}</span><span>${factors}</span><b>${write(products[index])}</b>`;
  return term(context, unitOf(index), [cells, bar], "product");
}

export const productList = (title: string, lines: Content[]) =>
  lines.length ? html`<div class="products"><h3>${title}</h3>${lines}</div>` : null;

/**
 * The largest terms of a long sum on each side of zero, and then what all of them add up to.
 * @param ending the last lines of the sum
 */
export function largestTerms(
  context: Context,
  terms: Products,
  ending: Line[],
  { scale, write }: Style = FORWARD,
): Content {
  const { products, unitOf } = terms;
  const order = ranking(products.map(Math.abs));
  const sides = [1, -1].map((side) => order.filter((i) => Math.sign(products[i]) === side));
  const [pro, contra] = sides.map((side) =>
    side.slice(0, FIRST_TERMS * context.choices.more.value),
  );
  const [totalFor, totalAgainst] = sides.map((side) => sum(side.map((i) => products[i])));
  const zeros = products.length - sides[0].length - sides[1].length;
  const limit = limitOf(products);
  const nameOf = namer(context.wiring, unitOf(0), unitOf(products.length - 1));
  const line = (i: number) => {
    const width = `${(100 * Math.abs(products[i])) / limit}%`;
    const background = scale().colour(0.7 * Math.sign(products[i]));
    const bar = html`<i ${styles({ width, background })}></i>`;
    return productLine(context, terms, i, { name: nameOf(unitOf(i)), write, bar });
  };
  const totals: Line[] = [
    [_("All terms for (%(count)s)", { count: sides[0].length }), totalFor],
    [_("All terms against (%(count)s)", { count: sides[1].length }), totalAgainst],
    [_("Terms that are zero (%(count)s)", { count: zeros }), 0],
  ];
  return [
    productList(_("Largest terms for"), pro.map(line)),
    productList(_("Largest terms against"), contra.map(line)),
    moreButton(context, products.length - zeros - pro.length - contra.length),
    ledger([...totals, ...ending], write),
  ];
}

/** Names each term by what tells it from the others, given the first and the last. */
function namer(wiring: Wiring, ...ends: Unit[]) {
  const [first, last] = ends.map((unit) => wiring.indicesOf(wiring.unreshaped(unit)));
  return (read: Unit) => {
    const unit = wiring.unreshaped(read);
    const layer = wiring.layer(unit.layer);
    const grid = layer.tokens?.find(({ axis }) => first[axis] !== last[axis]);
    const [channel, ...patch] = placeOnGrid(layer, unit.at);
    if (grid) return patch.length ? `(${patch.join(", ")})` : _("class token");
    if (layer.tokens) return `#${channel}`;
    return isMaps(layer) ? wiring.indicesOf(unit).slice(1).join(", ") : placeOf(wiring, unit);
  };
}

/** How to show a patch, its kernel and their products. */
interface Patches {
  shades: GridShade[];
  titles: (map: number) => string[];
  /** The last lines of the sum. */
  ending: Line[];
  write?: Style["write"];
  /** What a cell off the map is. */
  gap?: string;
}

/** A button for each map's sum, and for the chosen map its patch, kernel and products. */
export function patchSums(
  context: Context,
  terms: Pick<Working, "inputs" | "weight" | "products" | "channel_sums" | "reads">,
  { shades, titles, ending, write = decimal, gap }: Patches,
): Content {
  const { wiring, store, selection, choices } = context;
  const { inputs, weight, products, channel_sums: sums } = terms;
  const [{ layer, indices }] = terms.reads;
  const [channels, ...window] = indices;
  const columns = window[1].length;
  const strongest = ranking(sums.map(Math.abs));
  const chosen = Math.min(selection.kernel ?? strongest[0], sums.length - 1);
  const first = strongest.slice(0, FIRST_CHANNELS * choices.more.value);
  const listed = (first.includes(chosen) ? first : first.with(-1, chosen)).sort((a, b) => a - b);
  choices.shownKernel = sums.length > 1 ? chosen : undefined;
  const hasRoom = sums.length <= FIRST_CHANNELS && sums.every((one) => Math.abs(one) < 10);

  const channelButton = (i: number) => {
    const name = _("map %(index)s", { index: channels[i] });
    return html`<button class="channel" title=${name} aria-pressed=${i === chosen}
      @click=${() => store.select({ ...selection, kernel: i }, "step")}>
      <small>${hasRoom ? name : `#${channels[i]}`}</small>
      <b>${write(sums[i])}</b>
      ${tile({ ...shades[0], values: inputs[i].flat(), columns }, 30)}
      <span class="sign">×</span>
      ${tile({ ...shades[1], values: weight[i].flat(), columns }, 30)}
    </button>`;
  };
  const units = wiring.unitsIn({ layer, indices: [[channels[chosen]], ...window] });
  const links = { about: leadingTo(context, units, { gap }) };
  const grids = [inputs, weight, products].map((all, i) => {
    const numbers = { values: all[chosen].flat(), columns, ...(i === 0 && links) };
    return gridFigure(titles(channels[chosen])[i], numbers, shades[i]);
  });
  const isOne = sums.length === 1;
  const lines: Line[] = [
    [_("Their sum"), sums[chosen]],
    isOne ? null : [_("Other maps"), sum(sums) - sums[chosen]],
    ...ending,
  ];
  return [
    isOne ? null : html`<div class="channels">${listed.map(channelButton)}</div>`,
    moreButton(context, sums.length - listed.length),
    equation([...grids, ledger(lines, write)]),
  ];
}
