/** Transposed convolution, worked out as what it is: the backward pass of a convolution. */

import { html } from "lit";
import { _, dimensions } from "../../../common/text.ts";
import { boxesOf } from "../../../components/marks.ts";
import { note } from "../../../components/notice.ts";
import { placeName } from "../../../components/number-grid.ts";
import { signed } from "../../../components/working.ts";
import { undoneExtent } from "../../../engine/playground/backward.ts";
import { resized, shapeOf } from "../../../engine/playground/nested.ts";
import { checking, RANGES, requireRoom, tensor, within } from "../../../engine/playground/rules.ts";
import { asWorking, backwards } from "../../../engine/playground/solve.ts";
import { type Cell, fragmentOf } from "../../../state/playground-link.ts";
import { isPresenting } from "../../../state/switches.ts";
import { transposedCode } from "../code/backward.ts";
import type { Transposed } from "../documents.ts";
import { PLAIN, TRANSPOSED } from "../examples/backwards.ts";
import { editorOf } from "../parts/editor.ts";
import { fitted } from "../parts/grid.ts";
import { checker, resultGrid } from "../parts/results.ts";
import { shapeStepper, slidingSettings } from "../parts/settings.ts";
import { FLIPPED, paragraph, weightedSum } from "../parts/working.ts";
import type { Context, Explanation, Tab } from "../types.ts";

type Solved = Awaited<ReturnType<typeof solve>>;

const SLIDING = slidingSettings(RANGES.border);

export const transposed: Tab<Transposed, Solved> = {
  title: _("Transposed"),
  headline: [_("Grow a map."), _("Each input stamps the kernel.")],
  examples: TRANSPOSED,
  check: checking({
    input: tensor(2),
    kernel: tensor(2),
    ...SLIDING.rules,
    extra: within(RANGES.border),
  }),
  canHide: true,
  solve,
  settings: (_doc, { controls }, solved) => [
    shapeStepper(controls, _("Input"), "input"),
    shapeStepper(controls, _("Kernel size"), "kernel"),
    SLIDING.steppers(controls),
    controls.stepper(_("Output padding"), "extra", RANGES.border),
    solved &&
      note(
        _(
          "Output size: (input − 1) × stride − 2×padding + dilation × (kernel − 1) + 1 + output padding = %(large)s",
          solved.sizes,
        ),
      ),
  ],
  scene,
  foot: (_doc, context, solved) => solved && sameSum(solved, context),
  given: (doc) => doc,
  receive: (transfer, context) => editorOf(context, "input").receive(transfer),
};

async function solve(doc: Transposed) {
  const { input, kernel, stride, padding, dilation } = doc;
  const extent = undoneExtent(shapeOf(input), shapeOf(kernel), doc);
  requireRoom(extent);
  const plain = {
    input: resized([], [1, ...extent]),
    kernel: [[kernel]],
    stride,
    padding,
    dilation,
  };
  const pass = backwards(plain, [input]);
  const same = { tab: "backwards", doc: { ...PLAIN, ...plain, upstream: [input] } };
  const linkFor = (isHidden: boolean) =>
    fragmentOf({ ...same, cell: [0, 0, 0], isHidden, presenting: isPresenting() });
  return {
    output: pass.gradients.input[0],
    sizes: { large: dimensions(extent), small: dimensions(shapeOf(input)) },
    links: { shown: await linkFor(false), hidden: await linkFor(true) },
    planes: [extent],
    explain: (cell: Cell, context: Context) => explain(pass, cell, context),
    code: () => transposedCode(doc),
  };
}

function explain(pass: ReturnType<typeof backwards>, cell: Cell, context: Context): Explanation {
  const { indices, grads, slopes, products } = pass.inputWorking(cell);
  const shape = indices.map(({ length }) => length);
  const working = asWorking(shape, [grads, slopes, products]);
  const [, rows, columns] = indices.map((along) => along.filter((i) => i >= 0));
  const words = _(
    "These inputs lay a copy of the kernel over this cell, each with another weight on it. Where there is no such input, a 0 stands in.",
  );
  return {
    title: placeName(cell.slice(1)),
    value: working.value,
    content: [paragraph(words), weightedSum(working, context, { looks: FLIPPED })],
    marks: { input: rows.length && columns.length ? boxesOf(rows, columns) : [] },
  };
}

function scene(_doc: Transposed, context: Context, solved?: Solved) {
  const input = editorOf(context, "input").grid({ title: _("Input") });
  const kernel = editorOf(context, "kernel").grid({ title: _("Kernel") });
  const result = resultGrid(context, 0, solved?.output, { title: _("Output") });
  const line = [input.view, signed("∗ᵀ", kernel.view), signed("=", result.view)];
  return [fitted("equation", line, [input, kernel, result]), checker(context, [result])];
}

function sameSum({ sizes, links }: Solved, { isHidden }: Context) {
  const words = _(
    "A convolution with this kernel and these settings turns %(large)s into %(small)s. Hand it this input as the gradient from above, and the gradient of its own input is exactly this output.",
    sizes,
  );
  const link = isHidden ? links.hidden : links.shown;
  return html`<p class="note">${words}</p>
    <a class="button" href="#${link}">${_("See it as that backward pass")}</a>`;
}
