/** Max and average pooling side by side, over one round or several. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { make } from "../../../common/dom.ts";
import { Refusal } from "../../../common/errors.ts";
import { _ } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
import { resized, shapeOf, valuesOf } from "../../../engine/playground/nested.ts";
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
import { pairOf } from "../../../engine/playground/window.ts";
import { array, inBoth } from "../code/python.ts";
import { pooling as poolingCode } from "../code/sliding.ts";
import { EXAMPLES } from "../examples/pooling.ts";
import { Editor } from "../parts/editor.ts";
import type { Grid } from "../parts/grid.ts";
import { signed, sizeGrids } from "../parts/layout.ts";
import { Results } from "../parts/results.ts";
import { placeName, pooled, sizeFormula } from "../parts/working.ts";
import type { Context, Size, Solution, Tab } from "../types.ts";

export interface Doc {
  input: number[][];
  size: Size | string;
  /** Null follows the size. */
  stride: Size | null;
  padding: Size;
  countPadding: boolean;
  rounds: number;
}

/** One for each mode. */
export type Round = (Slid & { request: Request })[];

const MODES = ["max", "average"] as const;
const NAMES = [_("Max"), _("Average")];
const ROUNDS = { least: 1, most: 6 };

export const pooling: Tab<Doc> = {
  title: _("Pooling"),
  about: _("Max keeps each window’s largest value, and average its mean. Neither has any weights."),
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
  open: (context) => new PoolingView(context),
};

/** As many of the rounds as fit. */
function run({ input, size, stride, padding, countPadding, rounds }: Doc): Round[] {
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

class PoolingView {
  scene;
  settings;
  #lanes = MODES.map(() => make("div", "equation"));
  #formula = make("div", "");
  foot = [this.#formula];
  #layout;
  #controls;
  #input;
  #results;

  constructor(context: Context<Doc>) {
    this.#input = new Editor(context, "input");
    this.#results = new Results(context);
    this.#layout = make(
      "div",
      "equation",
      this.#input.at().element,
      make("div", "lanes", ...this.#lanes),
    );
    this.scene = [this.#layout, this.#results.checker];
    const controls = new Controls(context);
    this.#controls = controls;
    this.settings = [
      controls.stepper(
        _("Input"),
        {
          get: ({ input }) => shapeOf(input),
          set: (size, { input }) => ({ input: resized(input, pairOf(size)) }),
        },
        RANGES.side,
      ),
      controls.stepper(_("Window"), "size", RANGES.window),
      controls.stepper(
        _("Stride"),
        {
          get: ({ stride, size }) => stride ?? (size === "global" ? 1 : size),
          set: (stride) => ({ stride }),
        },
        RANGES.stride,
      ),
      controls.stepper(_("Padding"), "padding", RANGES.border),
      controls.stepper(_("Rounds"), "rounds", ROUNDS),
      controls.toggle(_("Average counts the padding"), "countPadding"),
    ];
  }

  receive(transfer: DataTransfer) {
    this.#input.receive(transfer);
  }

  show(doc: Doc) {
    this.#controls.show(doc);
    const input = this.#input.show({ title: _("Input") });
    if (!this.#lanes[0].firstChild) sizeGrids(this.#layout, [input]);
  }

  async solve(doc: Doc): Promise<Solution> {
    const rounds = run(doc);
    const [[{ geometry }]] = rounds;
    const gridAt = (round: number, lane: number): Grid =>
      round < 0 ? this.#input.at() : this.#results.at(round, MODES[lane]);
    return {
      planes: rounds.map(([max]) => max.geometry.outputs),
      show: (isHidden) => {
        const limit = limitOf(valuesOf(doc.input));
        // Two lanes of a large input would not fit one above the other.
        const room = Math.max(...geometry.extent) > 12 ? 6 : undefined;
        for (const [lane, line] of this.#lanes.entries()) {
          for (const [round, results] of rounds.entries()) {
            const title = round ? _("Round %(round)s", { round: round + 1 }) : NAMES[lane];
            this.#results.show(gridAt(round, lane), results[lane].output, {
              title,
              limit,
              isHidden,
              room,
            });
          }
          const none = { before: [0, 0], after: [0, 0] };
          for (const round of upTo(rounds.length + 1))
            gridAt(round - 1, lane).surround({
              ...(rounds[round]?.[lane].geometry ?? none),
              fill: () => [],
            });
          if (line.childElementCount !== rounds.length)
            line.replaceChildren(
              ...rounds.map((_each, round) => signed("→", gridAt(round, lane).element)),
            );
        }
        const across = upTo(rounds.length + 1).map((round) => gridAt(round - 1, 0));
        sizeGrids(this.#layout, across, Math.max(across[0].extent[0], 2 * across[1].extent[0] + 1));
        const tooMany = _("Round %(round)s is left out: the window no longer fits.", {
          round: rounds.length + 1,
        });
        this.#formula.replaceChildren(
          ...(rounds.length < doc.rounds ? [make("p", "notice", tooMany)] : []),
          ...sizeFormula(geometry),
        );
      },
      explain: async ([round, y, x], isHidden) => {
        const workings = rounds[round].map(({ request }) => workingOf(request, [y, x]));
        const [, rows, columns] = workings[0].reads[0].indices;
        const how = { isHidden, hidesWindow: isHidden && round > 0 };
        const place = placeName(y, x);
        const padding = _("Padding never wins a max, whatever the other values are.");
        return {
          title:
            rounds.length > 1 ? `${_("Round %(round)s", { round: round + 1 })} · ${place}` : place,
          value: "",
          content: [
            ...workings.flatMap((working, lane) => [
              make("h3", "", NAMES[lane]),
              ...pooled(working, how),
            ]),
            ...(valuesOf(workings[0].inputs).some((each) => each === null)
              ? [make("p", "note", padding)]
              : []),
          ],
          mark: () => {
            for (const lane of [1, 0]) {
              gridAt(round - 1, lane).mark(
                rows,
                columns,
                isHidden ? undefined : workings[lane].winner,
              );
              gridAt(round, lane).mark([y], [x]);
              gridAt(round, lane).favour(y, x);
            }
          },
        };
      },
      code: async () => {
        const about = { axes: 2, countPadding: doc.countPadding, isGlobal: doc.size === "global" };
        return inBoth((library) => [
          array(library, "x", doc.input),
          ...poolingCode(library, "max", geometry, about).slice(0, -2),
          ...poolingCode(library, "average", geometry, about),
          "for pool in (max_pool, average_pool):",
          "    y = x",
          `    for _ in range(${rounds.length}):`,
          "        y = pool(y)",
          '        print(pool.__name__, y, sep="\\n")',
        ]);
      },
    };
  }
}
