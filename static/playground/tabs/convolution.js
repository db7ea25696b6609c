/** Convolution by hand: channels in, filters across them, a map out for each filter. */

import { sizeOf, upTo } from "../../common/arrays.js";
import { limitOf } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { Refusal } from "../../common/errors.js";
import { _ } from "../../common/text.js";
import { array, inBoth } from "../code/python.js";
import { convolution as convolutionCode } from "../code/sliding.js";
import { EXAMPLES } from "../examples/convolution.js";
import { pairOf, resized, shapeOf, valuesOf } from "../nested.js";
import { marked } from "../numbers.js";
import { Controls } from "../parts/controls.js";
import { Editor } from "../parts/editor.js";
import { Grid } from "../parts/grid.js";
import { signed, sizeGrids } from "../parts/layout.js";
import { Results } from "../parts/results.js";
import { placeName, sizeFormula, weightedSum } from "../parts/working.js";
import { checking, flag, RANGES, requireDrawable, requireRoom, tensor, within } from "../rules.js";
import { slide, workingOf } from "../solve.js";

/** @import {Context, Tab, Size, Solution} from "../types.js" */

/**
 * Also the request, as it stands.
 * @typedef {object} Doc
 * @property {number[][][]} input
 * @property {number[][][][]} kernel
 * @property {number[]} bias
 * @property {Size} stride
 * @property {Size | string} padding
 * @property {Size} dilation
 * @property {boolean} flip
 * @property {boolean} relu
 */

const MOST_KERNELS = 128;

const checkFields = checking({
  input: tensor(3),
  kernel: tensor(4),
  bias: tensor(1),
  stride: within(RANGES.stride),
  padding: within(RANGES.padding),
  dilation: within(RANGES.dilation),
  flip: flag,
  relu: flag,
});

/** @type {Tab<Doc>} */
export const convolution = {
  title: _("Convolution"),
  about: _(
    "Type in a cell, or paste a matrix into a grid. Point at an output to see how it is made.",
  ),
  examples: EXAMPLES,
  check(doc) {
    checkFields(doc);
    const { input, kernel, bias } = /** @type {Doc} */ (doc);
    const [filters, channels] = shapeOf(kernel);
    if (filters * channels > MOST_KERNELS)
      throw new Refusal(
        _("Filters times channels may be %(most)s at most here.", { most: MOST_KERNELS }),
      );
    if (channels !== input.length || filters !== bias.length)
      throw new Refusal(
        _("There must be one bias for each filter, and one kernel for each channel."),
      );
  },
  canHide: true,
  open: (context) => new ConvolutionView(context),
};

/**
 * The three arrays with some of their sizes changed, and the rest in step.
 * @param {Doc} doc
 * @param {{filters?: number, channels?: number, extent?: number[], size?: number[]}} sizes
 */
function reshaped({ input, kernel, bias }, sizes) {
  const { filters = kernel.length, channels = input.length } = sizes;
  const { extent = shapeOf(input).slice(1), size = shapeOf(kernel).slice(2) } = sizes;
  const shapes = [
    [channels, ...extent],
    [filters, channels, ...size],
  ];
  for (const shape of shapes) requireRoom(shape);
  return {
    input: resized(input, shapes[0]),
    kernel: resized(kernel, shapes[1]),
    bias: resized(bias, [filters]),
  };
}

class ConvolutionView {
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
  /** @type {Grid[][]} by filter and channel */
  #partials = [];
  #folds = new Map();
  #controls;
  #input;
  #kernel;
  #bias;
  #results;

