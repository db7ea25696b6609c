/** One output cell's arithmetic, written out. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { formatted, isShownWhole, marked, term } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { boxesOf } from "../../../components/marks.ts";
import { note } from "../../../components/notice.ts";
import type { Content } from "../../../components/view.ts";
import {
  type Line,
  ledger,
  roundingNote,
  signed,
  sumOfTerms,
} from "../../../components/working.ts";
import type { Geometry } from "../../../engine/api.d.ts";
import { shapeOf, valuesOf } from "../../../engine/playground/nested.ts";
import type { CellWorking } from "../../../engine/playground/solve.ts";
import { displayIs } from "../../../state/switches.ts";
import type { Context } from "../types.ts";
import { fitted, gridOf, type Look } from "./grid.ts";

interface How {
  /** Of the two factors and the products, if they are no plain window and kernel. */
  looks?: Partial<Look>[];
  /** Each part of the sum, if it is no channel. */
  nameOf?: (index: number) => string;
  /** The name of the whole sum. */
  result?: string;
}

const OPEN_TERMS = 36;
const WINDOW_ROOM = 9;
const BAND_ROOM = 3;

export const FLIPPED = [{}, { title: _("Flipped") }];

/** Whether a kernel's working fits below the scene. */
export const isSmall = (kernel: number[][]) => Math.max(...shapeOf(kernel)) <= BAND_ROOM;

export const paragraph = (words: string) => html`<p>${words}</p>`;

export const channelName = (channel: number) => _("Channel %(channel)s", { channel });

/** A way to write a number that is an answer, and may be hidden. */
export const answerIn =
  ({ isHidden }: Context, write: (value: number) => string = formatted) =>
  (value: number) =>
    isHidden ? "?" : write(value);

export const noteIfRounded = (values: unknown[]) =>
  valuesOf(values).every(isShownWhole) ? null : roundingNote("long");

function products(working: CellWorking, channel: number, { isHidden }: Context, { looks }: How) {
  const planes = [working.inputs, working.weight, working.products].map((all) => all[channel]);
  const [inputs, weight, each]: number[][][] = planes;
  const grids = [_("Window"), _("Kernel"), _("Products")].map((title, i) =>
    gridOf(planes[i], { title, room: WINDOW_ROOM, isHidden: isHidden && i === 2, ...looks?.[i] }),
  );
  const factors = weight.map((row, y) => row.map((w, x) => `${term(inputs[y][x])}×${term(w)}`));
  return [
    fitted(
      "equation",
      [grids[0].view, signed("×", grids[1].view), signed("=", grids[2].view)],
      grids,
    ),
    sumOfTerms(factors),
    isHidden ? null : sumOfTerms([each.flat().map(term)], "= "),
  ];
}

/**
 * Parts that the user can open and close, which stay so from one cell to the next.
 * @param isOpen unless the user has chosen
 */
export function folding(
  parts: { title: string; value: string; content: Content }[],
  context: Context,
  isOpen: boolean,
) {
  const folds = context.keep("folds", () => signal<Record<number, boolean>>({}));
  return parts.map(({ title, value, content }, i) => {
    const open = folds.value[i] ?? ((isOpen && !displayIs("slide")) || i === 0);
    const toggle = (event: Event) => {
      event.preventDefault();
      folds.value = { ...folds.value, [i]: !open };
    };
    return html`<details ?open=${open}>
      <summary @click=${toggle}><span>${title}</span><b>${value}</b></summary>
      ${content}
    </details>`;
  });
}

