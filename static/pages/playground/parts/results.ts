/** A tab's output grids. With the answers hidden, they are for the class to fill in and check. */

import { signal } from "@preact/signals-core";
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { exact, marked } from "../../../common/numbers.ts";
import { _, dimensions } from "../../../common/text.ts";
import { isSeveral, pastedText, readMatrix, readNumber } from "../../../components/input/typed.ts";
import {
  type Numbers,
  numberGrid,
  type Place,
  placeName,
  placeOf,
} from "../../../components/number-grid.ts";
import { follow } from "../../../components/view.ts";
import { shapeOf } from "../../../engine/playground/nested.ts";
import type { Cell } from "../../../state/playground-link.ts";
import type { Context } from "../types.ts";
import { boxesAt, type Grid, gridOf, type Listeners, type Look } from "./grid.ts";

/** Its answers are saved under `key`. */
type Result = Grid & { key: string; values: number[][] };

/** The last check, which holds for that document. Its verdicts are by key and place. */
type Check = { doc?: unknown; score?: string; verdicts?: Map<string, Verdict> };
type Verdict = { text: string; isRight: boolean };

/** An answer to two decimals is right. */
const TOLERANCE = 0.005 + 1e-9;

const checkOf = (context: Context) => context.keep("check", () => signal<Check>({}));

function lastCheck(context: Context): Check {
  const check = checkOf(context).value;
  return check.doc === context.doc() ? check : {};
}

/** @param lane tells apart grids that share their cells' places */
export function resultGrid(
  context: Context,
  plane: number,
  values: number[][] | undefined,
  look: Look,
  lane = "",
): Result {
  const key = plane + lane;
  const explained = () => (context.explained?.[0] === plane ? context.explained.slice(1) : null);
  const marks = () => {
    const place = explained();
    return [...context.marksOf(`result ${key}`), ...(place ? boxesAt(place) : [])];
  };
  const cells = (numbers: Numbers) => {
    const tabStop = () => explained()?.reduce((row, column) => row * numbers.columns + column);
    if (context.isHidden)
      return html`${follow(() => answerCells(context, key, { ...numbers, tabStop }))}`;
    return numberGrid({
      ...numbers,
      className: "pick",
      tabStop,
      about: ({ place, value }) => ({
        label: `${placeName(place)}: ${marked(value ?? 0)}`,
        press: () => context.pick([plane, ...place]),
      }),
    });
  };
  const on: Listeners = {
    ...pointing(context, (place) => [plane, ...place]),
    paste(event) {
      const text = pastedText(event.clipboardData);
      const place = placeOf(event.target);
      if (!context.isHidden || !place || !isSeveral(text)) return;
      event.preventDefault();
      pasted(text, place, shapeOf(values))
        .then(({ texts, notes }) => {
          answer(context, key, texts);
          context.tell(notes.join(" "));
        })
        .catch((error) => context.tell(reasonFor(error)));
    },
  };
  // Colours alone would show nothing of a grid that is to be filled in.
  const hidden = context.isHidden ? { isHidden: true, room: Infinity, letters: 5 } : {};
  return { ...gridOf(values, { ...look, ...hidden, marks, cells, on }), key, values: values ?? [] };
}

function answerCells(context: Context, key: string, numbers: Numbers) {
  const { verdicts } = lastCheck(context);
  const typed = context.answers[key] ?? {};
  return numberGrid({
    ...numbers,
    className: "answer",
    field({ place }) {
      const text = typed[String(place)] ?? "";
      const verdict = verdicts?.get(`${key} ${place}`);
      const isRight = verdict?.text === text ? verdict.isRight : null;
      const type = ({ target }: Event) =>
        answer(context, key, { [String(place)]: (target as HTMLInputElement).value });
      return html`<input type="text" tabindex="-1" size="1"
        autocomplete="off" autocapitalize="off" spellcheck="false"
        class=${isRight ? "right" : nothing}
        aria-label=${placeName(place)}
        aria-invalid=${isRight === false ? "true" : nothing}
        .value=${live(text)}
        @input=${type}>`;
    },
  });
}

/** @param texts by place */
function answer(context: Context, key: string, texts: Record<string, string>) {
  context.answers = { ...context.answers, [key]: { ...context.answers[key], ...texts } };
}

/** A block as large as the grid fills it; a smaller one starts at `place`. */
async function pasted(text: string, place: Place, wanted: number[]) {
  const { matrix, notes } = await readMatrix(text);
  const rows: number[][] = Array.isArray(matrix[0]) ? matrix : [matrix];
  const given = shapeOf(rows);
  const [top, left] = String(given) === String(wanted) ? [0, 0] : place;
  if (given.length > 2 || top + given[0] > wanted[0] || left + given[1] > wanted[1]) {
    const sizes = { given: dimensions(given), wanted: dimensions(wanted) };
    throw new Refusal(
      _("That is %(given)s numbers, which do not fit there in a %(wanted)s grid.", sizes),
    );
  }
  const texts = rows.flatMap((row, y) => row.map((n, x) => [[top + y, left + x], exact(n)]));
  return { texts: Object.fromEntries(texts), notes };
}

/** The Check button and the score, while the answers are hidden. */
export function checker(context: Context, results: Result[]) {
  // By the time that the typing has been read, the scene may have other results than these.
  const latest = context.keep("results", () => ({ results }));
  latest.results = results;
  if (!context.isHidden || !results.some(({ view }) => view)) return null;
  const check = async () => {
    const problem = await context.finished();
    const doc = context.doc();
    const outcome = problem
      ? { score: _("There is nothing to check yet. %(reason)s", { reason: problem }) }
      : await judge(context, latest.results).catch((error) => ({ score: reasonFor(error) }));
    checkOf(context).value = { doc, ...outcome };
  };
  const score = lastCheck(context).score ?? _("Fill in the outputs, to two decimals.");
  return html`<div class="checker">
    <button class="button main" @click=${check}>${_("Check")}</button>
    <span class="score" role="status">${score}</span>
  </div>`;
}

async function judge({ answers }: Context, results: Result[]) {
  const cells = results.flatMap(({ key, values }) =>
    values.flatMap((row, y) => row.map((truth, x) => ({ key, place: [y, x], truth }))),
  );
  const verdicts = new Map<string, Verdict>();
  let unread = "";
  for (const { key, place, truth } of cells) {
    const text = answers[key]?.[String(place)];
    if (!text?.trim()) continue;
    const guess = await readNumber(text).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      unread ||= _("%(label)s: %(reason)s", { label: placeName(place), reason: error.message });
      return Number.NaN;
    });
    verdicts.set(`${key} ${place}`, { text, isRight: Math.abs(guess - truth) <= TOLERANCE });
  }
  const right = [...verdicts.values()].filter(({ isRight }) => isRight).length;
  const score = _("%(right)s of %(all)s right.", { right, all: cells.length });
  return { score: `${score} ${unread}`.trim(), verdicts };
}

/** Pointing previews a cell's working; a click or the keyboard makes it stay. */
export function pointing(context: Context, cellAt: (place: Place) => Cell): Listeners {
  const cellOf = ({ target }: Event) => {
    const place = placeOf(target);
    return place && cellAt(place);
  };
  const pick = (event: Event) => {
    const cell = cellOf(event);
    if (cell) context.pick(cell);
  };
  return {
    focusin: pick,
    click: pick,
    pointermove: (event) => event.pointerType === "touch" || context.point(cellOf(event)),
    pointerleave: () => context.point(null),
  };
}
