/** The backward pass by hand: the gradients of the input, kernel and bias, from the output's. */

import { html } from "lit";
import { sizeOf, sum } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { Refusal } from "../../../common/errors.ts";
import { _, dimensions } from "../../../common/text.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
import { boxesOf } from "../../../components/marks.ts";
import { note } from "../../../components/notice.ts";
import { placeName } from "../../../components/number-grid.ts";
import { equation, signed } from "../../../components/working.ts";
import { partAt, resized, shapeOf, valuesOf } from "../../../engine/playground/nested.ts";
import {
  among,
  checking,
  flag,
  RANGES,
  requireDrawable,
  requireRoom,
  tensor,
  within,
} from "../../../engine/playground/rules.ts";
import { planOf } from "../../../engine/playground/sliding.ts";
import { backwards, problemOf, slide } from "../../../engine/playground/solve.ts";
import type { Cell } from "../../../state/playground-link.ts";
import { backwardsCode } from "../code/backward.ts";
import type { Backwards } from "../documents.ts";
import { BACKWARDS } from "../examples/backwards.ts";
import { GRADIENT_WORKINGS } from "../parts/back-working.ts";
import { editorOf, nameOf } from "../parts/editor.ts";
import { boxesAt, fitted, type Grid, gridOf } from "../parts/grid.ts";
import { checker, resultGrid } from "../parts/results.ts";
import { slidingSettings } from "../parts/settings.ts";
import { paragraph } from "../parts/working.ts";
import {
  arrayGrids,
  inputName,
  kernelName,
  outputName,
  requireInStep,
  sizeSteppers,
} from "../reshaping.ts";
import type { Context, Explanation, Tab } from "../types.ts";

/** One grid of gradients. */
type Plane = { part: "input" | "kernel" | "bias"; place: number[]; title: string };
type Solved = ReturnType<typeof solve>;

const MODES = { conv: _("Convolution"), max: _("Max"), average: _("Average") };
const SLIDING = slidingSettings(RANGES.border);
const checkFields = checking({
  mode: among("conv", "max", "average"),
  input: tensor(3),
  kernel: tensor(4),
  bias: tensor(1),
  upstream: tensor(3),
  window: within(RANGES.side),
  ...SLIDING.rules,
  relu: flag,
});

export const backwardsTab: Tab<Backwards, Solved> = {
  title: _("Gradients"),
  headline: [_("Send a gradient back."), _("See where it goes.")],
  examples: BACKWARDS,
  check(doc) {
    checkFields(doc);
    requireInStep(doc as Backwards);
  },
  canHide: true,
  complete: withUpstream,
  solve,
  settings,
  scene,
  given: ({ mode, window, stride, padding, dilation, relu }) =>
    mode === "conv" ? { stride, padding, dilation, relu } : { window, stride, padding },
  foot: () => note(_("∇ marks a gradient: how fast the loss rises with each of those numbers.")),
  receive: (transfer, context) => editorOf(context, "upstream", [0]).receive(transfer),
};

function requestOf(doc: Backwards) {
  const { mode, input, kernel, bias, window, stride, padding, dilation, relu } = doc;
  return mode === "conv"
    ? { input, kernel, bias, stride, padding, dilation, relu }
    : { input, mode, size: window, stride, padding };
}

/** The gradient from above follows the output's shape. One given in another shape is refused. */
function withUpstream(change: Partial<Backwards>, doc: Backwards): Partial<Backwards> {
  let shape: number[];
  try {
    ({ shape } = planOf(problemOf(requestOf({ ...doc, ...change }))));
  } catch (error) {
    if (error instanceof Refusal) return change; // Solving it gives the reason.
    throw error;
  }
  const given = shapeOf(change.upstream ?? doc.upstream);
  if (String(given) === String(shape)) return change;
  if (change.upstream) {
    const sizes = { given: dimensions(given), wanted: dimensions(shape) };
    throw new Refusal(_("That is %(given)s numbers; this grid takes %(wanted)s.", sizes));
  }
  requireRoom(shape);
  return { ...change, upstream: resized(doc.upstream, shape) };
}

function planesOf(doc: Backwards): Plane[] {
  const plane = (part: Plane["part"], place: number[], name: string) => ({
    part,
    place,
    title: _("∇ %(name)s", { name }),
  });
  const inputs = doc.input.map((_map, i) => plane("input", [i], inputName(i, doc)));
  if (doc.mode !== "conv") return inputs;
  const kernels = doc.kernel.flatMap((own, filter) =>
    own.map((_kernel, i) => plane("kernel", [filter, i], kernelName(filter, i, doc))),
  );
  return [...inputs, ...kernels, plane("bias", [], _("Bias"))];
}