export function weightedSum(working: CellWorking, context: Context, how: How = {}): Content {
  const { channel_sums: sums, bias, before_relu: before, value } = working;
  const answer = answerIn(context);
  const channels = sums.map((sum, channel) => ({
    title: (how.nameOf ?? channelName)(channel),
    value: answer(sum),
    content: products(working, channel, context, how),
  }));
  const terms = valuesOf(working.products);
  const lines = channels.map(
    ({ title, value }): Line => [sums.length > 1 ? title : _("Sum of the products"), value],
  );
  if (bias || (sums.length > 1 && !how.result)) lines.push([_("Bias"), formatted(bias)]);
  if (before !== undefined) {
    lines.push([_("Before ReLU"), answer(before)]);
    lines.push([_("After ReLU, which turns a negative into 0"), answer(value)]);
  } else if (lines.length > 1) lines.push([how.result ?? _("Output"), answer(value)]);
  const rounded = noteIfRounded([
    terms,
    working.weight,
    working.inputs,
    sums,
    bias,
    before ?? 0,
    value,
  ]);
  if (sums.length === 1) return [channels[0].content, ledger(lines), rounded];
  return [ledger(lines), folding(channels, context, terms.length <= OPEN_TERMS), rounded];
}

/** The window's outline, and a ring round its winner. */
export const windowMarks = (rows: number[], columns: number[], winner?: number[] | null) => [
  ...boxesOf(rows, columns),
  ...(winner ? boxesOf([rows[winner[0]]], [columns[winner[1]]], "winner") : []),
];

/** @param hidesWindow whether it holds the answers of an earlier round */
export function pooled(working: CellWorking, context: Context, hidesWindow = false): Content {
  const { inputs, winner, divisor, value } = working;
  const marks = winner && !context.isHidden ? windowMarks([winner[0]], [winner[1]], [0, 0]) : [];
  const look = { title: _("Window"), room: WINDOW_ROOM, isHidden: hidesWindow, marks: () => marks };
  const grid = gridOf(inputs, look);
  const counted = valuesOf(inputs).filter((each) => each !== null);
  const texts = counted.map((each) => (hidesWindow ? "?" : winner ? formatted(each) : term(each)));
  const words = winner
    ? _("max(%(values)s)", { values: texts.join(", ") })
    : `(${texts.join(" + ")}) ÷ ${divisor}`;
  const sum = html`<p class="sum">${words} = <b>${answerIn(context, marked)(value)}</b></p>`;
  return [
    fitted("equation pooled", [grid.view, sum], [grid, grid, grid]),
    winner ? null : noteIfRounded([counted, value]),
  ];
}

/** The size of the output, with the present numbers in the formula. */
export function sizeFormula(geometry: Geometry) {
  const { extent, before, after, size, dilation, span, stride, outputs } = geometry;
  const isEven = String(before) === String(after);
  const isDilated = span.some((cells, i) => cells !== size[i]);
  const [rows, columns] = [0, 1].map((i) => {
    const padding = isEven ? `2×${before[i]}` : `${before[i]} + ${after[i]}`;
    const window = isDilated ? `(${dilation[i]}×(${size[i]} − 1) + 1)` : size[i];
    return `⌊(${extent[i]} + ${padding} − ${window}) ÷ ${stride[i]}⌋ + 1 = ${outputs[i]}`;
  });
  const rule = _("⌊(input + %(padding)s − %(window)s) ÷ stride⌋ + 1", {
    padding: isEven ? _("2×padding") : _("padding before + after"),
    window: isDilated ? _("(dilation×(window − 1) + 1)") : _("window"),
  });
  const line = (name: string, text: string) => html`<dt>${name}</dt><dd>${text}</dd>`;
  const sides =
    rows === columns
      ? line(_("Each side"), rows)
      : [line(_("Rows"), rows), line(_("Columns"), columns)];
  const unread = [0, 1].some((i) => (outputs[i] - 1) * stride[i] + span[i] < before[i] + extent[i]);
  const remainder = _(
    "⌊ ⌋ rounds down: the stride leaves cells at the far edge that no window reaches.",
  );
  return html`<div class="output-size">
    <dl class="formula">${line(_("Output size"), rule)}${sides}</dl>
    ${unread ? note(remainder) : null}
  </div>`;
}
