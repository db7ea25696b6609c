/** Convolution by hand: channels in, filters across them, a map out for each filter. */

import { sizeOf, upTo } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { make } from "../../../common/dom.ts";
import { marked } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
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
import { array, inBoth } from "../code/python.ts";
import { convolution as convolutionCode } from "../code/sliding.ts";
import { EXAMPLES } from "../examples/convolution.ts";
import { Grid } from "../parts/grid.ts";
import { signed, sizeGrids } from "../parts/layout.ts";
import { Results } from "../parts/results.ts";
import { placeName, sizeFormula, weightedSum } from "../parts/working.ts";
import {
  divisible,
  editorsOf,
  kernelName,
  requireInStep,
  reshaped,
  sizeSteppers,
} from "../reshaping.ts";
import type { Context, Size, Solution, Tab } from "../types.ts";

/** Also the request, as it stands. */
export interface Doc {
  input: number[][][];
  kernel: number[][][][];
  bias: number[];
  stride: Size;
  padding: Size | string;
  dilation: Size;
  flip: boolean;
  relu: boolean;
  /** By default 1. */
  groups?: number;
}

const checkFields = checking({
  input: tensor(3),
  kernel: tensor(4),
  bias: tensor(1),
  stride: within(RANGES.stride),
  padding: within(RANGES.padding),
  dilation: within(RANGES.dilation),
  flip: flag,
  relu: flag,
  groups: within(RANGES.count),
});

export const convolution: Tab<Doc> = {
  title: _("Convolution"),
  about: _(
    "Type in a cell, or paste a matrix into a grid. Point at an output to see how it is made.",
  ),
  examples: EXAMPLES,
  check(doc) {
    checkFields({ groups: 1, ...(doc as object) });
    requireInStep(doc as Doc);
  },
  canHide: true,
  open: (context) => new ConvolutionView(context),
};

