/** Convolution in one dimension, as the chance of each total of two throws. */

import { sum, upTo } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { marked, term } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
import { resized } from "../../../engine/playground/nested.ts";
import { checking, flag, tensor } from "../../../engine/playground/rules.ts";
import { slide, workingOf } from "../../../engine/playground/solve.ts";
import { array, inBoth } from "../code/python.ts";
import { Editor } from "../parts/editor.ts";
import { Grid } from "../parts/grid.ts";
import { sizeGrids } from "../parts/layout.ts";
import { listenForPointing, Results } from "../parts/results.ts";
import { ledger, roundingNote } from "../parts/working.ts";
import type { Context, Solution, Tab } from "../types.ts";

/** The chances of the distances 1, 2, 3 and so on; with `fromZero`, of 0, 1, 2 and so on. */
export type Doc = { first: number[]; second: number[]; fromZero?: boolean };

const DISTANCES = { least: 1, most: 12 };
const KEYS = ["first", "second"] as const;
const NAMES = [_("First throw, a"), _("Second throw, b")];
const DIE = Array(6).fill(1 / 6);
const CHANCES = tensor(1, DISTANCES.most);
const checkFields = checking({ first: CHANCES, second: CHANCES, fromZero: flag });

const shortestOf = ({ fromZero }: Doc) => (fromZero ? 0 : 1);

export const throws: Tab<Doc> = {
  title: _("Two throws"),
  about: _(
    "Throw a ball, then throw it again from where it lands. Edit the chance of each distance.",
  ),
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
  check: (doc) => checkFields({ fromZero: false, ...(doc as Doc) }),
  canHide: true,
  open: (context) => new ThrowsView(context),
};

/**
 * Heads each cell of a row with its distance, and a bar for its chance.
 * @param first the first distance
 * @param peak the chance of a whole bar
 */
function chart(grid: Grid, chances: number[], first: number, peak: number) {
  grid.element.classList.add("charted");
  grid.surround({
    before: [1, 0],
    after: [0, 0],
    kind: "heading",
    fill(_row, column) {
      const bar = make("i", "");
      bar.style.scale = `1 ${Math.max(0, chances[column] / peak) || 0}`;
      return [bar, `${first + column}`];
    },
  });
}

function isDistribution(chances: number[]) {
  return Math.min(...chances) >= 0 && Math.abs(sum(chances) - 1) < 1e-9;
}

class ThrowsView {
  scene;
  settings: HTMLElement[];
  #pairs = new Grid();
  #caution = make(
    "p",
    "note",
    _(
      "The chances of a throw should add up to 1, with none below 0. These do not, but the arithmetic is the same.",
    ),
  );
  foot = [
    this.#caution,
    make(
      "p",
      "note",
      _(
        "As a grows, b shrinks: the second list is read backwards. That is the flip in mathematics’ convolution.",
      ),
    ),
  ];
  #layout;
  #controls;
  #editors;
  #results;

  constructor(context: Context<Doc>) {
    this.#editors = KEYS.map((key) => new Editor(context, key));
    this.#results = new Results(context);
    listenForPointing(this.#pairs.element, context, ({ target }) => {
      const place = this.#pairs.placeOf(target);
      return place && [0, 0, place[0] + place[1]];
    });
    const lists = make("div", "equation", ...this.#editors.map((editor) => editor.at().element));
    const total = this.#results.at(0).element;
    this.#layout = make(
      "div",
      "equation throws",
      make("div", "lanes", lists, total),
      this.#pairs.element,
    );
    this.scene = [this.#layout, this.#results.checker];
    const controls = new Controls(context);
    this.#controls = controls;
    this.settings = KEYS.map((key, i) =>
      controls.stepper(
        [_("Longest a"), _("Longest b")][i],
        {
          get: (doc) => shortestOf(doc) + doc[key].length - 1,
          set: (n, doc) => ({ [key]: resized(doc[key], [n + 1 - shortestOf(doc)]) }),
        },
        DISTANCES,
      ),
    );
    this.settings.push(
      controls.toggle(_("Start at distance 0"), {
        get: (doc) => !!doc.fromZero,
        set: (fromZero) => ({ fromZero }),
      }),
    );
  }

  receive(transfer: DataTransfer) {
    this.#editors[0].receive(transfer);
  }

  show(doc: Doc) {
    this.#controls.show(doc);
    const peak = Math.max(...doc.first, ...doc.second);
    for (const [i, key] of KEYS.entries())
      chart(this.#editors[i].show({ title: NAMES[i] }), doc[key], shortestOf(doc), peak);
    this.#caution.hidden = KEYS.every((key) => isDistribution(doc[key]));
  }

  async solve(doc: Doc): Promise<Solution> {
    const [{ first, second }, start] = [doc, shortestOf(doc)];
    const request = { input: first, kernel: second, flip: true, padding: "full" };
    // A column against a row leaves every product in a cell of its own.
    const crossed = { ...request, input: first.map((chance) => [chance]), kernel: [second] };
    const [{ output }, pairs] = [slide(request), slide(crossed)];
    const total = this.#results.at(0);
    const lists = this.#editors.map((editor) => editor.at());
    return {
      planes: [[1, output.length]],
      show: (isHidden) => {
        const room = 2 * DISTANCES.most;
        this.#results.show(total, [output], {
          title: _("Where it ends, c = a + b"),
          isHidden,
          room,
        });
        chart(total, isHidden ? [] : output, 2 * start, Math.max(...output));
        this.#pairs.show(pairs.output, { title: _("Each pair’s chance"), isHidden, room });
        const fill = (row: number, column: number): string[] => [
          row >= 0 ? `a=${row + start}` : column >= 0 ? `b=${column + start}` : "",
        ];
        this.#pairs.surround({ before: [1, 1], after: [0, 0], kind: "heading", fill });
        sizeGrids(this.#layout, [...lists, this.#pairs]);
      },
      explain: async ([, , at], isHidden) => {
        const { inputs, weight, products, value, reads } = workingOf(request, [at]);
        const taps = reads[0].indices[2];
        const used = upTo(taps.length).filter((i) => taps[i] >= 0 && taps[i] < first.length);
        const places = used.map((i) => [taps[i], at - taps[i]]);
        const answer = (number: number) => (isHidden ? "?" : term(number));
        const lines: [string, string][] = used.map((i, n) => [
          `${places[n][0] + start} + ${places[n][1] + start} = ${at + 2 * start}`,
          `${term(inputs[0][0][i])} × ${term(weight[0][0][i])} = ${answer(products[0][0][i])}`,
        ]);
        return {
          title: _("Ending at c = %(total)s", { total: at + 2 * start }),
          value: isHidden ? "?" : marked(value),
          content: [
            make("p", "", _("For each pair a + b = c, the chance of a times the chance of b:")),
            ledger(...lines, [_("Their sum"), answer(value)]),
            ...roundingNote([inputs, weight, products, value].flat(3)),
          ],
          mark: () => {
            for (const [i, list] of lists.entries())
              list.markEach(places.map((place) => [0, place[i]]));
            this.#pairs.markEach(places);
            total.mark([0], [at]);
            total.favour(0, at);
          },
        };
      },
      code: async () =>
        inBoth((library) => [
          array(library, "first", first),
          array(library, "second", second),
          "",
          `# The chances of the totals, from ${2 * start} up.`,
          library === "numpy"
            ? "print(np.convolve(first, second))"
            : "print(F.conv1d(first[None], second.flip(0)[None, None], padding=len(second) - 1)[0])",
        ]),
    };
  }
}
