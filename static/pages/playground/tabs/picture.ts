/** The same operations on a photo or a drawing. */

import { upTo } from "../../../common/arrays.ts";
import { ARROWS, chooseFiles, make } from "../../../common/dom.ts";
import { NotLoaded, reasonFor } from "../../../common/errors.ts";
import { marked } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { Controls } from "../../../components/controls.ts";
import { Drawing } from "../../../components/input/pad/drawing.ts";
import { toRows, toStrokes } from "../../../components/input/pad/ink.ts";
import { Pad } from "../../../components/input/pad/pad.ts";
import {
  config,
  hasUpload,
  imageOf,
  inputOf,
  SAMPLES,
  upload,
} from "../../../components/photos.ts";
import type { Geometry } from "../../../engine/api.d.ts";
import { inWorker } from "../../../engine/jobs.ts";
import { resized, shapeOf } from "../../../engine/playground/nested.ts";
import {
  among,
  checking,
  flag,
  orNull,
  RANGES,
  tensor,
  within,
} from "../../../engine/playground/rules.ts";
import { outputOf, type Problem, planOf } from "../../../engine/playground/sliding.ts";
import { problemOf, type Request, workingOf } from "../../../engine/playground/solve.ts";
import { pairOf } from "../../../engine/playground/window.ts";
import { inBoth } from "../code/python.ts";
import { convolution as convolutionCode, pooling as poolingCode } from "../code/sliding.ts";
import { EXAMPLES, gabor } from "../examples/picture.ts";
import { Editor } from "../parts/editor.ts";
import { ImageView } from "../parts/image-view.ts";
import { signed } from "../parts/layout.ts";
import { listenForPointing } from "../parts/results.ts";
import { folding, placeName, pooled, sizeFormula, weightedSum } from "../parts/working.ts";
import type { Context, Size, Solution, Tab } from "../types.ts";

export interface Doc {
  source: string;
  /** The drawing. */
  ink: number[][];
  colour: boolean;
  operation: "convolve" | "max" | "average";
  kernel: number[][];
  /** Set while the kernel is a Gabor's. */
  angle: number | null;
  stride: Size;
  padding: Size | string;
  dilation: Size;
  relu: boolean;
  /** A pool's. */
  size: Size;
  display: "signed" | "picture";
}

/** More arithmetic than this would hold up typing, and goes to the worker. */
const QUICK_STEPS = 20_000_000;
const KERNEL_SIDE = { least: 1, most: 15, pairs: true };
const POOL_SIDE = { least: 1, most: 32, pairs: true };
const ANGLES = { least: 0, most: 180 };
const SOURCES = {
  cat: _("Cat"),
  coffee: _("Coffee"),
  camera: _("Camera"),
  drawing: _("Draw"),
  upload: _("Yours"),
};
const OPERATIONS = { convolve: _("Convolve"), max: _("Max"), average: _("Average") };
const BANDS = [_("Red"), _("Green"), _("Blue")];

export const picture: Tab<Doc> = {
  title: _("On a picture"),
  about: _(
    "Edit a weight, and the result follows. Point at the result to see one pixel’s arithmetic.",
  ),
  examples: EXAMPLES.map((example) => ({
    ...example,
    cell: example.doc.operation === "convolve" ? [0, 103, 118] : [0, 12, 15],
  })),
  kept: ["source", "ink", "colour"],
  check: checking({
    source: among(...SAMPLES, "drawing", "upload"),
    ink: (given) => !!toStrokes(given, config.limits),
    colour: flag,
    operation: among(...Object.keys(OPERATIONS)),
    kernel: (given) => tensor(2)(given) && within(KERNEL_SIDE)(shapeOf(given)),
    angle: orNull(within(ANGLES)),
    stride: within(RANGES.stride),
    padding: within(RANGES.padding),
    dilation: within(RANGES.dilation),
    relu: flag,
    size: within(POOL_SIDE),
    display: among("signed", "picture"),
  }),
  open: (context) => new PictureView(context),
};

async function requestOf(doc: Doc): Promise<Request> {
  const { operation, kernel, stride, padding, dilation, relu, size } = doc;
  const input = await inputOf(doc);
  return operation === "convolve"
    ? { input, kernel, stride, padding, dilation, relu, per_channel: true }
    : { input, mode: operation, size };
}

