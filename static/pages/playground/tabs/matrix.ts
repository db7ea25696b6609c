/** A small convolution as the dense layer that it is: mostly zeros, and a few weights repeated. */

import { sizeOf } from "../../../common/arrays.ts";
import { make } from "../../../common/dom.ts";
import { marked } from "../../../common/numbers.ts";
import type { Paint } from "../../../common/palette.ts";
import { _ } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
import { resized, shapeOf, valuesOf } from "../../../engine/playground/nested.ts";
import {
  checking,
  RANGES,
  requireDrawable,
  tensor,
  within,
} from "../../../engine/playground/rules.ts";
import { slide, workingOf } from "../../../engine/playground/solve.ts";
import { pairOf } from "../../../engine/playground/window.ts";
import { array, inBoth } from "../code/python.ts";
import { convolution as convolutionCode } from "../code/sliding.ts";
import { counting } from "../examples/convolution.ts";
import { Editor } from "../parts/editor.ts";
import { Grid } from "../parts/grid.ts";
import { signed, sizeGrids } from "../parts/layout.ts";
import { listenForPointing, Results } from "../parts/results.ts";
import { wires } from "../parts/wires.ts";
import { ledger, placeName, weightedSum } from "../parts/working.ts";
import type { Context, Size, Solution, Tab } from "../types.ts";

export type Doc = { input: number[][]; kernel: number[][]; stride: Size; padding: Size };

const MOST_VALUES = 64;
const SIDE = { least: 1, most: 32, pairs: true };
const PADDING = { least: 0, most: 3, pairs: true };
const ROOM = 20;
/** Paul Tol's light scheme, which stays distinct to colour-blind eyes. */
const COLOURS = [
  "#77aadd",
  "#ee8866",
  "#eedd88",
  "#ffaabb",
  "#99ddff",
  "#44bb99",
  "#bbcc33",
  "#aaaa00",
];
const LINE = { input: [counting(3, 0).flat()], kernel: [[2, 3]], stride: 1, padding: 0 };

export const matrix: Tab<Doc> = {
  title: _("As a matrix"),
  about: _("A convolution is a dense layer whose weights are mostly zero, and otherwise shared."),
  examples: [
    {
      id: "line",
      title: _("Nine inputs"),
      note: _(
        "Each output is connected to two neighbours alone, and every output uses the same two weights.",
      ),
      doc: LINE,
    },
    {
      id: "square",
      title: _("A 3×3 picture"),
      note: _("Laid out row by row, a picture is a list, and each window is two short runs of it."),
      doc: { ...LINE, input: counting(3, 1), kernel: counting(2, 1) },
    },
    {
      id: "stride",
      title: _("Stride and padding"),
      note: _(
        "A stride leaves out rows of the matrix. A weight that lies on the padding has no column.",
      ),
      doc: { ...LINE, kernel: [[1, 2, -1]], stride: 2, padding: 1 },
    },
  ],
  check: checking({
    input: tensor(2, MOST_VALUES),
    kernel: tensor(2, MOST_VALUES),
    stride: within(RANGES.stride),
    padding: within(PADDING),
  }),
  open: (context) => new MatrixView(context),
};

/** Equal weights get equal colours, and zeros none. */
function painter(kernel: number[][]): (weight: number) => Paint {
  const weights = [...new Set(valuesOf(kernel).filter(Boolean))];
  return (weight) => {
    const i = weights.indexOf(weight);
    if (i < 0) return { background: "", color: weight ? "" : "var(--muted)" };
    return { background: COLOURS[i] ?? `hsl(${i * 137.5} 55% 78%)`, color: "#000" };
  };
}

class MatrixView {
  scene;
  settings;
  #matrix = new Grid();
  #vectors = [new Grid(), new Grid()];
  #diagram = make("figure", "diagram");
  #lines;
  #controls;
  #input;
  #kernel;
  #results;
  #width = 1;

