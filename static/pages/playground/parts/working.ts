/** One output cell's arithmetic, written out. */

import { make } from "../../../common/dom.ts";
import { formatted, isShownWhole, marked, term } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import type { Geometry } from "../../../engine/api.d.ts";
import { valuesOf } from "../../../engine/playground/nested.ts";
import type { CellWorking } from "../../../engine/playground/solve.ts";
import { displayIs } from "../../../state/switches.ts";
import type { Content } from "../types.ts";
import { Grid, type Look } from "./grid.ts";
import { signed, sizeGrids } from "./layout.ts";

/** The channels that the user has opened or closed, which stay so from one cell to the next. */
export type Folds = Map<number, boolean>;

export interface How {
  isHidden?: boolean;
  flip?: boolean;
  folds?: Folds;
  /** The kernel's. */
  paint?: Look["paint"];
  /** Of the two factors and the products, if they are no window and kernel. */
  looks?: Partial<Look>[];
  /** Each part of the sum, if it is no channel. */
  nameOf?: (index: number) => string;
  /** The name of the whole sum. */
  result?: string;
}

const OPEN_TERMS = 36;
const WINDOW_ROOM = 9;

/** Terms with a plus between them, and a line for each row of the window. */
export function sumOf(rows: string[][], lead = "") {
  const lines = rows.map((row, y) =>
    make(
      "span",
      "",
      ...row.flatMap((text, x) => [make("span", "", `${x || y ? "+ " : lead}${text}`), " "]),
    ),
  );
  return make("p", "sum", ...lines);
}

/** @param lines the last is the result */
export function ledger(...lines: [label: string, value: string][]) {
  const rows = lines.map(([label, text]) =>
    make("div", "", make("span", "", label), make("b", "", text)),
  );
  return make("div", "ledger", ...rows);
}

export function roundingNote(values: number[]): Content[] {
  const words = _("Long numbers are rounded here, but not in the arithmetic.");
  return values.every(isShownWhole) ? [] : [make("p", "note", words)];
}

function products(
  working: CellWorking,
  channel: number,
  { isHidden, flip, paint, looks = [] }: How,
): Content[] {
  const { inputs, weight, products: each } = working;
  const room = WINDOW_ROOM;
  const grids = [
    new Grid().show(inputs[channel], { title: _("Window"), room, ...looks[0] }),
    new Grid().show(weight[channel], {
      title: flip ? _("Flipped") : _("Kernel"),
      room,
      paint,
      ...looks[1],
    }),
    new Grid().show(each[channel], { title: _("Products"), room, isHidden, ...looks[2] }),
  ];
  const [window, kernel, result] = grids.map(({ element }) => element);
  const terms = (write: (y: number, x: number) => string): string[][] =>
    weight[channel].map((row: number[], y: number) => row.map((_weight, x) => write(y, x)));
  const factors = terms((y, x) => `${term(inputs[channel][y][x])}×${term(weight[channel][y][x])}`);
  const added = terms((y, x) => term(each[channel][y][x]));
  return [
    sizeGrids(make("div", "equation", window, signed("×", kernel), signed("=", result)), grids),
    sumOf(factors),
    ...(isHidden ? [] : [sumOf([added.flat()], "= ")]),
  ];
}

/** @param isOpen unless the user has chosen */
export function folding(
  parts: { title: string; value: string; content: Content[] }[],
  folds: Folds,
  isOpen: boolean,
) {
  return parts.map(({ title, value, content }, i) => {
    const summary = make("summary", "", make("span", "", title), make("b", "", value));
    const details = Object.assign(make("details", "", summary, ...content), {
      open: folds.get(i) ?? ((isOpen && !displayIs("slide")) || i === 0),
    });
    summary.addEventListener("click", () => folds.set(i, !details.open));
    return details;
  });
}