async function codeOf(doc: Doc, geometry: Geometry, axes: number) {
  const url = await imageOf(doc);
  const { operation } = doc;
  return inBoth(
    (library) => [
      `PICTURE = "${url.split(",")[1]}"`,
      "",
      "# For a file of your own, pass its path to Image.open.",
      'rgb = np.asarray(Image.open(BytesIO(b64decode(PICTURE))).convert("RGB")) / 255',
      axes === 3 ? "x = rgb.transpose(2, 0, 1)" : "x = rgb @ [0.299, 0.587, 0.114]",
      library === "pytorch" && "x = torch.from_numpy(x)",
      ...(operation === "convolve"
        ? convolutionCode(library, doc, geometry, axes)
        : poolingCode(library, operation, geometry, { axes })),
      `print(${operation === "convolve" ? operation : `${operation}_pool`}(x))`,
    ],
    ["from base64 import b64decode", "from io import BytesIO", "", "from PIL import Image"],
  );
}

/** Long work goes to the worker, unless the server went away before that had loaded. */
async function outputFor(problem: Problem, steps: number) {
  if (steps <= QUICK_STEPS) return outputOf(problem);
  return inWorker("slide", [problem]).catch((error) => {
    if (error instanceof NotLoaded) return outputOf(problem);
    throw error;
  });
}

