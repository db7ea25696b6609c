/** The backward pass by hand: from the gradient at the output, those of the input, kernel and bias. */

import { sizeOf, sum, upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { make } from "../../../common/dom.ts";
import { Refusal } from "../../../common/errors.ts";
import { marked } from "../../../common/numbers.ts";
import { _, dimensions } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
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
import { backwardsCode } from "../code/backward.ts";
import { BACKWARDS } from "../examples/backwards.ts";
import { biasWorking, inputWorking, weightWorking } from "../parts/back-working.ts";
import { Editor } from "../parts/editor.ts";
import { Grid } from "../parts/grid.ts";
import { signed, sizeGrids } from "../parts/layout.ts";
import { Results } from "../parts/results.ts";
import { placeName } from "../parts/working.ts";
import { type Arrays, editorsOf, kernelName, requireInStep, sizeSteppers } from "../reshaping.ts";
import type { Context, Size, Solution, Tab } from "../types.ts";

/** A pool has the `window`, and keeps the kernel and bias for when the mode is changed back. */
export type Doc = Arrays & {
  mode: "conv" | "max" | "average";
  upstream: number[][][];
  window: Size;
  stride: Size;
  padding: Size;
  dilation: Size;
  relu: boolean;
};
/** One grid of gradients. */
export type Plane = { part: "input" | "kernel" | "bias"; place: number[]; title: string };

const checkFields = checking({
  mode: among("conv", "max", "average"),
  input: tensor(3),
  kernel: tensor(4),
  bias: tensor(1),
  upstream: tensor(3),
  window: within(RANGES.side),
  stride: within(RANGES.stride),
  padding: within(RANGES.border),
  dilation: within(RANGES.dilation),
  relu: flag,
});

export const backwardsTab: Tab<Doc> = {
  title: _("Backwards"),
  about: _("Type the gradient that comes from above. Point at a gradient to see how it is made."),
  examples: BACKWARDS,
  check(doc) {
    checkFields(doc);
    requireInStep(doc as Doc);
  },
  canHide: true,
  open: (context) =>
    new BackwardsView({
      ...context,
      update: (change, gesture) => context.update(withUpstream(context.doc(), change), gesture),
    }),
};

function requestOf({ mode, input, kernel, bias, window, stride, padding, dilation, relu }: Doc) {
  return mode === "conv"
    ? { input, kernel, bias, stride, padding, dilation, relu }
    : { input, mode, size: window, stride, padding };
}

/**
 * The gradient from above follows the output's shape. One that is given in another shape is refused.
 */
function withUpstream(doc: Doc, change: Partial<Doc>): Partial<Doc> {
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

function planesOf({ mode, input, kernel }: Doc): Plane[] {
  const counts = shapeOf(kernel);
  const about = (name: string) => _("∇ %(name)s", { name });
  const inputs: Plane[] = upTo(input.length).map((channel) => ({
    part: "input",
    place: [channel],
    title: about(inputName(channel, input.length)),
  }));
  if (mode !== "conv") return inputs;
  const kernels: Plane[] = upTo(counts[0]).flatMap((filter) =>
    upTo(counts[1]).map((channel) => ({
      part: "kernel",
      place: [filter, channel],
      title: about(kernelName(filter, channel, counts)),
    })),
  );
  return [...inputs, ...kernels, { part: "bias", place: [], title: about(_("Bias")) }];
}

const inputName = (channel: number, count: number): string =>
  count > 1 ? _("Channel %(channel)s", { channel }) : _("Input");

class BackwardsView {
  scene;
  settings;
  #lines = [make("div", "equation"), make("div", "equation")];
  #layout = make(
    "div",
    "backwards",
    make("h3", "", _("Forwards")),
    this.#lines[0],
    make("h3", "", _("Backwards")),
    this.#lines[1],
  );
  foot = [
    make("p", "note", _("∇ marks a gradient: how fast the loss rises with each of those numbers.")),
  ];
  #outputs: Grid[] = [];
  #folds = new Map();
  #arranged = "";
  #controls;
  #editors;
  #upstream;
  #results;
  #only;

  constructor(context: Context<Doc>) {
    this.#editors = editorsOf(context);
    this.#upstream = new Editor(context, "upstream");
    this.#results = new Results(context);
    const controls = new Controls(context);
    this.#controls = controls;
    this.scene = [this.#layout, this.#results.checker];
    const { extent, size, channels, filters } = sizeSteppers(controls);
    const [window, dilation] = [
      controls.stepper(_("Window"), "window", RANGES.side),
      controls.stepper(_("Dilation"), "dilation", RANGES.dilation),
    ];
    const relu = controls.toggle(_("ReLU"), "relu");
    this.#only = { conv: [size, dilation, filters, relu], pool: [window] };
    this.settings = [
      controls.choice(_("Layer"), "mode", {
        conv: _("Convolution"),
        max: _("Max"),
        average: _("Average"),
      }),
      ...[extent, size, window],
      controls.stepper(_("Stride"), "stride", RANGES.stride),
      controls.stepper(_("Padding"), "padding", RANGES.border),
      ...[dilation, channels, filters, relu],
    ];
  }

  receive(transfer: DataTransfer) {
    this.#upstream.receive(transfer, [0]);
  }

  show(doc: Doc) {
    this.#controls.show(doc);
    for (const [kind, settings] of Object.entries(this.#only))
      for (const setting of settings) setting.hidden = (kind === "conv") !== (doc.mode === "conv");
    const [inputs, weights, above] = [doc.input, doc.kernel, doc.upstream].map((each) =>
      limitOf(valuesOf(each)),
    );
    const [{ input, kernel, bias }, counts] = [this.#editors, shapeOf(doc.kernel)];
    for (const { part, place } of planesOf(doc)) {
      if (part === "input")
        input.show({ title: inputName(place[0], counts[1]), limit: inputs }, place);
      if (part === "kernel")
        kernel.show({ title: kernelName(place[0], place[1], counts), limit: weights }, place);
    }
    for (const filter of upTo(counts[0]))
      bias
        .show({ title: _("Bias"), limit: limitOf(doc.bias, weights) }, [filter])
        .element.classList.add("lone");
    for (const index of upTo(doc.upstream.length)) {
      const title =
        doc.upstream.length > 1 ? _("From above, %(index)s", { index }) : _("From above");
      this.#upstream.show({ title, limit: above, scale: gradientScale() }, [index]);
    }
    this.#arrange(doc);
  }

  async solve(doc: Doc): Promise<Solution> {
    const request = requestOf(doc);
    const { output, geometry } = slide(request);
    const padded = sizeOf(
      geometry.extent.map((n, i) => geometry.before[i] + n + geometry.after[i]),
    );
    requireDrawable(
      2 * sum([doc.input.length * padded, valuesOf(doc.kernel).length, valuesOf(output).length]),
    );
    const pass = backwards(request, doc.upstream);
    const planes = planesOf(doc);
    const grids: number[][][] = planes.map(({ part, place }) =>
      part === "bias" ? [pass.gradients.bias] : partAt(pass.gradients[part], place),
    );
    const limit = limitOf(valuesOf(grids));
    return {
      planes: grids.map(shapeOf),
      show: (isHidden) => {
        for (const channel of upTo(doc.input.length))
          this.#editors.input
            .at([channel])
            .surround({ ...geometry, fill: () => (doc.mode === "max" ? [] : ["0"]) });
        for (const [filter, map] of output.entries())
          this.#outputs[filter].show(map, {
            title: output.length > 1 ? _("Output %(filter)s", { filter }) : _("Output"),
            limit: limitOf(valuesOf(output)),
          });
        for (const [i, { title }] of planes.entries())
          this.#results.show(this.#results.at(i), grids[i], {
            title,
            limit,
            isHidden,
            scale: gradientScale(),
          });
        this.#arrange(doc);
      },
      explain: async ([plane, y, x], isHidden) => {
        const { part, place, title } = planes[plane];
        const how = {
          isHidden,
          folds: this.#folds,
          mode: doc.mode,
          isGated: doc.mode === "conv" && doc.relu,
        };
        const { content, above, read } = {
          input: inputWorking,
          kernel: weightWorking,
          bias: biasWorking,
        }[part](pass, [...place, y, x], how);
        return {
          title: `${title} · ${placeName(y, x)}`,
          value: isHidden ? "?" : marked(grids[plane][y][x]),
          content,
          mark: () => {
            this.#results.at(plane).mark([y], [x]);
            this.#results.at(plane).favour(y, x);
            if (part !== "bias") this.#editors[part].at(place).mark([y], [x]);
            if (read) this.#editors.input.at([place[1]]).mark(read[0], read[1]);
            const [maps, rows, columns] = above.map((along) => along.filter((i) => i >= 0));
            for (const map of rows.length && columns.length ? maps : [])
              this.#upstream.at([map]).mark(rows, columns);
          },
        };
      },
      code: async () => backwardsCode(doc),
    };
  }

  #arrange(doc: Doc) {
    const planes = planesOf(doc);
    const given = (name: "input" | "kernel") =>
      planes.filter(({ part }) => part === name).map(({ place }) => this.#editors[name].at(place));
    const maps = upTo(doc.upstream.length);
    for (const map of maps) this.#outputs[map] ??= new Grid();
    const biases =
      doc.mode === "conv" ? doc.bias.map((_bias, filter) => this.#editors.bias.at([filter])) : [];
    const lines: [sign: string, grids: Grid[]][][] = [
      [
        ["", given("input")],
        ["∗", given("kernel")],
        ["+", biases],
        [biases.length ? "=" : "→", maps.map((map) => this.#outputs[map])],
      ],
      [
        ["", maps.map((map) => this.#upstream.at([map]))],
        ["→", planes.map((_plane, i) => this.#results.at(i))],
      ],
    ];
    const key = JSON.stringify(lines.map((line) => line.map(([, grids]) => grids.length)));
    for (const [i, line] of key === this.#arranged ? [] : lines.entries()) {
      this.#lines[i].replaceChildren(
        ...line.flatMap(([sign, grids]) =>
          grids.map(({ element }, at) => (sign && !at ? signed(sign, element) : element)),
        ),
      );
    }
    this.#arranged = key;
    const [forwards, back] = lines.map((line) => line.flatMap(([, grids]) => grids));
    const tallest = Math.max(...forwards.map(({ extent }) => extent[0]));
    sizeGrids(this.#layout, back.length > forwards.length ? back : forwards, 2 * tallest + 2);
  }
}
