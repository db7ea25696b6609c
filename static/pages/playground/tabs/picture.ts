/** The same operations on a photo or a drawing. */

import { html } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { NotLoaded, reasonFor } from "../../../common/errors.ts";
import { marked } from "../../../common/numbers.ts";
import { _ } from "../../../common/text.ts";
import { toStrokes } from "../../../components/input/pad/ink.ts";
import { boxesOf } from "../../../components/marks.ts";
import { notice } from "../../../components/notice.ts";
import { placeName } from "../../../components/number-grid.ts";
import {
  config,
  hasUpload,
  imageOf,
  inputOf,
  SAMPLES,
  upload,
} from "../../../components/photos.ts";
import { follow } from "../../../components/view.ts";
import { signed } from "../../../components/working.ts";
import type { Geometry } from "../../../engine/api.d.ts";
import { inWorker } from "../../../engine/jobs.ts";
import { shapeOf } from "../../../engine/playground/nested.ts";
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
import type { Cell } from "../../../state/playground-link.ts";
import { inBoth } from "../code/python.ts";
import { convolution as convolutionCode, pooling as poolingCode } from "../code/sliding.ts";
import type { Picture } from "../documents.ts";
import { EXAMPLES, gabor } from "../examples/picture.ts";
import { editorOf } from "../parts/editor.ts";
import { inputView, outputView, padOf, shownAs } from "../parts/images.ts";
import { shapeStepper, slidingSettings } from "../parts/settings.ts";
import { folding, isSmall, pooled, sizeFormula, weightedSum } from "../parts/working.ts";
import type { Context, Explanation, Tab } from "../types.ts";

type Solved = Awaited<ReturnType<typeof solve>>;

/** More arithmetic than this would hold up typing, and goes to the worker. */
const QUICK_STEPS = 20_000_000;
const SLIDING = slidingSettings(RANGES.padding);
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

export const picture: Tab<Picture, Solved> = {
  title: _("On a picture"),
  headline: [_("Filter a photo."), _("See what a kernel finds.")],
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
    ...SLIDING.rules,
    relu: flag,
    size: within(POOL_SIDE),
    display: among("signed", "picture"),
  }),
  solve,
  settings,
  scene,
  isLow: ({ operation, kernel, colour }) => operation === "convolve" && isSmall(kernel) && !colour,
  given: (doc) => (doc.operation === "convolve" ? doc : { window: doc.size }),
  receive(transfer, context) {
    const [file] = transfer.files;
    const isText = transfer.types.includes("text/plain") && transfer.types.includes("text/html");
    if (file && !isText && !/^text\/|csv|excel/.test(file.type)) useFile(file, context);
    else kernelEditor(context).receive(transfer);
  },
};

async function requestOf(doc: Picture): Promise<Request> {
  const { operation, kernel, stride, padding, dilation, relu, size } = doc;
  const input = await inputOf(doc);
  return operation === "convolve"
    ? { input, kernel, stride, padding, dilation, relu, per_channel: true }
    : { input, mode: operation, size };
}