function solve(doc: Backwards) {
  const request = requestOf(doc);
  const { output, geometry } = slide(request);
  const padded = sizeOf(geometry.extent.map((n, i) => geometry.before[i] + n + geometry.after[i]));
  requireDrawable(
    2 * sum([doc.input.length * padded, valuesOf(doc.kernel).length, valuesOf(output).length]),
  );
  const pass = backwards(request, doc.upstream);
  const planes = planesOf(doc);
  const gradients: number[][][] = planes.map(({ part, place }) =>
    part === "bias" ? [pass.gradients.bias] : partAt(pass.gradients[part], place),
  );
  return {
    output,
    geometry,
    gradients,
    planes: gradients.map(shapeOf),
    explain: ([plane, y, x]: Cell, context: Context) => ({
      ...explain(doc, pass, planes[plane], [y, x], context),
      value: gradients[plane][y][x],
    }),
    code: () => backwardsCode(doc),
  };
}

function explain(
  { mode, relu }: Backwards,
  pass: ReturnType<typeof backwards>,
  { part, place, title }: Plane,
  cell: number[],
  context: Context,
): Explanation {
  const { words, content, above, read } = GRADIENT_WORKINGS[part](
    pass,
    [...place, ...cell],
    context,
    mode,
  );
  const marks = part === "bias" ? {} : { [nameOf(part, place)]: boxesAt(cell) };
  if (read) marks[`input ${place[1]}`] = boxesOf(read[0], read[1]);
  const [maps, rows, columns] = above.map((along) => along.filter((i) => i >= 0));
  if (rows.length && columns.length)
    for (const map of maps) marks[`upstream ${map}`] = boxesOf(rows, columns);
  const gate = _("First, ReLU sets the gradient to 0 wherever its output was 0.");
  return {
    title: `${title} · ${placeName(cell)}`,
    content: [paragraph(words), mode === "conv" && relu ? note(gate) : null, content],
    marks,
  };
}

function settings(doc: Backwards, { controls }: Context<Backwards>) {
  const { extent, size, channels, filters } = sizeSteppers(controls, doc);
  const isConv = doc.mode === "conv";
  return [
    controls.choice(_("Layer"), "mode", MODES),
    extent,
    isConv ? size : controls.stepper(_("Window"), "window", RANGES.side),
    SLIDING.steppers(controls, isConv),
    channels,
    isConv ? [filters, controls.toggle(_("ReLU"), "relu")] : null,
  ];
}

function scene(doc: Backwards, context: Context, solved?: Solved) {
  const scale = gradientScale();
  const maps = doc.upstream.length;
  const [ofAbove, ofOutput, ofGradients] = [doc.upstream, solved?.output, solved?.gradients].map(
    (values) => limitOf(valuesOf(values ?? [])),
  );
  const border = solved && { ...solved.geometry, fill: () => (doc.mode === "max" ? null : "0") };
  const { inputs, kernels, biases } = arrayGrids(context, { border });
  const outputs = doc.upstream.map((_map, filter) =>
    gridOf(solved?.output[filter], { title: outputName(filter, maps), limit: ofOutput }),
  );
  const pool = doc.mode === "conv" ? "" : ` · ${MODES[doc.mode]}`;
  const above = doc.upstream.map((_map, index) => {
    const title = maps > 1 ? _("From above, %(index)s", { index }) : _("From above");
    return editorOf(context, "upstream", [index]).grid({ title, scale, limit: ofAbove });
  });
  const results = planesOf(doc).map(({ title }, i) =>
    resultGrid(context, i, solved?.gradients[i], { title, scale, limit: ofGradients }),
  );
  const run = (sign: string, grids: Grid[]) =>
    grids.map(({ view }, i) => (sign && !i ? signed(sign, view) : view));
  const made = run(biases.length ? "=" : "→", outputs);
  const content = html`
    <h2>${_("Forward pass")}${pool}</h2>
    ${equation([run("", inputs), run("∗", kernels.flat()), run("+", biases), made])}
    <h2>${_("Backward pass")}</h2>
    ${equation([run("", above), run("→", results)])}`;
  const forwards = [...inputs, ...kernels.flat(), ...biases, ...outputs];
  const back = [...above, ...results];
  const down = 2 * Math.max(...forwards.map(({ height }) => height));
  return [
    fitted("backwards", content, back.length > forwards.length ? back : forwards, down),
    checker(context, results),
  ];
}
