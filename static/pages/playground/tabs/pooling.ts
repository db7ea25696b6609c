/** Max and average pooling side by side, over one round or several. */

import { html } from "lit";
import { sizeOf, upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { Refusal } from "../../../common/errors.ts";
import { _ } from "../../../common/text.ts";
import { note, notice } from "../../../components/notice.ts";
import { placeName } from "../../../components/number-grid.ts";
import { equation, signed } from "../../../components/working.ts";
import { valuesOf } from "../../../engine/playground/nested.ts";
import {
  checking,
  flag,
  orNull,
  RANGES,
  requireDrawable,
  tensor,
  within,
} from "../../../engine/playground/rules.ts";
import { type Request, type Slid, slide, workingOf } from "../../../engine/playground/solve.ts";
import type { Cell } from "../../../state/playground-link.ts";
import { array, inBoth } from "../code/python.ts";
import { pooling as poolingCode } from "../code/sliding.ts";
import type { Pooling } from "../documents.ts";
import { EXAMPLES } from "../examples/pooling.ts";
import { editorOf } from "../parts/editor.ts";
import { fitted } from "../parts/grid.ts";
import { checker, resultGrid } from "../parts/results.ts";
import { shapeStepper } from "../parts/settings.ts";
import { pooled, sizeFormula, windowMarks } from "../parts/working.ts";
import type { Context, Explanation, Tab } from "../types.ts";

/** One for each mode. */
type Round = (Slid & { request: Request })[];
type Solved = ReturnType<typeof solve>;

const MODES = ["max", "average"] as const;
const NAMES = [_("Max"), _("Average")];
const ROUNDS = { least: 1, most: 6 };

export const pooling: Tab<Pooling, Solved> = {
  title: _("Pooling"),
  headline: [_("Shrink a map."), _("Keep the largest, or the mean.")],
  examples: EXAMPLES,
  check: checking({
    input: tensor(2),
    size: within(RANGES.window),
    stride: orNull(within(RANGES.stride)),
    padding: within(RANGES.border),
    countPadding: flag,
    rounds: within(ROUNDS),
  }),
  canHide: true,
  solve,
  settings: ({ stride, size }, { controls }, solved) => [
    shapeStepper(controls, _("Input"), "input"),
    controls.stepper(_("Window"), "size", RANGES.window),
    controls.stepper(
      _("Stride"),
      { get: () => stride ?? (size === "global" ? 1 : size), set: (stride) => ({ stride }) },
      RANGES.stride,
    ),
    controls.stepper(_("Padding"), "padding", RANGES.border),
    controls.stepper(_("Rounds"), "rounds", ROUNDS),
    controls.toggle(_("Average counts the padding"), "countPadding"),
    solved && sizeFormula(solved.geometry),
  ],
  scene,
  foot: (_doc, _context, solved) => solved && notice(solved.leftOut),
  given: ({ size, stride, padding, countPadding }) => ({
    window: size,
    stride: stride ?? (size === "global" ? null : size),
    padding,
    countPadding: !!padding && countPadding,
  }),
  receive: (transfer, context) => editorOf(context, "input").receive(transfer),
};

const roundName = (round: number) => _("Round %(round)s", { round: round + 1 });

/** As many of the rounds as fit. */
function run({ input, size, stride, padding, countPadding, rounds }: Pooling): Round[] {
  const done: Round[] = [];
  let cells = 0;
  for (const round of upTo(rounds)) {
    const pool = (mode: string, lane: number): Round[0] => {
      const source = done.at(-1)?.[lane].output ?? input;
      const request = { input: source, mode, size, stride, padding, count_padding: countPadding };
      return { ...slide(request), request };
    };
    try {
      done.push(MODES.map(pool));
    } catch (error) {
      if (round && error instanceof Refusal) break;
      throw error;
    }
    cells += MODES.length * sizeOf(done[round][0].geometry.outputs);
    requireDrawable(cells);
  }
  return done;
}

function solve(doc: Pooling) {
  const rounds = run(doc);
  const [[{ geometry }]] = rounds;
  const round = rounds.length + 1;
  const tooMany = _("Round %(round)s is left out: the window no longer fits.", { round });
  const about = { axes: 2, countPadding: doc.countPadding, isGlobal: doc.size === "global" };
  return {
    rounds,
    geometry,
    leftOut: rounds.length < doc.rounds ? tooMany : "",
    planes: rounds.map(([max]) => max.geometry.outputs),
    explain: (cell: Cell, context: Context) => explain(rounds, cell, context),
    code: () =>
      inBoth((library) => [
        array(library, "x", doc.input),
        ...poolingCode(library, "max", geometry, about).slice(0, -2),
        ...poolingCode(library, "average", geometry, about),
        "for pool in (max_pool, average_pool):",
        "    y = x",
        `    for _ in range(${rounds.length}):`,
        "        y = pool(y)",
        '        print(pool.__name__, y, sep="\\n")',
      ]),
  };
}

function explain(rounds: Round[], [round, ...place]: Cell, context: Context): Explanation {
  const { isHidden } = context;
  const workings = rounds[round].map(({ request }) => workingOf(request, place));
  const [{ reads, winner, inputs }] = workings;
  const [, rows, columns] = reads[0].indices;
  const padding = _("Padding never wins a max, whatever the other values are.");
  return {
    title: (rounds.length > 1 ? `${roundName(round)} · ` : "") + placeName(place),
    content: [
      workings.map((working, lane) => [
        html`<h3>${NAMES[lane]}</h3>`,
        pooled(working, context, isHidden && round > 0),
      ]),
      valuesOf(inputs).some((each) => each === null) ? note(padding) : null,
    ],
    marks: {
      [round ? `result ${round - 1}max` : "input"]: windowMarks(
        rows,
        columns,
        isHidden ? null : winner,
      ),
      [`result ${round - 1}average`]: windowMarks(rows, columns),
    },
  };
}

function scene(doc: Pooling, context: Context, solved?: Solved) {
  const rounds = solved?.rounds ?? [];
  /** The padding that a round lays round its input. */
  const borderFor = (round: number) =>
    rounds[round] && { ...rounds[round][0].geometry, fill: () => null };
  const input = editorOf(context, "input").grid({ title: _("Input"), border: borderFor(0) });
  const limit = limitOf(valuesOf(doc.input));
  // Two lanes of a large input would not fit one above the other.
  const room = Math.max(...(solved?.geometry.extent ?? [])) > 12 ? 6 : undefined;
  const lanes = MODES.map((mode, lane) =>
    rounds.map((results, round) => {
      const title = round ? roundName(round) : NAMES[lane];
      const look = { title, limit, room, border: borderFor(round + 1) };
      return resultGrid(context, round, results[lane].output, look, mode);
    }),
  );
  const lines = lanes.map((grids) => equation(grids.map(({ view }) => signed("→", view))));
  const content = [input.view, html`<div class="lanes">${lines}</div>`];
  const down = Math.max(input.height, 2 * (lanes[0][0]?.height ?? 0) + 1);
  return [fitted("equation", content, [input, ...lanes[0]], down), checker(context, lanes.flat())];
}
