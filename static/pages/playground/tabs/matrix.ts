/** A small convolution as the dense layer that it is: mostly zeros, and a few weights repeated. */

import { html } from "lit";
import { sizeOf, upTo } from "../../../common/arrays.ts";
import type { Paint } from "../../../common/palette.ts";
import { _ } from "../../../common/text.ts";
import { boxesOf } from "../../../components/marks.ts";
import { note } from "../../../components/notice.ts";
import { placeName } from "../../../components/number-grid.ts";
import { ledger, signed } from "../../../components/working.ts";
import type { Geometry } from "../../../engine/api.d.ts";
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
import type { Cell } from "../../../state/playground-link.ts";
import { array, inBoth } from "../code/python.ts";
import { convolution as convolutionCode } from "../code/sliding.ts";
import type { Matrix } from "../documents.ts";
import { counting } from "../examples/convolution.ts";
import { editorOf } from "../parts/editor.ts";
import { boxesAt, fitted, gridOf } from "../parts/grid.ts";
import { pointing, resultGrid } from "../parts/results.ts";
import { wires } from "../parts/wires.ts";
import { weightedSum } from "../parts/working.ts";
import type { Context, Explanation, Tab } from "../types.ts";

type Solved = ReturnType<typeof solve>;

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

export const matrix: Tab<Matrix, Solved> = {
  title: _("As a matrix"),
  headline: [_("Unroll a convolution."), _("It is one matrix.")],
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
  solve,
  settings,
  scene,
  given: (doc) => doc,
  receive: (transfer, context) => editorOf(context, "input").receive(transfer),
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

function solve(doc: Matrix) {
  const isLine = doc.input.length === 1 && typeof doc.padding === "number";
  const request = { ...doc, padding: isLine ? [0, Number(doc.padding)] : doc.padding };
  const { output, matrix: weights, geometry } = slide({ ...request, as_matrix: true });
  requireDrawable(valuesOf(weights).length, MOST_VALUES ** 2);
  return {
    doc,
    output,
    weights,
    geometry,
    planes: [geometry.outputs],
    explain: (cell: Cell, context: Context) => explain(request, geometry, cell, context),
    code: () =>
      inBoth((library) => {
        const numbers = library === "numpy" ? "np" : "torch";
        const size = library === "numpy" ? "x.size" : "x.numel(), dtype=x.dtype";
        return [
          array(library, "x", doc.input),
          ...convolutionCode(library, doc, geometry, 2),
          "# Each column is what the layer makes of an input that is 1 in one place and 0 elsewhere.",
          `ones = ${numbers}.eye(${size}).reshape(-1, *x.shape)`,
          `matrix = ${numbers}.stack([convolve(one).ravel() for one in ones]).T`,
          "print(matrix)",
          "print(matrix @ x.ravel())",
        ];
      }),
  };
}

function explain(
  request: Matrix,
  geometry: Geometry,
  [, y, x]: Cell,
  context: Context,
): Explanation {
  const working = workingOf(request, [y, x]);
  const [, rows, columns] = working.reads[0].indices;
  const row = y * geometry.outputs[1] + x;
  const [height, width] = geometry.extent;
  const read = rows.flatMap((r) =>
    columns.flatMap((c) => (r >= 0 && r < height && c >= 0 && c < width ? r * width + c : [])),
  );
  const words = _(
    "Row %(row)s of the matrix holds the same weights, with a zero for every input outside the window.",
    { row },
  );
  return {
    title: placeName([y, x]),
    value: working.value,
    content: [
      weightedSum(working, context, { looks: [{}, { paint: painter(request.kernel) }] }),
      note(words),
    ],
    marks: {
      input: boxesOf(rows, columns),
      weights: boxesOf([row], upTo(height * width)),
      in: boxesAt(...read.map((index) => [index, 0])),
      out: boxesAt([row, 0]),
    },
  };
}

function settings(doc: Matrix, { controls }: Context<Matrix>) {
  const isLine = doc.input.length === 1;
  const sizer = (key: "input" | "kernel", label: string) =>
    controls.stepper(
      label,
      {
        // One number is a row's length, as long as the input is one row.
        get: () => (isLine && doc[key].length === 1 ? doc[key][0].length : shapeOf(doc[key])),
        set: (size) => ({
          [key]: resized(doc[key], isLine && typeof size === "number" ? [1, size] : pairOf(size)),
        }),
      },
      SIDE,
    );
  return [
    sizer("input", _("Input")),
    sizer("kernel", _("Kernel size")),
    controls.stepper(_("Stride"), "stride", RANGES.stride),
    controls.stepper(_("Padding"), "padding", PADDING),
  ];
}

function scene(doc: Matrix, context: Context, solved?: Solved) {
  const look = { room: ROOM, paint: painter([]) };
  const border = solved?.geometry;
  const paint = painter(doc.kernel);
  const input = editorOf(context, "input").grid({ ...look, title: _("Input"), border });
  const kernel = editorOf(context, "kernel").grid({ ...look, title: _("Kernel"), paint });
  const result = resultGrid(context, 0, solved?.output, { ...look, title: _("Output") });
  const line = [input.view, signed("∗", kernel.view), signed("=", result.view)];
  return [fitted("equation", line, [input, kernel, result]), solved && dense(solved, context)];
}

function dense({ doc, output, weights, geometry }: Solved, context: Context) {
  const width = geometry.outputs[1];
  const paint = painter(doc.kernel);
  const title = _("The same, as dense weights");
  const on = pointing(context, ([row]) => [0, Math.floor(row / width), row % width]);
  const lookOf = (name: string) => ({
    room: Infinity,
    paint: painter([]),
    marks: () => context.marksOf(name),
  });
  const column = (values: number[][]) => valuesOf(values).map((value) => [value]);
  const grids = [
    gridOf(weights, { ...lookOf("weights"), title, paint, on }),
    gridOf(column(doc.input), { ...lookOf("in"), title: _("In") }),
    gridOf(column(output), { ...lookOf("out"), title: _("Out"), on }),
  ];
  const all = valuesOf(weights);
  const label = _("Inputs above, outputs below");
  const chosen = () => context.marksOf("out")[0]?.top;
  // The product is a tab stop so that the keyboard can scroll it.
  const content = html`
    <div class="product" tabindex="0" role="group" aria-label=${title}>
      ${grids[0].view}${signed("×", grids[1].view)}${signed("=", grids[2].view)}
    </div>
    <figure class="diagram">
      <figcaption>${label}</figcaption>
      ${wires(weights, (weight) => paint(weight).background, label, chosen)}
      ${ledger([
        [_("Weights in a dense layer"), `${all.length}`],
        [_("Not zero, since connections are local"), `${all.filter(Boolean).length}`],
        [_("To be learned, since weights are shared"), `${sizeOf(geometry.size)}`],
      ])}
    </figure>`;
  return fitted("equation dense", content, grids);
}