export function weightedSum(working: CellWorking, how: How): Content[] {
  const { channel_sums: sums, bias, before_relu: before, value } = working;
  const answer = (number: number) => (how.isHidden ? "?" : formatted(number));
  const channels = sums.map((sum, channel) => ({
    title: how.nameOf?.(channel) ?? _("Channel %(channel)s", { channel }),
    value: answer(sum),
    content: products(working, channel, how),
  }));
  const terms = valuesOf(working.products);
  const steps: [string, string][] = channels.map(({ title, value }) => [
    sums.length > 1 ? title : _("Sum of the products"),
    value,
  ]);
  if (bias || (sums.length > 1 && !how.result)) steps.push([_("Bias"), formatted(bias)]);
  if (before !== undefined) steps.push([_("Before ReLU"), answer(before)]);
  const last =
    before === undefined
      ? (how.result ?? _("Output"))
      : _("After ReLU, which turns a negative into 0");
  const total = steps.length > 1 ? ledger(...steps, [last, answer(value)]) : ledger(...steps);
  const note = roundingNote(
    valuesOf([terms, working.weight, working.inputs, sums, bias, before ?? 0, value]),
  );
  if (sums.length === 1) return [...channels[0].content, total, ...note];
  return [total, ...folding(channels, how.folds ?? new Map(), terms.length <= OPEN_TERMS), ...note];
}

export function pooled(
  { inputs, winner, divisor, value }: CellWorking,
  { isHidden, hidesWindow }: { isHidden?: boolean; hidesWindow?: boolean },
): Content[] {
  const grid = new Grid().show(inputs, {
    title: _("Window"),
    room: WINDOW_ROOM,
    isHidden: hidesWindow,
  });
  if (winner && !isHidden) grid.mark([winner[0]], [winner[1]], [0, 0]);
  const counted = valuesOf(inputs).filter((each) => each !== null);
  const texts = counted.map((each) => (hidesWindow ? "?" : winner ? formatted(each) : term(each)));
  const words = winner
    ? _("max(%(values)s)", { values: texts.join(", ") })
    : `(${texts.join(" + ")}) ÷ ${divisor}`;
  const sum = make("p", "sum", `${words} = `, make("b", "", isHidden ? "?" : marked(value)));
  const equation = sizeGrids(make("div", "equation pooled", grid.element, sum), [grid, grid, grid]);
  return [equation, ...(winner ? [] : roundingNote([...counted, value]))];
}

/** The size of the output, with the present numbers in the formula. */
export function sizeFormula({
  extent,
  before,
  after,
  size,
  dilation,
  span,
  stride,
  outputs,
}: Geometry): Content[] {
  const isEven = String(before) === String(after);
  const isDilated = span.some((cells, i) => cells !== size[i]);
  const sides = [0, 1].map((i) => {
    const padding = isEven ? `2×${before[i]}` : `${before[i]} + ${after[i]}`;
    const window = isDilated ? `(${dilation[i]}×(${size[i]} − 1) + 1)` : size[i];
    return `⌊(${extent[i]} + ${padding} − ${window}) ÷ ${stride[i]}⌋ + 1 = ${outputs[i]}`;
  });
  const words = {
    padding: isEven ? _("2×padding") : _("padding before + after"),
    window: isDilated ? _("(dilation×(window − 1) + 1)") : _("window"),
  };
  const rule = _("⌊(input + %(padding)s − %(window)s) ÷ stride⌋ + 1", words);
  const lines =
    sides[0] === sides[1]
      ? [[_("Each side"), sides[0]]]
      : [
          [_("Rows"), sides[0]],
          [_("Columns"), sides[1]],
        ];
  const entries = [[_("Output size"), rule], ...lines];
  const unread = [0, 1].some((i) => (outputs[i] - 1) * stride[i] + span[i] < before[i] + extent[i]);
  const remainder = _(
    "⌊ ⌋ rounds down: the stride leaves cells at the far edge that no window reaches.",
  );
  return [
    make(
      "dl",
      "formula",
      ...entries.flatMap(([name, text]) => [make("dt", "", name), make("dd", "", text)]),
    ),
    ...(unread ? [make("p", "note", remainder)] : []),
  ];
}

export const placeName = (row: number, column: number): string =>
  _("Row %(row)s, column %(column)s", { row, column });
