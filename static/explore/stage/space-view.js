/** The 3D view. Seen orthographically, each map is an affine copy, so a 2D canvas can draw it. */

import { contextOf, find } from "../../common/dom.js";
import { entryOf } from "../visible-layers.js";
import { firstCamera, rotationOf } from "./camera.js";
import { lookOf } from "./look.js";
import { Painter } from "./painter.js";
import { stacksOf } from "./stacks.js";
import { outline, Surface, spotOf } from "./surface.js";
import { wiresOf } from "./wires.js";

/** @import {Shading} from "../shading.js" */
/** @import {VisibleLayer} from "../visible-layers.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Stack} from "./stacks.js" */
/** @import {Wire} from "./wires.js" */

export class SpaceView {
  element = find("#space", HTMLElement);
  canvas = find("canvas", HTMLCanvasElement, this.element);

  #context = contextOf(this.canvas);
  #wiring;
  #shading;
  /** @type {(Stack & {painter: Painter})[]} */
  #stacks = [];
  /** @type {Wire[]} */
  #wires = [];
  #size = { width: 0, height: 0 };
  #isUpright = false;
  /** In a squarer view, the maps spread out into the room that there is. */
  #spread = 1;
  /** The scale and offset that make the first camera's picture fill the view. */
  #fit = { scale: 1, x: 0, y: 0 };
  #look = lookOf(this.element);
  #arranged = "";
  #isColoured = false;

  /**
   * @param {Wiring} wiring
   * @param {Shading} shading
   */
  constructor(wiring, shading) {
    this.#wiring = wiring;
    this.#shading = shading;
  }

  get firstCamera() {
    return firstCamera(this.#isUpright, this.#spread);
  }

  /** The values or their scale have changed. */
  spoil() {
    this.#isColoured = false;
  }

  /** @param {VisibleLayer[]} shown */
  arrange(shown) {
    const size = { width: this.element.clientWidth, height: this.element.clientHeight };
    const look = lookOf(this.element);
    const key = JSON.stringify([
      shown.map((visible) => [entryOf(visible), visible.fold?.id]),
      size,
      look,
    ]);
    if (key === this.#arranged) return;
    [this.#arranged, this.#size, this.#look] = [key, size, look];
    this.#isUpright = size.height > 1.1 * size.width;
    this.canvas.width = Math.round(size.width * devicePixelRatio);
    this.canvas.height = Math.round(size.height * devicePixelRatio);
    this.#wires = wiresOf(shown.map((visible) => [visible])).filter(({ from, to }) => from !== to);
    const aspect = this.#isUpright ? size.height / size.width : size.width / size.height;
    this.#spread = Math.min(2, Math.max(1, 1.8 / aspect));
    this.#stacks = stacksOf(this.#wiring, shown, this.#isUpright, this.#spread).map((stack) => ({
      ...stack,
      painter: new Painter(stack.slices),
    }));
    this.#fit = this.#fitting();
    this.spoil();
  }

