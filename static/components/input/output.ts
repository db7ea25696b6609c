/** The output of a model that makes a picture: shown as one, or as a mask over the input. */

import { argmax, clamp, type Tensor, upTo } from "../../common/arrays.ts";
import { contextOf, find, make, setText } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { classColour } from "../../common/hues.ts";
import { LatestTask } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import type { Engine, Graph } from "../../engine/engine.ts";
import { save, saved } from "../../state/work.ts";
import { paint, pictureOf } from "../paint.ts";
import { coverageOf } from "./coverage.ts";

/** It is drawn no finer than this. */
const SIDE = 256;
const MOST_NAMED = 8;

export class OutputPicture {
  #element = find("#output", HTMLElement);
  #canvas = find("canvas", HTMLCanvasElement, this.#element);
  #key = find(".classes", HTMLElement, this.#element);
  #asMask = find("[value=mask]", HTMLInputElement, this.#element);
  #task = new LatestTask();
  /** The input and the output. */
  #shown: Tensor[] = [];
  #asked: { input?: object; step?: number } = {};
  /** The rows and columns of the canvas that lie on each side of the output. */
  #border = [0, 0];
  #engine;
  #graph;
  #layer;

  constructor(engine: Engine, graph: Graph, press?: (unit: { layer: string; at: number }) => void) {
    this.#engine = engine;
    this.#graph = graph;
    this.#layer = graph.layers[graph.layers.length - 1];
    const [channels] = this.#layer.shape;
    const canBePicture = channels === 1 || channels === 3;
    this.#asMask.checked = !canBePicture || (saved("output as mask") ?? !isLikeInput(graph));
    find(".choices", HTMLElement, this.#element).hidden = !canBePicture;
    this.#element.addEventListener("change", () => {
      save("output as mask", this.#asMask.checked);
      this.#paint();
    });
    this.#canvas.addEventListener("click", (event) => {
      const unit = this.#unitAt(event);
      if (unit) press?.(unit);
    });
  }

  /** @param step of training */
  show(input: object, step?: number) {
    if (input === this.#asked.input && step === this.#asked.step) return;
    this.#asked = { input, step };
    const names = [this.#graph.layers[0].name, this.#layer.name];
    this.#task.run(
      async () => {
        const { tensors } = await this.#engine.activations(input, {
          layers: names.join(),
          max_size: SIDE,
          step,
        });
        this.#shown = names.flatMap((name) => tensors.get(name) ?? []);
        this.#paint();
      },
      (error) => setText(this.#key, reasonFor(error)),
    );
  }

  #paint() {
    const [input, output] = this.#shown;
    if (!output) return;
    const sides = output.shape.slice(1);
    const covered = this.#asMask.checked ? coverageOf(this.#graph.layers) : [1, 1];
    this.#border = sides.map((side, axis) => Math.round((side / covered[axis] - side) / 2));
    const [height, width] = sides.map((side, axis) => side + 2 * this.#border[axis]);
    const context = contextOf(Object.assign(this.#canvas, { width, height }));
    this.#key.replaceChildren();
    if (this.#asMask.checked) {
      context.drawImage(paint(pictureOf(input, this.#graph)), 0, 0, width, height);
      this.#paintMask(context, output);
      if (this.#border.some(Boolean)) this.#paintBorder(context, output);
    } else {
      // An output that can be negative is taken to be normalised as the input is.
      const normalisation = this.#layer.signed ? this.#graph : { mean: [0], std: [1] };
      context.drawImage(paint(pictureOf(output, normalisation)), 0, 0);
    }
  }

  /** Class 0 is the background, and stays clear. */
  #paintMask(context: CanvasRenderingContext2D, { shape: [channels, rows, columns] }: Tensor) {
    const classes = upTo(rows * columns).map((cell) => this.#classAt(cell));
    const present = [...new Set(classes)].filter(Boolean).sort((a, b) => a - b);
    context.globalAlpha = 0.6;
    context.translate(this.#border[1], this.#border[0]);
    for (const index of present) {
      context.fillStyle = classColour(index);
      classes.forEach((own, cell) => {
        if (own === index) context.fillRect(cell % columns, Math.floor(cell / columns), 1, 1);
      });
    }
    const named = present.slice(0, MOST_NAMED).map((index) => {
      const name = this.#graph.mask_classes?.[channels > 1 ? index : 0];
      const usual =
        channels > 1
          ? _("map %(index)s", { index })
          : _("Where the output is above %(level)s", { level: String(this.#threshold) });
      const entry = make("span", "", name ?? usual);
      entry.style.borderColor = classColour(index);
      return entry;
    });
    this.#key.replaceChildren(...(named.length ? named : [_("The mask is empty.")]));
  }

  /** Left clear, it would pass for background. */
  #paintBorder(context: CanvasRenderingContext2D, { shape: [, rows, columns] }: Tensor) {
    context.fillStyle = "grey";
    context.rect(-this.#border[1], -this.#border[0], this.#canvas.width, this.#canvas.height);
    context.rect(0, 0, columns, rows);
    context.fill("evenodd");
    this.#key.append(make("div", "", _("The grey border has no output.")));
  }

  /** Of a lone channel: between logits it is 0, and between probabilities a half. */
  get #threshold() {
    return this.#layer.signed ? 0 : 0.5;
  }

  #classAt(cell: number) {
    const {
      shape: [channels, rows, columns],
      values,
    } = this.#shown[1];
    if (channels === 1) return Number(values[cell] > this.#threshold);
    return argmax(upTo(channels).map((channel) => values[channel * rows * columns + cell]));
  }

  /** In the strongest channel there. The border has none. */
  #unitAt({ offsetX, offsetY }: MouseEvent) {
    const { clientWidth, clientHeight, width, height } = this.#canvas;
    const [top, left] = this.#border;
    const down = ((offsetY / clientHeight) * height - top) / (height - 2 * top);
    const across = ((offsetX / clientWidth) * width - left) / (width - 2 * left);
    if (Math.min(down, across) < 0 || Math.max(down, across) > 1) return null;
    const cellIn = ([, rows, columns]: number[]) =>
      clamp(Math.floor(down * rows), 0, rows - 1) * columns +
      clamp(Math.floor(across * columns), 0, columns - 1);
    const { name, shape } = this.#layer;
    const channel =
      shape[0] > 1 && this.#shown[1] ? this.#classAt(cellIn(this.#shown[1].shape)) : 0;
    return { layer: name, at: channel * shape[1] * shape[2] + cellIn(shape) };
  }
}

/** Whether the output is more likely a picture than a mask. The user can say otherwise. */
function isLikeInput({ layers, mask_classes: names }: Graph) {
  const input = layers[0];
  const output = layers[layers.length - 1];
  const areLogits = output.typical_peak > 2 * Math.max(1, input.typical_peak);
  const isGreyUNet = output.shape[0] === 1 && layers.some(({ kind }) => kind === "concat");
  const isPerClass = names || output.kind.endsWith("softmax");
  return output.shape[0] === input.shape[0] && !isPerClass && !areLogits && !isGreyUNet;
}