  constructor(context: Context<Doc>) {
    this.#input = new Editor(context, "input");
    this.#kernel = new Editor(context, "kernel");
    this.#results = new Results(context);
    for (const grid of [this.#matrix, this.#vectors[1]]) {
      listenForPointing(grid.element, context, ({ target }) => {
        const place = grid.placeOf(target);
        return place && [0, Math.floor(place[0] / this.#width), place[0] % this.#width];
      });
    }
    const [inputs, outputs] = this.#vectors.map(({ element }) => element);
    this.#lines = [
      make(
        "div",
        "equation",
        this.#input.at().element,
        signed("∗", this.#kernel.at().element),
        signed("=", this.#results.at(0).element),
      ),
      make(
        "div",
        "equation dense",
        make("div", "product", this.#matrix.element, signed("×", inputs), signed("=", outputs)),
        this.#diagram,
      ),
    ];
    const product = { tabIndex: 0, role: "group", ariaLabel: _("The same, as dense weights") };
    Object.assign(this.#lines[1].children[0], product); // So that the keyboard can scroll it.
    this.scene = this.#lines;
    const controls = new Controls(context);
    this.#controls = controls;
    const sizer = (key: "input" | "kernel", label: string): HTMLElement =>
      controls.stepper(
        label,
        {
          // One number is a row's length, as long as the input is one row.
          get: (doc) =>
            doc.input.length + doc[key].length > 2 ? shapeOf(doc[key]) : doc[key][0].length,
          set: (size, doc) => {
            const isLine = doc.input.length === 1 && typeof size === "number";
            return { [key]: resized(doc[key], isLine ? [1, size] : pairOf(size)) };
          },
        },
        SIDE,
      );
    this.settings = [
      sizer("input", _("Input")),
      sizer("kernel", _("Kernel size")),
      controls.stepper(_("Stride"), "stride", RANGES.stride),
      controls.stepper(_("Padding"), "padding", PADDING),
    ];
  }

  receive(transfer: DataTransfer) {
    this.#input.receive(transfer);
  }

  show(doc: Doc) {
    this.#controls.show(doc);
    this.#input.show({ title: _("Input"), room: ROOM, paint: painter([]) });
    this.#kernel.show({ title: _("Kernel"), room: ROOM, paint: painter(doc.kernel) });
  }

  async solve(doc: Doc): Promise<Solution> {
    const isLine = doc.input.length === 1 && typeof doc.padding === "number";
    const request = { ...doc, padding: isLine ? [0, Number(doc.padding)] : doc.padding };
    const { output, matrix: weights, geometry } = slide({ ...request, as_matrix: true });
    const [paint, plain] = [painter(doc.kernel), painter([])];
    const all = valuesOf(weights);
    requireDrawable(all.length, MOST_VALUES ** 2);
    const [input, result] = [this.#input.at(), this.#results.at(0)];
    return {
      planes: [geometry.outputs],
      show: () => {
        this.#width = geometry.outputs[1];
        input.surround(geometry);
        this.#results.show(result, output, { title: _("Output"), room: ROOM, paint: plain });
        const room = Number.POSITIVE_INFINITY;
        this.#matrix.show(weights, { title: _("The same, as dense weights"), room, paint });
        for (const [i, values] of [doc.input, output].entries())
          this.#vectors[i].show(
            valuesOf(values).map((value) => [value]),
            { title: [_("In"), _("Out")][i], room, paint: plain },
          );
        const label = _("Inputs above, outputs below");
        this.#diagram.replaceChildren(
          make("figcaption", "", label),
          wires(weights, (weight) => paint(weight).background, label),
          ledger(
            [_("Weights in a dense layer"), `${all.length}`],
            [_("Not zero, since connections are local"), `${all.filter(Boolean).length}`],
            [_("To be learned, since weights are shared"), `${sizeOf(geometry.size)}`],
          ),
        );
        sizeGrids(this.#lines[0], [input, this.#kernel.at(), result]);
        sizeGrids(this.#lines[1], [this.#matrix, ...this.#vectors]);
      },
      explain: async ([, y, x]) => {
        const working = workingOf(request, [y, x]);
        const [, rows, columns] = working.reads[0].indices;
        const row = y * geometry.outputs[1] + x;
        const [height, width] = geometry.extent;
        const read = rows.flatMap((r) =>
          columns.flatMap((c) =>
            r >= 0 && r < height && c >= 0 && c < width ? r * width + c : [],
          ),
        );
        return {
          title: placeName(y, x),
          value: marked(working.value),
          content: [
            ...weightedSum(working, { paint }),
            make(
              "p",
              "note",
              _(
                "Row %(row)s of the matrix holds the same weights, with a zero for every input outside the window.",
                { row },
              ),
            ),
          ],
          mark: () => {
            input.mark(rows, columns);
            result.mark([y], [x]);
            result.favour(y, x);
            this.#matrix.mark(
              [row],
              weights[0].map((_weight, column) => column),
            );
            this.#vectors[0].markEach(read.map((index) => [index, 0]));
            this.#vectors[1].mark([row], [0]);
            for (const [i, group] of this.#diagram.querySelectorAll("g").entries())
              group.classList.toggle("chosen", i === row);
          },
        };
      },
      code: async () =>
        inBoth((library) => {
          const [numbers, eye] =
            library === "numpy" ? ["np", "x.size"] : ["torch", "x.numel(), dtype=x.dtype"];
          return [
            array(library, "x", doc.input),
            ...convolutionCode(library, doc, geometry, 2),
            "# Each column is what the layer makes of an input that is 1 in one place and 0 elsewhere.",
            `ones = ${numbers}.eye(${eye}).reshape(-1, *x.shape)`,
            `matrix = ${numbers}.stack([convolve(one).ravel() for one in ones]).T`,
            "print(matrix)",
            "print(matrix @ x.ravel())",
          ];
        }),
    };
  }
}
