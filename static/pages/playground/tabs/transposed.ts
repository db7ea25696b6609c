/** Transposed convolution, worked out as what it is: the backward pass of a convolution. */

import { make, setText } from "../../../common/dom.ts";
import { marked } from "../../../common/numbers.ts";
import { _, dimensions } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
import { undoneExtent } from "../../../engine/playground/backward.ts";
import { resized, shapeOf } from "../../../engine/playground/nested.ts";
import { checking, RANGES, requireRoom, tensor, within } from "../../../engine/playground/rules.ts";
import { asWorking, backwards } from "../../../engine/playground/solve.ts";
import { pairOf } from "../../../engine/playground/window.ts";
import { writeLink } from "../../../state/playground-link.ts";
import { isPresenting } from "../../../state/switches.ts";
import { transposedCode } from "../code/backward.ts";
import { PLAIN, TRANSPOSED } from "../examples/backwards.ts";
import { pageOf } from "../link.ts";
import { Editor } from "../parts/editor.ts";
import { signed, sizeGrids } from "../parts/layout.ts";
import { Results } from "../parts/results.ts";
import { placeName, weightedSum } from "../parts/working.ts";
import type { Context, Size, Solution, Tab } from "../types.ts";

/** `extra` is PyTorch's output padding. */
export type Doc = {
  input: number[][];
  kernel: number[][];
  stride: Size;
  padding: Size;
  dilation: Size;
  extra: Size;
};

export const transposed: Tab<Doc> = {
  title: _("Transposed"),
  about: _(
    "A transposed convolution makes a map larger. Point at an output to see how it is made.",
  ),
  examples: TRANSPOSED,
  check: checking({
    input: tensor(2),
    kernel: tensor(2),
    stride: within(RANGES.stride),
    padding: within(RANGES.border),
    dilation: within(RANGES.dilation),
    extra: within(RANGES.border),
  }),
  canHide: true,
  open: (context) => new TransposedView(context),
};

class TransposedView {
  scene;
  settings;
  #formula = make("p", "");
  #same = make("p", "");
  #link = make("a", "button", _("See it as that backward pass"));
  foot = [this.#formula];
  #layout;
  #controls;
  #input;
  #kernel;
  #results;

  constructor(context: Context<Doc>) {
    this.#input = new Editor(context, "input");
    this.#kernel = new Editor(context, "kernel");
    this.#results = new Results(context);
    this.#layout = make(
      "div",
      "equation",
      this.#input.at().element,
      signed("∗ᵀ", this.#kernel.at().element),
      signed("=", this.#results.at(0).element),
    );
    this.scene = [
      this.#layout,
      this.#results.checker,
      make("div", "same-sum", this.#same, this.#link),
    ];
    const controls = new Controls(context);
    this.#controls = controls;
    const sizeOfGrid = (label: string, key: "input" | "kernel"): HTMLElement =>
      controls.stepper(
        label,
        {
          get: (doc) => shapeOf(doc[key]),
          set: (size, doc) => ({ [key]: resized(doc[key], pairOf(size)) }),
        },
        RANGES.side,
      );
    this.settings = [
      sizeOfGrid(_("Input"), "input"),
      sizeOfGrid(_("Kernel size"), "kernel"),
      controls.stepper(_("Stride"), "stride", RANGES.stride),
      controls.stepper(_("Padding"), "padding", RANGES.border),
      controls.stepper(_("Dilation"), "dilation", RANGES.dilation),
      controls.stepper(_("Output padding"), "extra", RANGES.border),
    ];
  }

  receive(transfer: DataTransfer) {
    this.#input.receive(transfer);
  }

  show(doc: Doc) {
    this.#controls.show(doc);
    sizeGrids(this.#layout, [
      this.#input.show({ title: _("Input") }),
      this.#kernel.show({ title: _("Kernel") }),
      this.#results.at(0),
    ]);
  }

  async solve(doc: Doc): Promise<Solution> {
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
    const [output] = pass.gradients.input;
    const page = pageOf("backwards", {
      id: "",
      title: "",
      note: "",
      doc: { ...PLAIN, ...plain, upstream: [input] },
    });
    const linkFor = (isHidden: boolean) =>
      writeLink({ ...page, isHidden }, { presenting: isPresenting(), isPlainExample: false });
    const links = await Promise.all([false, true].map(linkFor));
    return {
      planes: [extent],
      show: (isHidden) => {
        this.#results.show(this.#results.at(0), output, { title: _("Output"), isHidden });
        this.show(doc);
        const sizes = { large: dimensions(extent), small: dimensions(shapeOf(input)) };
        setText(
          this.#same,
          _(
            "A convolution with this kernel and these settings turns %(large)s into %(small)s. Hand it this input as the gradient from above, and the gradient of its own input is exactly this output.",
            sizes,
          ),
        );
        setText(
          this.#formula,
          _(
            "Output size: (input − 1) × stride − 2×padding + dilation × (kernel − 1) + 1 + output padding = %(large)s",
            sizes,
          ),
        );
        this.#link.href = `#${links[Number(isHidden)]}`;
      },
      explain: async ([, y, x], isHidden) => {
        const { indices, grads, slopes, products } = pass.inputWorking([0, y, x]);
        const working = asWorking(
          indices.map(({ length }) => length),
          [grads, slopes, products],
        );
        const [, rows, columns] = indices.map((along) => along.filter((i) => i >= 0));
        const words = _(
          "These inputs lay a copy of the kernel over this cell, each with another weight on it. Where there is no such input, a 0 stands in.",
        );
        return {
          title: placeName(y, x),
          value: isHidden ? "?" : marked(working.value),
          content: [make("p", "", words), ...weightedSum(working, { isHidden, flip: true })],
          mark: () => {
            if (rows.length && columns.length) this.#input.at().mark(rows, columns);
            this.#results.at(0).mark([y], [x]);
            this.#results.at(0).favour(y, x);
          },
        };
      },
      code: async () => transposedCode(doc),
    };
  }
}