class ConvolutionView {
  scene;
  settings;
  #layout = make("div", "convolution");
  #formula = make("div", "");
  #aboutFlip = make(
    "p",
    "note",
    _(
      "Mathematics turns the kernel by half a turn before it slides. Networks do not: their kernels are learned, so training would just learn the turned one.",
    ),
  );
  foot = [this.#formula, this.#aboutFlip];
  /** By filter and channel. */
  #partials: Grid[][] = [];
  #folds = new Map();
  #arranged = "";
  #channels = 1;
  #controls;
  #groups;
  #input;
  #kernel;
  #bias;
  #results;

  constructor(context: Context<Doc>) {
    const { input, kernel, bias } = editorsOf(context);
    this.#input = input;
    this.#kernel = kernel;
    this.#bias = bias;
    this.#results = new Results(context);
    const controls = new Controls(context);
    this.#controls = controls;
    this.scene = [this.#layout, this.#results.checker];
    const sizes = sizeSteppers(controls);
    this.#groups = controls.stepper(
      _("Groups"),
      { get: ({ groups = 1 }) => groups, set: regrouped },
      RANGES.count,
    );
    this.settings = [
      sizes.extent,
      sizes.size,
      controls.stepper(_("Stride"), "stride", RANGES.stride),
      controls.stepper(_("Padding"), "padding", RANGES.padding),
      controls.stepper(_("Dilation"), "dilation", RANGES.dilation),
      sizes.channels,
      sizes.filters,
      this.#groups,
      make(
        "div",
        "toggles",
        controls.toggle(_("ReLU"), "relu"),
        controls.toggle(_("Flip the kernel"), "flip"),
      ),
    ];
  }

  receive(transfer: DataTransfer) {
    this.#input.receive(transfer, [0]);
  }

  show(doc: Doc) {
    const [[filters, depth], channels] = [shapeOf(doc.kernel), doc.input.length];
    this.#controls.show(doc);
    this.#groups.hidden = channels === 1;
    if (String([filters, depth, channels]) !== this.#arranged) this.#arrange(doc);
    this.#arranged = String([filters, depth, channels]);
    const room = roomFor(channels);
    const [inputs, weights] = [doc.input, doc.kernel].map((each) => limitOf(valuesOf(each)));
    for (const channel of upTo(channels)) {
      const title = channels > 1 ? _("Channel %(channel)s", { channel }) : _("Input");
      this.#input.show({ title, room, limit: inputs }, [channel]);
    }
    for (const filter of upTo(filters)) {
      for (const own of upTo(depth)) {
        const title = kernelName(filter, own, [filters, depth]);
        this.#kernel.show({ title, room: Math.max(room, 7), limit: weights }, [filter, own]);
      }
    }
    for (const filter of upTo(filters))
      this.#bias
        .show({ title: _("Bias"), limit: limitOf(doc.bias, weights) }, [filter])
        .element.classList.add("lone");
    this.#sizeGrids();
  }

  async solve(doc: Doc): Promise<Solution> {
    const [[filters, depth], channels] = [shapeOf(doc.kernel), doc.input.length];
    const { output, partials, geometry } = slide({
      ...doc,
      with_partials: channels > 1,
    });
    const { before, after, extent, outputs } = geometry;
    const padded = sizeOf(extent.map((n, i) => before[i] + n + after[i]));
    requireDrawable(channels * padded + filters * (partials ? depth + 1 : 1) * sizeOf(outputs));
    const limit = limitOf([...valuesOf(output), ...valuesOf(partials ?? [])]);
    const nameOf = (filter: number) =>
      filters > 1 ? _("Output %(filter)s", { filter }) : _("Output");
    return {
      planes: output.map(() => outputs),
      show: (isHidden) => {
        for (const channel of upTo(channels)) this.#input.at([channel]).surround(geometry);
        for (const [filter, map] of output.entries()) {
          this.#results.show(this.#results.at(filter), map, {
            title: nameOf(filter),
            limit,
            isHidden,
          });
          for (const [channel, partial] of partials?.[filter].entries() ?? []) {
            const look = {
              title: _("Partial sum %(channel)s", { channel }),
              limit,
              isHidden,
              room: roomFor(channels),
            };
            this.#partials[filter][channel].show(partial, look);
          }
        }
        this.#formula.replaceChildren(...sizeFormula(geometry));
        this.#sizeGrids();
      },
      explain: async (cell, isHidden) => {
        const [filter, y, x] = cell;
        const working = workingOf(doc, cell);
        const [read, rows, columns] = working.reads[0].indices;
        const place = placeName(y, x);
        return {
          title: filters > 1 ? `${nameOf(filter)} · ${place}` : place,
          value: isHidden ? "?" : marked(working.value),
          content: weightedSum(working, {
            isHidden,
            flip: doc.flip,
            folds: this.#folds,
            nameOf: (i) => _("Channel %(channel)s", { channel: read[i] }),
          }),
          mark: () => {
            for (const channel of read) this.#input.at([channel]).mark(rows, columns);
            for (const grid of [this.#results.at(filter), ...this.#partials[filter]])
              grid.mark([y], [x]);
            this.#results.at(filter).favour(y, x);
          },
        };
      },
      code: async () => {
        const isSimple = filters * channels === 1;
        const [input, kernel] = isSimple
          ? [doc.input[0], doc.kernel[0][0]]
          : [doc.input, doc.kernel];
        return inBoth((library) => [
          array(library, "x", input),
          ...convolutionCode(library, { ...doc, kernel }, geometry, isSimple ? 2 : 3),
          "print(convolve(x))",
        ]);
      },
    };
  }

  #arrange({ input: { length: channels }, kernel, groups = 1 }: Doc) {
    const [filters, depth] = shapeOf(kernel);
    const inputs = upTo(channels).map((channel) => this.#input.at([channel]).element);
    this.#channels = channels;
    this.#partials = upTo(filters).map(() => upTo(depth).map(() => new Grid()));
    const lines = this.#partials.map((partials, filter) => {
      // Each kernel lies below its own channel, so a filter leaves the other groups' columns empty.
      const terms = upTo(channels).map((channel) => {
        const own = channel - Math.floor((filter * groups) / filters) * depth;
        if (!partials[own]) return make("div", "channel unread");
        const weights = signed("∗", this.#kernel.at([filter, own]).element);
        return channels > 1
          ? make("div", "channel", weights, signed(own ? "+" : "", partials[own].element))
          : weights;
      });
      return make(
        "div",
        "equation",
        ...terms,
        signed("+", this.#bias.at([filter]).element),
        signed("=", this.#results.at(filter).element),
      );
    });
    this.#layout.classList.toggle("deep", channels > 1);
    this.#layout.classList.toggle("crowded", channels > 4);
    this.#layout.replaceChildren(
      make(
        "div",
        "equation",
        ...inputs.map((input) =>
          channels > 1 ? make("div", "channel", signed("", input)) : input,
        ),
      ),
      make("div", "filters", ...lines),
    );
  }

  #sizeGrids() {
    const bias = this.#bias.at([0]);
    const [input, kernel, output] = [
      this.#input.at([0]),
      this.#kernel.at([0, 0]),
      this.#results.at(0),
    ];
    const [filters, channels] = [this.#partials.length, this.#channels];
    const widest = [input, kernel, this.#partials[0][0]].sort(
      (a, b) => b.extent[1] - a.extent[1],
    )[0];
    const [tall, weights, results] = [input, kernel, output].map(({ extent }) => extent[0]);
    this.#layout.style.setProperty("--widest", `${widest.extent[1]}`);
    if (channels > 1)
      sizeGrids(
        this.#layout,
        [...Array(channels).fill(widest), bias, bias, output],
        tall + filters * (weights + results),
      );
    else
      sizeGrids(
        this.#layout,
        [input, kernel, bias, output],
        Math.max(tall, filters * (Math.max(weights, results) + 0.5)),
      );
  }
}

/** The channels and the filters grow until the groups divide them. */
function regrouped(groups: number, doc: Doc): Partial<Doc> {
  const [channels, filters] = [doc.input, doc.kernel].map(({ length }) =>
    divisible(length, 0, groups),
  );
  return { ...reshaped({ ...doc, groups }, { channels, filters }), groups };
}

const roomFor = (channels: number) => Math.min(12, Math.max(5, Math.floor(24 / channels)));