class PictureView {
  settings;
  scene;
  #input = new ImageView(_("Input"));
  #output = new ImageView(_("Output"));
  #formula = make("div", "");
  #missing = make(
    "p",
    "notice",
    _("An uploaded picture cannot travel in a link, so a sample stands in."),
  );
  #clear = make("button", "button", _("Clear"));
  #padCanvas = Object.assign(make("canvas", "pad"), { role: "img", ariaLabel: _("Drawing pad") });
  #folds = new Map();
  #cell = [0, 0];
  foot = [this.#formula];
  #context;
  #controls;
  #kernel;
  /** Parts that only some documents show. */
  #optional: [Element, (doc: Doc) => boolean][] = [];

  constructor(context: Context<Doc>) {
    this.#context = context;
    this.#kernel = new Editor(context, "kernel", (kernel) => ({ kernel, angle: null }));
    const controls = new Controls(context);
    this.#controls = controls;
    const when = <T extends Element>(test: (doc: Doc) => boolean, element: T): T => {
      this.#optional.push([element, test]);
      return element;
    };
    const convolves = ({ operation }: Doc): boolean => operation === "convolve";
    const draws = ({ source }: Doc): boolean => source === "drawing";
    const sources = controls.choice(_("Picture"), "source", SOURCES);
    when(({ source }) => hasUpload() || source === "upload", sources.children[4]);
    this.settings = [
      make("div", "sources", sources, this.#uploadButton(), when(draws, this.#clear)),
      when((doc) => !draws(doc), controls.toggle(_("Colour"), "colour")),
      controls.choice(_("Operation"), "operation", OPERATIONS),
      controls.choice(_("Show the output"), "display", {
        signed: _("With signs"),
        picture: _("As a picture"),
      }),
      make("div", "break"),
      ...[
        controls.stepper(
          _("Kernel size"),
          {
            get: ({ kernel }) => shapeOf(kernel),
            set: (size, { kernel }) => ({ kernel: resized(kernel, pairOf(size)), angle: null }),
          },
          KERNEL_SIDE,
        ),
        controls.stepper(_("Stride"), "stride", RANGES.stride),
        controls.stepper(_("Padding"), "padding", RANGES.padding),
        controls.stepper(_("Dilation"), "dilation", RANGES.dilation),
        controls.toggle(_("ReLU"), "relu"),
      ].map((control) => when(convolves, control)),
      when(
        (doc) => convolves(doc) && doc.angle !== null,
        controls.slider(
          _("Angle"),
          { get: ({ angle }) => angle, set: (angle) => ({ angle, kernel: gabor(angle) }) },
          ANGLES,
        ),
      ),
      when((doc) => !convolves(doc), controls.stepper(_("Window"), "size", POOL_SIDE)),
    ];
    this.#input.frame.append(when(draws, this.#padCanvas));
    this.scene = [
      when(({ source }) => source === "upload" && !hasUpload(), this.#missing),
      make(
        "div",
        "pictures",
        this.#input.element,
        when(convolves, signed("", this.#kernel.at().element)),
        this.#output.element,
      ),
    ];
    this.#connectPad();
    this.#connectOutput();
  }

  receive(transfer: DataTransfer) {
    const [file] = transfer.files;
    const isText = transfer.types.includes("text/plain") && transfer.types.includes("text/html");
    if (file && !isText && !/^text\/|csv|excel/.test(file.type)) this.#upload(file);
    else this.#kernel.receive(transfer);
  }

  show(doc: Doc) {
    this.#controls.show(doc);
    this.#kernel.show({ title: _("Kernel"), room: 7 });
    for (const [element, test] of this.#optional) element.toggleAttribute("hidden", !test(doc));
  }

  async solve(doc: Doc): Promise<Solution> {
    const request = await requestOf(doc);
    const problem = problemOf(request);
    const { geometry, steps } = planOf(problem);
    const result = await outputFor(problem, steps);
    const [input, output] = [problem.input, result].map(({ shape, values }) => ({
      shape,
      values: new Float32Array(values),
    }));
    const axes = output.shape.length;
    return {
      planes: [geometry.outputs],
      show: () => {
        this.#input.show(input);
        this.#output.show(output, doc.display === "signed");
        this.#formula.replaceChildren(...sizeFormula(geometry));
      },
      explain: async ([, y, x]) => {
        const cells = axes === 3 ? upTo(3).map((band) => [band, y, x]) : [[y, x]];
        const workings = cells.map((cell) => workingOf(request, cell));
        const parts = workings.map((working, band) => ({
          title: BANDS[band],
          value: marked(working.value),
          content: request.kernel ? weightedSum(working, {}) : pooled(working, {}),
        }));
        return {
          title: placeName(y, x),
          value: axes === 3 ? "" : parts[0].value,
          content: axes === 3 ? folding(parts, this.#folds, false) : parts[0].content,
          mark: () => {
            const [, rows, columns] = workings[0].reads[0].indices;
            this.#input.mark(rows, columns);
            this.#output.mark([y], [x]);
            this.#cell = [y, x];
          },
        };
      },
      code: () => codeOf(doc, geometry, axes),
    };
  }

  #uploadButton() {
    const chooser = Object.assign(make("input", ""), {
      type: "file",
      accept: "image/*,.heic,.heif,.avif,.tif,.tiff",
      hidden: true,
    });
    const button = Object.assign(make("button", "button", _("Upload")), {
      title: _("Choose a picture. You can also drop or paste one."),
    });
    chooseFiles(button, chooser, (file) => this.#upload(file));
    return make("span", "", button, chooser);
  }

  async #upload(file: File) {
    try {
      await upload(file);
      this.#context.update({ source: "upload" });
      this.#context.tell("");
      this.#context.refresh();
    } catch (error) {
      this.#context.tell(reasonFor(error));
    }
  }

  #connectPad() {
    const context = this.#context;
    const drawing = new Drawing(() => {
      pad.refresh();
      const { strokes } = drawing.scene;
      try {
        context.update({ ink: toRows(strokes) }, `draw ${strokes.length}`);
      } catch {
        context.tell(_("The pad is full; clear it to go on."));
      }
    });
    const pad = new Pad(this.#padCanvas, config.pad, drawing, () => ({
      width: config.pen,
      erase: false,
    }));
    drawing.scene = { picture: null, strokes: toStrokes(context.doc().ink, config.limits) };
    this.#clear.addEventListener("click", () => drawing.clear());
  }

  #connectOutput() {
    const { canvas, frame } = this.#output;
    Object.assign(canvas, {
      tabIndex: 0,
      role: "application",
      className: "pick",
      ariaLabel: _("Output: the arrow keys choose a pixel"),
    });
    listenForPointing(frame, this.#context, (event) => {
      const place = event instanceof MouseEvent && this.#output.placeOf(event);
      return place ? [0, place[0], place[1]] : null;
    });
    canvas.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS) || event.altKey) return;
      event.preventDefault();
      this.#cell = this.#cell.map((at, i) =>
        Math.max(0, at + ARROWS[event.key][i] * (event.shiftKey ? 10 : 1)),
      );
      this.#context.pick([0, this.#cell[0], this.#cell[1]]);
    });
  }
}
