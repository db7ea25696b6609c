/** Convolution in one dimension, as the chance of each total of two throws. */

import { html } from "lit";
import { sum, upTo } from "../../../common/arrays.ts";
import { term } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { note } from "../../../components/notice.ts";
import { styles } from "../../../components/view.ts";
import { equation, type Line, ledger } from "../../../components/working.ts";
import { resized } from "../../../engine/playground/nested.ts";
import { checking, flag, tensor } from "../../../engine/playground/rules.ts";
import { slide, workingOf } from "../../../engine/playground/solve.ts";
import type { Cell } from "../../../state/playground-link.ts";
import { array, inBoth } from "../code/python.ts";
import type { Throws } from "../documents.ts";
import { editorOf } from "../parts/editor.ts";
import { boxesAt, fitted, gridOf } from "../parts/grid.ts";
import { checker, pointing, resultGrid } from "../parts/results.ts";
import { answerIn, noteIfRounded, paragraph } from "../parts/working.ts";
import type { Context, Explanation, Tab } from "../types.ts";

type Solved = ReturnType<typeof solve>;

const DISTANCES = { least: 1, most: 12 };
const KEYS = ["first", "second"] as const;
const NAMES = [_("First throw, a"), _("Second throw, b")];
const DIE = Array(6).fill(1 / 6);
const CHANCES = tensor(1, DISTANCES.most);
const checkFields = checking({ first: CHANCES, second: CHANCES, fromZero: flag });

const shortestOf = ({ fromZero }: Throws) => (fromZero ? 0 : 1);

export const throws: Tab<Throws, Solved> = {
  title: _("Two throws"),
  headline: [_("Throw twice."), _("Adding throws is a convolution.")],
  examples: [
    {
      id: "ball",
      title: _("A ball"),
      note: _("Throw a ball, then again from where it lands: it ends at a + b."),
      doc: { first: [0.1, 0.2, 0.3, 0.4], second: [0.4, 0.3, 0.2, 0.1] },
      cell: [0, 0, 2],
    },
    {
      id: "dice",
      title: _("Two dice"),
      note: _("Seven is the likeliest total, because six pairs make it."),
      doc: { first: DIE, second: DIE },
      cell: [0, 0, 5],
    },
  ],
  check: (doc) => checkFields({ fromZero: false, ...(doc as Throws) }),
  canHide: true,
  solve,
  settings: (doc, { controls }) => [
    KEYS.map((key, i) =>
      controls.stepper(
        [_("Longest a"), _("Longest b")][i],
        {
          get: () => shortestOf(doc) + doc[key].length - 1,
          set: (n) => ({ [key]: resized(doc[key], [n + 1 - shortestOf(doc)]) }),
        },
        DISTANCES,
      ),
    ),
    controls.toggle(_("Start at distance 0"), "fromZero"),
  ],
  scene,
  foot(doc) {
    const caution = _(
      "The chances of a throw should add up to 1, with none below 0. These do not, but the arithmetic is the same.",
    );
    const flip = _(
      "As a grows, b shrinks: the second list is read backwards. That is the flip in mathematics’ convolution.",
    );
    return [KEYS.every((key) => isDistribution(doc[key])) ? null : note(caution), note(flip)];
  },
  receive: (transfer, context) => editorOf(context, "first").receive(transfer),
};

const isDistribution = (chances: number[]) =>
  Math.min(...chances) >= 0 && Math.abs(sum(chances) - 1) < 1e-9;

const requestOf = ({ first, second }: Throws) => ({
  input: first,
  kernel: second,
  flip: true,
  padding: "full",
});

function solve(doc: Throws) {
  const { first, second } = doc;
  const totals: number[] = slide(requestOf(doc)).output;
  // A column against a row leaves every product in a cell of its own.
  const crossed = { ...requestOf(doc), input: first.map((chance) => [chance]), kernel: [second] };
  return {
    totals,
    pairs: slide(crossed).output,
    planes: [[1, totals.length]],
    explain: ([, , at]: Cell, context: Context) => explain(doc, at, context),
    code: () =>
      inBoth((library) => [
        array(library, "first", first),
        array(library, "second", second),
        "",
        `# The chances of the totals, from ${2 * shortestOf(doc)} up.`,
        library === "numpy"
          ? "print(np.convolve(first, second))"
          : "print(F.conv1d(first[None], second.flip(0)[None, None], padding=len(second) - 1)[0])",
      ]),
  };
}

function explain(doc: Throws, at: number, context: Context): Explanation {
  const { inputs, weight, products, value, reads } = workingOf(requestOf(doc), [at]);
  const start = shortestOf(doc);
  const total = at + 2 * start;
  const taps = reads[0].indices[2];
  const used = upTo(taps.length).filter((i) => taps[i] >= 0 && taps[i] < doc.first.length);
  const pairs = used.map((i) => [taps[i], at - taps[i]]);
  const answer = answerIn(context, term);
  const lines = used.map(
    (i, n): Line => [
      `${pairs[n][0] + start} + ${pairs[n][1] + start} = ${total}`,
      `${term(inputs[0][0][i])} × ${term(weight[0][0][i])} = ${answer(products[0][0][i])}`,
    ],
  );
  return {
    title: _("Ending at c = %(total)s", { total }),
    value,
    content: [
      paragraph(_("For each pair a + b = c, the chance of a times the chance of b:")),
      ledger([...lines, [_("Their sum"), answer(value)]]),
      noteIfRounded([inputs, weight, products, value]),
    ],
    marks: {
      first: boxesAt(...pairs.map(([a]) => [0, a])),
      second: boxesAt(...pairs.map(([, b]) => [0, b])),
      pairs: boxesAt(...pairs),
    },
  };
}

/**
 * Heads each cell of a row with its distance, and a bar for its chance.
 * @param first the first distance
 * @param peak the chance of a whole bar
 */
function charted(chances: number[], first: number, peak: number) {
  const fill = (_row: number, column: number) => {
    const height = Math.max(0, chances[column] / peak) || 0;
    return html`<i ${styles({ scale: `1 ${height}` })}></i>${first + column}`;
  };
  return { className: "charted", border: { before: [1, 0], after: [0, 0], kind: "heading", fill } };
}

function scene(doc: Throws, context: Context, solved?: Solved) {
  const { isHidden } = context;
  const start = shortestOf(doc);
  const room = 2 * DISTANCES.most;
  const peak = Math.max(...doc.first, ...doc.second);
  const lists = KEYS.map((key, i) =>
    editorOf(context, key).grid({ title: NAMES[i], ...charted(doc[key], start, peak) }),
  );
  const totals = solved?.totals ?? [];
  const total = resultGrid(context, 0, solved && [totals], {
    title: _("Where it ends, c = a + b"),
    room,
    ...charted(isHidden ? [] : totals, 2 * start, Math.max(...totals)),
  });
  const fill = (row: number, column: number) =>
    row >= 0 ? `a=${row + start}` : column >= 0 ? `b=${column + start}` : "";
  const pairs = gridOf(solved?.pairs, {
    title: _("Each pair’s chance"),
    isHidden,
    room,
    border: { before: [1, 1], after: [0, 0], kind: "heading", fill },
    marks: () => context.marksOf("pairs"),
    on: pointing(context, ([a, b]) => [0, 0, a + b]),
  });
  const given = equation(lists.map(({ view }) => view));
  const lanes = html`<div class="lanes">${given}${total.view}</div>`;
  return [
    fitted("equation throws", [lanes, pairs.view], [...lists, pairs]),
    checker(context, [total]),
  ];
}
