/** Convolution by hand: channels in, filters across them, a map out for each filter. */

import { html } from "lit";
import { sizeOf, upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { _ } from "../../../common/text.ts";
import { boxesOf } from "../../../components/marks.ts";
import { note } from "../../../components/notice.ts";
import { placeName } from "../../../components/number-grid.ts";
import { type Content, styles } from "../../../components/view.ts";
import { equation, signed } from "../../../components/working.ts";
import { shapeOf, valuesOf } from "../../../engine/playground/nested.ts";
import {
  checking,
  flag,
  RANGES,
  requireDrawable,
  tensor,
  within,
} from "../../../engine/playground/rules.ts";
import { slide, workingOf } from "../../../engine/playground/solve.ts";
import type { Cell } from "../../../state/playground-link.ts";
import { array, inBoth } from "../code/python.ts";
import { convolution as convolutionCode } from "../code/sliding.ts";
import type { Convolution } from "../documents.ts";
import { EXAMPLES } from "../examples/convolution.ts";
import { boxesAt, fitted, gridOf } from "../parts/grid.ts";
import { checker, resultGrid } from "../parts/results.ts";
import { slidingSettings } from "../parts/settings.ts";
import { channelName, FLIPPED, isSmall, sizeFormula, weightedSum } from "../parts/working.ts";
import {
  arrayGrids,
  divisible,
  inputEditor,
  outputName,
  requireInStep,
  reshaped,
  sizeSteppers,
} from "../reshaping.ts";
import type { Context, Explanation, Tab } from "../types.ts";

type Solved = ReturnType<typeof solve>;

const SLIDING = slidingSettings(RANGES.padding);
const checkFields = checking({
  input: tensor(3),
  kernel: tensor(4),
  bias: tensor(1),
  ...SLIDING.rules,
  flip: flag,
  relu: flag,
  groups: within(RANGES.count),
});

export const convolution: Tab<Convolution, Solved> = {
  title: _("Convolution"),
  headline: [_("Slide a kernel."), _("Change any number.")],
  examples: EXAMPLES,
  check(doc) {
    checkFields({ groups: 1, ...(doc as object) });
    requireInStep(doc as Convolution);
  },
  canHide: true,
  solve,
  settings,
  scene,
  isLow: ({ input, kernel }) => input.length * kernel.length === 1 && isSmall(kernel[0][0]),
  given: (doc) => doc,
  receive: (transfer, context) => inputEditor(context, 0).receive(transfer),
};

function solve(doc: Convolution) {
  const [filters, depth] = shapeOf(doc.kernel);
  const channels = doc.input.length;
  const { output, partials, geometry } = slide({ ...doc, with_partials: channels > 1 });
  const { before, after, extent, outputs } = geometry;
  const padded = sizeOf(extent.map((n, i) => before[i] + n + after[i]));
  requireDrawable(channels * padded + filters * (partials ? depth + 1 : 1) * sizeOf(outputs));
  return {
    output,
    partials,
    geometry,
    planes: output.map(() => outputs),
    explain: (cell: Cell, context: Context) => explain(doc, cell, context),
    code() {
      const isSimple = filters * channels === 1;
      const kernel = isSimple ? doc.kernel[0][0] : doc.kernel;
      return inBoth((library) => [
        array(library, "x", isSimple ? doc.input[0] : doc.input),
        ...convolutionCode(library, { ...doc, kernel }, geometry, isSimple ? 2 : 3),
        "print(convolve(x))",
      ]);
    },
  };
}

function explain(doc: Convolution, cell: Cell, context: Context): Explanation {
  const [filter, ...place] = cell;
  const filters = doc.kernel.length;
  const working = workingOf(doc, cell);
  const [read, rows, columns] = working.reads[0].indices;
  return {
    title: (filters > 1 ? `${outputName(filter, filters)} · ` : "") + placeName(place),
    value: working.value,
    content: weightedSum(working, context, {
      looks: doc.flip ? FLIPPED : [],
      nameOf: (i) => channelName(read[i]),
    }),
    marks: {
      ...Object.fromEntries(read.map((channel) => [`input ${channel}`, boxesOf(rows, columns)])),
      [`partials ${filter}`]: boxesAt(place),
    },
  };
}

function settings(doc: Convolution, { controls }: Context<Convolution>, solved?: Solved) {
  const sizes = sizeSteppers(controls, doc);
  const groups = { get: () => doc.groups ?? 1, set: regrouped };
  return [
    sizes.extent,
    sizes.size,
    SLIDING.steppers(controls),
    sizes.channels,
    sizes.filters,
    doc.input.length > 1 ? controls.stepper(_("Groups"), groups, RANGES.count) : null,
    controls.toggle(_("ReLU"), "relu"),
    controls.toggle(_("Flip the kernel"), "flip"),
    solved && sizeFormula(solved.geometry),
    note(
      _(
        "Mathematics turns the kernel by half a turn before it slides. Networks do not: their kernels are learned, so training would just learn the turned one.",
      ),
    ),
  ];
}

function scene(doc: Convolution, context: Context, solved?: Solved) {
  const [filters, depth] = shapeOf(doc.kernel);
  const channels = doc.input.length;
  const isDeep = channels > 1;
  const room = Math.min(12, Math.max(5, Math.floor(24 / channels)));
  const limit = limitOf([...valuesOf(solved?.output ?? []), ...valuesOf(solved?.partials ?? [])]);
  const look = { room, border: solved?.geometry };
  const { inputs, kernels, biases } = arrayGrids(context, look, Math.max(room, 7));
  const results = upTo(filters).map((filter) =>
    resultGrid(context, filter, solved?.output[filter], {
      title: outputName(filter, filters),
      limit,
    }),
  );
  const partials = upTo(filters).map((filter) =>
    upTo(depth).map((channel) =>
      gridOf(solved?.partials?.[filter]?.[channel], {
        title: _("Partial sum %(channel)s", { channel }),
        limit,
        room,
        isHidden: context.isHidden,
        marks: () => context.marksOf(`partials ${filter}`),
      }),
    ),
  );
  const [widest] = [inputs[0], kernels[0][0], partials[0][0]].sort((a, b) => b.width - a.width);
  const column = (content: Content) =>
    html`<div class="channel" ${styles({ "--widest": widest.width })}>${content}</div>`;
  const lines = results.map((result, filter) => {
    // Each kernel lies below its own channel, so a filter leaves the other groups' columns empty.
    const terms = upTo(channels).map((channel) => {
      const own = channel - Math.floor((filter * (doc.groups ?? 1)) / filters) * depth;
      if (!kernels[filter][own]) return column(null);
      const weights = signed("∗", kernels[filter][own].view);
      return isDeep
        ? column([weights, signed(own ? "+" : "", partials[filter][own].view)])
        : weights;
    });
    return equation([terms, signed("+", biases[filter].view), signed("=", result.view)]);
  });
  const content = [
    equation(inputs.map(({ view }) => (isDeep ? column(signed("", view)) : view))),
    html`<div class="filters">${lines}</div>`,
  ];
  const [input, kernel, bias, result] = [inputs, kernels[0], biases, results].map(
    ([first]) => first,
  );
  const layout = isDeep
    ? fitted(
        `convolution deep ${channels > 4 ? "crowded" : ""}`,
        content,
        [...inputs.map(() => widest), bias, bias, result],
        input.height + filters * (kernel.height + result.height),
      )
    : fitted(
        "convolution",
        content,
        [input, kernel, bias, result],
        Math.max(input.height, filters * (Math.max(kernel.height, result.height) + 0.5)),
      );
  return [layout, checker(context, results)];
}

/** The channels and the filters grow until the groups divide them. */
function regrouped(groups: number, doc: Convolution): Partial<Convolution> {
  const [channels, filters] = [doc.input, doc.kernel].map(({ length }) =>
    divisible(length, 0, groups),
  );
  return { ...reshaped({ ...doc, groups }, { channels, filters }), groups };
}