  /**
   * @param {Camera} camera
   * @param {Map<string, number>} raised for some layers, a map to draw in front of the others
   * @returns {Surface}
   */
  draw(camera, raised) {
    const context = this.#context;
    const { scale, x, y } = this.#fit;
    const { width, height } = this.#size;
    const view = new DOMMatrix()
      .translate((0.5 + camera.x) * width, (0.5 + camera.y) * height)
      .scale3d(camera.zoom)
      .translate(x, y)
      .scale3d(scale)
      .multiply(rotationOf(camera));
    if (!this.#isColoured) this.#colour();
    // All slices are parallel, so their order along z is their order from any side.
    const slices = this.#stacks
      .flatMap(({ layer, slices, painter }) =>
        slices.map((slice) => {
          const lift = raised.get(layer.name) === layer.first + slice.index ? 1e6 : 0;
          return { layer, slice, painter, depth: slice.z * view.m33 + lift };
        }),
      )
      .sort((a, b) => a.depth - b.depth);
    const toDevice = new DOMMatrix().scale(devicePixelRatio);
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.strokeStyle = this.#look.muted;
    context.lineWidth = 0.6;
    const spots = slices.map(({ layer, slice, painter }) => {
      const { index, rows, columns, cell } = slice;
      const { a, b, c, d, e, f } = view.translate(slice.x, slice.y, slice.z).scale(cell);
      const matrix = new DOMMatrix([a, b, c, d, e, f]);
      const spot = spotOf(layer, slice, matrix);
      context.setTransform(toDevice.multiply(matrix));
      painter.paint(context, [{ index, rows, columns, x: 0, y: 0, cell: 1 }]);
      context.setTransform(toDevice);
      context.stroke(new Path2D(outline(spot)));
      return spot;
    });
    this.#join(view, scale * camera.zoom);
    this.#name(view, scale * camera.zoom);
    return new Surface(spots);
  }

  #colour() {
    for (const { layer, painter } of this.#stacks) {
      const values = this.#shading.values(layer);
      if (values) painter.colour(values, this.#shading.scale(layer), this.#shading.limits(layer));
    }
    this.#isColoured = true;
  }

  /**
   * Arcs for the connections that pass other layers by.
   * @param {DOMMatrix} view
   * @param {number} scale
   */
  #join(view, scale) {
    const context = this.#context;
    context.lineWidth = 1.5;
    for (const { from, to, isSkip } of this.#wires) {
      const [start, end] = [from, to].map((visible) =>
        view.transformPoint(this.#stacks.find(({ layer }) => layer.name === visible.name)?.anchor),
      );
      const sag = 150 * scale + 30;
      const [x, y] = this.#isUpright ? [-sag, 0] : [0, sag];
      context.strokeStyle = isSkip ? this.#look.accent : this.#look.muted;
      context.beginPath();
      context.moveTo(start.x, start.y);
      context.bezierCurveTo(start.x + x, start.y + y, end.x + x, end.y + y, end.x, end.y);
      context.stroke();
    }
  }

  /**
   * Names the layers and classes. A name that would run into an earlier one is left out.
   * @param {DOMMatrix} view
   * @param {number} scale
   */
  #name(view, scale) {
    const context = this.#context;
    const { font, text } = this.#look;
    const size = (0.8 * this.#look.rem) / devicePixelRatio;
    /** @type {DOMRect[]} */
    const taken = [];
    context.fillStyle = text;
    context.textBaseline = "middle";
    context.textAlign = "center";
    context.font = `600 ${size}px ${font}`;
    for (const { layer, anchor } of this.#stacks) {
      const { x, y } = view.transformPoint(anchor);
      const name = layer.fold?.id ?? layer.name;
      const { width } = context.measureText(name);
      const left = this.#isUpright ? Math.max(2, x - width - size / 2) : x - width / 2;
      const tops = this.#isUpright ? [y - size / 2] : [y + size / 2, y + 1.6 * size];
      const box = tops
        .map((top) => new DOMRect(left, top, width + 3, size))
        .find((own) => !taken.some((other) => overlap(own, other)));
      if (!box) continue;
      taken.push(box);
      context.fillText(name, left + width / 2, box.top + size / 2);
    }
    context.font = `${Math.min(1.4 * size, Math.max(0.75 * size, 20 * scale))}px ${font}`;
    for (const { slices } of this.#stacks.filter(({ labelled }) => labelled)) {
      for (const { index, x, y, cell } of slices) {
        const beside = this.#isUpright
          ? { x: x + cell / 2, y: y - 16 }
          : { x: x - 12, y: y + cell / 2 };
        const point = view.transformPoint(beside);
        context.fillText(this.#wiring.classes[index], point.x, point.y);
      }
    }
  }

  #fitting() {
    const rotation = rotationOf(this.firstCamera);
    const corners = this.#stacks.flatMap(({ slices }) =>
      slices.flatMap(({ x, y, z, rows, columns, cell }) =>
        [0, 1, 2, 3].map((i) =>
          rotation.transformPoint({
            x: x + (i % 2) * columns * cell,
            y: y + (i >> 1) * rows * cell,
            z,
          }),
        ),
      ),
    );
    const [[left, right], [top, bottom]] = [corners.map((p) => p.x), corners.map((p) => p.y)].map(
      (all) => [Math.min(...all), Math.max(...all)],
    );
    const rem = this.#look.rem / devicePixelRatio;
    // Names need room: before the layers when they run down, and otherwise below them.
    const [names, across, down] = this.#isUpright ? [3.2 * rem, 1, 0] : [1.5 * rem, 0, 1];
    const scale = Math.min(
      (this.#size.width - 2 * rem - across * names) / (right - left),
      (this.#size.height - 2 * rem - down * names) / (bottom - top),
    );
    return {
      scale,
      x: (across * names - (left + right) * scale) / 2,
      y: (-down * names - (top + bottom) * scale) / 2,
    };
  }
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