async function codeOf(doc: Picture, geometry: Geometry, axes: number) {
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

async function solve(doc: Picture) {
  const request = await requestOf(doc);
  const problem = problemOf(request);
  const { geometry, steps } = planOf(problem);
  const output = await outputFor(problem, steps);
  const axes = output.shape.length;
  return {
    input: shownAs(problem.input, false),
    output: shownAs(output, doc.display === "signed"),
    geometry,
    planes: [geometry.outputs],
    explain: (cell: Cell, context: Context) => explain(request, axes === 3, cell, context),
    code: () => codeOf(doc, geometry, axes),
  };
}

function explain(
  request: Request,
  isColour: boolean,
  [, y, x]: Cell,
  context: Context,
): Explanation {
  const cells = isColour ? upTo(3).map((band) => [band, y, x]) : [[y, x]];
  const workings = cells.map((cell) => workingOf(request, cell));
  const bands = workings.map((working, band) => ({
    title: BANDS[band],
    value: marked(working.value),
    content: request.kernel ? weightedSum(working, context) : pooled(working, context),
  }));
  // A dilated window gets one outline, since its taps would be too small to see.
  const [, rows, columns] = workings[0].reads[0].indices.map((taps) =>
    upTo(taps[taps.length - 1] - taps[0] + 1).map((i) => taps[0] + i),
  );
  return {
    title: placeName([y, x]),
    value: isColour ? undefined : workings[0].value,
    content: isColour ? folding(bands, context, false) : bands[0].content,
    marks: { input: boxesOf(rows, columns) },
  };
}

function settings(doc: Picture, { controls }: Context<Picture>, solved?: Solved) {
  const angle = { get: () => doc.angle, set: (angle: number) => ({ angle, kernel: gabor(angle) }) };
  return [
    doc.source === "drawing" ? null : controls.toggle(_("Colour"), "colour"),
    controls.choice(_("Operation"), "operation", OPERATIONS),
    controls.choice(_("Show the output"), "display", {
      signed: _("With signs"),
      picture: _("As a picture"),
    }),
    doc.operation === "convolve"
      ? [
          shapeStepper(controls, _("Kernel size"), "kernel", KERNEL_SIDE, { angle: null }),
          SLIDING.steppers(controls),
          controls.toggle(_("ReLU"), "relu"),
          doc.angle === null ? null : controls.slider(_("Angle"), angle, ANGLES),
        ]
      : controls.stepper(_("Window"), "size", POOL_SIDE),
    solved && sizeFormula(solved.geometry),
  ];
}

function sources({ source }: Picture, context: Context<Picture>) {
  const { upload: _upload, ...others } = SOURCES;
  const offered = hasUpload() || source === "upload" ? SOURCES : others;
  const clear = () => padOf(context).drawing.clear();
  return html`<div class="sources unpictured">
    ${context.controls.choice(_("Picture"), "source", offered)}
    ${uploadButton(context)}
    ${source === "drawing" ? html`<button class="button" @click=${clear}>${_("Clear")}</button>` : null}
  </div>`;
}

function scene(doc: Picture, context: Context, solved?: Solved) {
  const { source, operation } = doc;
  const kernel = kernelEditor(context).grid({ title: _("Kernel"), room: 7 });
  const missing = _("An uploaded picture cannot travel in a link, so a sample stands in.");
  return html`
    ${source === "upload" && !hasUpload() ? notice(missing) : null}
    <div class="pictures">
      ${follow(() => inputView(context, solved?.input))}
      ${operation === "convolve" ? signed("", kernel.view) : null}
      ${follow(() => outputView(context, solved?.output))}
    </div>
    ${sources(doc, context)}`;
}

const kernelEditor = (context: Context<Picture>) =>
  editorOf(context, "kernel", [], { change: (kernel) => ({ kernel, angle: null }) });

function uploadButton(context: Context<Picture>) {
  const open = ({ target }: Event) =>
    ((target as Element).nextElementSibling as HTMLElement).click();
  const choose = ({ target }: Event) => {
    const chooser = target as HTMLInputElement;
    if (chooser.files?.length) useFile(chooser.files[0], context);
    chooser.value = ""; // Or else choosing the same file again would be no change.
  };
  return html`<span>
    <button class="button" title=${_("Choose a picture. You can also drop or paste one.")}
      @click=${open}>${_("Upload")}</button>
    <input type="file" accept="image/*,.heic,.heif,.avif,.tif,.tiff" hidden @change=${choose}>
  </span>`;
}

async function useFile(file: File, context: Context<Picture>) {
  try {
    await upload(file);
    context.update({ source: "upload" });
    context.tell("");
    context.refresh();
  } catch (error) {
    context.tell(reasonFor(error));
  }
}