  /** @param {Context<Doc>} context */
  constructor(context) {
    const { doc } = context;
    this.#input = new Editor(context, "input", (input) => ({
      ...reshaped(doc(), { channels: input.length }),
      input,
    }));
    this.#kernel = new Editor(context, "kernel", (kernel) => ({
      ...reshaped(doc(), { filters: kernel.length, channels: kernel[0].length }),
      kernel,
    }));
    this.#bias = new Editor(
      context,
      "bias",
      (grids) => ({ bias: valuesOf(grids) }),
      (bias) => bias.map((one) => [[one]]),
    );
    this.#results = new Results(context);
    const controls = new Controls(context);
    this.#controls = controls;
    this.scene = [this.#layout, this.#results.checker];
    this.settings = [
      controls.stepper(
        _("Input"),
        {
          get: ({ input }) => shapeOf(input[0]),
          set: (size, now) => reshaped(now, { extent: pairOf(size) }),
        },
        RANGES.side,
      ),
      controls.stepper(
        _("Kernel size"),
        {
          get: ({ kernel }) => shapeOf(kernel[0][0]),
          set: (size, now) => reshaped(now, { size: pairOf(size) }),
        },
        RANGES.side,
      ),
      controls.stepper(_("Stride"), "stride", RANGES.stride),
      controls.stepper(_("Padding"), "padding", RANGES.padding),
      controls.stepper(_("Dilation"), "dilation", RANGES.dilation),
      controls.stepper(
        _("Channels"),
        { get: ({ input }) => input.length, set: (channels, now) => reshaped(now, { channels }) },
        RANGES.count,
      ),
      controls.stepper(
        _("Filters"),
        { get: ({ kernel }) => kernel.length, set: (filters, now) => reshaped(now, { filters }) },
        RANGES.count,
      ),
      make(
        "div",
        "toggles",
        controls.toggle(_("ReLU"), "relu"),
        controls.toggle(_("Flip the kernel"), "flip"),
      ),
    ];
  }

  /** @param {DataTransfer} transfer */
  receive(transfer) {
    this.#input.receive(transfer, [0]);
  }

  /** @param {Doc} doc */
  show(doc) {
    const [filters, channels] = shapeOf(doc.kernel);
    this.#controls.show(doc);
    if (String(shapeOf(this.#partials)) !== String([filters, channels]))
      this.#arrange(filters, channels);
    const room = roomFor(channels);
    const [inputs, weights] = [doc.input, doc.kernel].map((each) => limitOf(valuesOf(each)));
    for (const channel of upTo(channels)) {
      const title = channels > 1 ? _("Channel %(channel)s", { channel }) : _("Input");
      this.#input.show({ title, room, limit: inputs }, [channel]);
      for (const filter of upTo(filters)) {
        const titles = [
          [_("Kernel"), _("Kernel %(channel)s", { channel })],
          [
            _("Filter %(filter)s", { filter }),
            _("Filter %(filter)s, kernel %(channel)s", { filter, channel }),
          ],
        ];
        const title = titles[Number(filters > 1)][Number(channels > 1)];
        this.#kernel.show({ title, room: Math.max(room, 7), limit: weights }, [filter, channel]);
      }
    }
    for (const filter of upTo(filters))
      this.#bias
        .show({ title: _("Bias"), limit: limitOf(doc.bias, weights) }, [filter])
        .element.classList.add("lone");
    this.#sizeGrids();
  }

  /**
   * @param {Doc} doc
   * @returns {Promise<Solution>}
   */
  async solve(doc) {
    const [filters, channels] = shapeOf(doc.kernel);
    const { output, partials, geometry } = slide({
      ...doc,
      with_partials: channels > 1,
    });
    const { before, after, extent, outputs } = geometry;
    const padded = sizeOf(extent.map((n, i) => before[i] + n + after[i]));
    requireDrawable(channels * padded + filters * (partials ? channels + 1 : 1) * sizeOf(outputs));
    const limit = limitOf([...valuesOf(output), ...valuesOf(partials ?? [])]);
    /** @param {number} filter */
    const nameOf = (filter) => (filters > 1 ? _("Output %(filter)s", { filter }) : _("Output"));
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
        const [, rows, columns] = working.reads[0].indices;
        const place = placeName(y, x);
        return {
          title: filters > 1 ? `${nameOf(filter)} · ${place}` : place,
          value: isHidden ? "?" : marked(working.value),
          content: weightedSum(working, { isHidden, flip: doc.flip, folds: this.#folds }),
          mark: () => {
            for (const channel of upTo(channels)) this.#input.at([channel]).mark(rows, columns);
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

  /**
   * @param {number} filters
   * @param {number} channels
   */
  #arrange(filters, channels) {
    const inputs = upTo(channels).map((channel) => this.#input.at([channel]).element);
    this.#partials = upTo(filters).map(() => upTo(channels).map(() => new Grid()));
    const lines = this.#partials.map((partials, filter) => {
      const kernels = upTo(channels).map((channel) => this.#kernel.at([filter, channel]).element);
      const terms = kernels.map((kernel, channel) =>
        channels > 1
          ? make(
              "div",
              "channel",
              signed("∗", kernel),
              signed(channel ? "+" : "", partials[channel].element),
            )
          : signed("∗", kernel),
      );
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
    const [filters, channels] = shapeOf(this.#partials);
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

/** @param {number} channels */
const roomFor = (channels) => Math.min(12, Math.max(5, Math.floor(24 / channels)));
