/** The drawing surface: turns pointers into strokes, and shows the scene and the input's frame. */

import { contextOf, make, watchSize } from "../../common/dom.js";
import { pending } from "../../common/tasks.js";

/** @import {Drawing, Point} from "./drawing.js" */

/** @typedef {{width: number, erase: boolean}} Tool */

const GROUND = "#000";
const INK = "#fff";
const FRAME = "#4fd1c0";
/** The `buttons` bit of a stylus turned over. */
const ERASER_END = 32;
/** An eraser as narrow as the pen would have to retrace it exactly. */
const ERASER_WIDENING = 1.6;

export class Pad {
  /** Called when a stroke has ended. */
  onLift = () => {};

  #canvas;
  #context;
  #side;
  #cutAway;
  #drawing;
  /** @type {{id: number, last: Point, box: DOMRect | null} | null} */
  #pointer = null;
  /** @type {DOMRect | null} */
  #frame = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} side the pad's side in its own units, whatever its size on screen
   * @param {Drawing} drawing
   * @param {() => Tool | null} tool none while the pad is only looked at
   */
  constructor(canvas, side, drawing, tool) {
    this.#canvas = canvas;
    this.#context = contextOf(canvas);
    this.#side = side;
    this.#cutAway = chequers(this.#context);
    this.#drawing = drawing;
    canvas.addEventListener("pointerdown", (event) => this.#down(event, tool()));
    // A plain move is held back until the next frame; where raw ones exist, they come at once.
    let hasRawMoves = false;
    canvas.addEventListener("pointerrawupdate", (event) => {
      hasRawMoves = true;
      this.#move(/** @type {PointerEvent} */ (event));
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!hasRawMoves) this.#move(event);
    });
    canvas.addEventListener("pointerup", (event) => this.#move(event));
    canvas.addEventListener("lostpointercapture", (event) => {
      if (event.pointerId !== this.#pointer?.id) return;
      this.lift();
      this.onLift();
    });
    // Measuring the pad at every move would force a layout each time; only these can shift it.
    for (const type of ["scroll", "resize"]) {
      addEventListener(type, () => {
        if (this.#pointer) this.#pointer.box = null;
      });
    }
    watchSize(canvas, () => {
      canvas.width = canvas.height = Math.round(canvas.clientWidth * devicePixelRatio);
      this.#paint();
    });
  }

  get isDown() {
    return this.#pointer !== null;
  }

  /** Ends the stroke under way, before something else replaces the scene. */
  lift() {
    this.#pointer = null;
  }

  /** @param {DOMRect | null} frame the part of the pad that the network receives */
  outline(frame) {
    this.#frame = frame;
    this.refresh();
  }

  refresh() {
    if (pending.has(this)) return;
    pending.add(this);
    requestAnimationFrame(() => this.#paint());
  }

  /**
   * @param {PointerEvent} event
   * @param {Tool | null} tool
   */
  #down(event, tool) {
    const turnedOver = (event.buttons & ERASER_END) !== 0;
    if (!tool || this.#pointer || (event.button !== 0 && !turnedOver)) return;
    const erase = tool.erase || turnedOver;
    if (erase && this.#drawing.isEmpty) return;
    this.#canvas.setPointerCapture(event.pointerId);
    const box = this.#canvas.getBoundingClientRect();
    const last = this.#locate(event, box);
    this.#pointer = { id: event.pointerId, last, box };
    const width = Math.round(tool.width * (erase ? ERASER_WIDENING : 1));
    this.#drawing.begin({ points: [last], width, erase });
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pointer = this.#pointer;
    if (pointer?.id !== event.pointerId) return;
    pointer.box ??= this.#canvas.getBoundingClientRect();
    // Coalesced events exist only on secure pages, and only for moves.
    const events = event.getCoalescedEvents?.() ?? [];
    const points = [];
    for (const each of events.length ? events : [event]) {
      const point = this.#locate(each, pointer.box);
      if (Math.hypot(point[0] - pointer.last[0], point[1] - pointer.last[1]) < 1) continue;
      points.push(point);
      pointer.last = point;
    }
    if (points.length) this.#drawing.extend(points);
  }

  /**
   * @param {PointerEvent} event
   * @param {DOMRect} box
   * @returns {Point}
   */
  #locate(event, box) {
    const onPad = (/** @type {number} */ fraction) => Math.round(fraction * this.#side * 10) / 10;
    return [
      onPad((event.clientX - box.left) / box.width),
      onPad((event.clientY - box.top) / box.height),
    ];
  }

  #paint() {
    pending.delete(this);
    const context = this.#context;
    const { picture, strokes } = this.#drawing.scene;
    const toCanvas = new DOMMatrix().scale(this.#canvas.width / this.#side);
    context.setTransform(toCanvas);
    context.fillStyle = GROUND;
    context.fillRect(0, 0, this.#side, this.#side);
    if (picture) {
      context.setTransform(toCanvas.multiply(picture.previewToPad));
      context.imageSmoothingEnabled = picture.previewToPad.a < 3;
      context.drawImage(picture.preview, 0, 0);
      context.setTransform(toCanvas);
    }
    context.lineCap = context.lineJoin = "round";
    for (const { points, width, erase } of strokes) {
      context.strokeStyle = picture ? this.#cutAway : erase ? GROUND : INK;
      context.lineWidth = width;
      context.beginPath();
      // Browsers drop a line of no length, so a dot starts a hair to one side.
      context.moveTo(points[0][0] + 0.01, points[0][1]);
      for (const [x, y] of points) context.lineTo(x, y);
      context.stroke();
    }
    if (this.#frame) this.#paintFrame(this.#frame);
  }

  /**
   * A side that lies beyond the pad is drawn dashed along its edge.
   * @param {DOMRect} frame
   */
  #paintFrame({ left, top, right, bottom }) {
    const context = this.#context;
    const inset = 4;
    const inside = (/** @type {number} */ at) => Math.min(Math.max(at, inset), this.#side - inset);
    context.strokeStyle = FRAME;
    context.lineWidth = 1.5;
    for (const [at, x0, y0, x1, y1] of [
      [top, left, top, right, top],
      [bottom, left, bottom, right, bottom],
      [left, left, top, left, bottom],
      [right, right, top, right, bottom],
    ]) {
      context.setLineDash(at < -0.5 || at > this.#side + 0.5 ? [2, 6] : []);
      context.beginPath();
      context.moveTo(inside(x0), inside(y0));
      context.lineTo(inside(x1), inside(y1));
      context.stroke();
    }
    context.setLineDash([]);
  }
}

/**
 * What the eraser leaves on a picture. A plain colour could pass for ink on some paper.
 * @param {CanvasRenderingContext2D} context
 * @returns {CanvasPattern | string}
 */
function chequers(context) {
  const tile = contextOf(Object.assign(make("canvas", ""), { width: 10, height: 10 }));
  tile.fillStyle = "#555";
  tile.fillRect(0, 0, 10, 10);
  tile.fillStyle = "#777";
  tile.fillRect(0, 0, 5, 5);
  tile.fillRect(5, 5, 5, 5);
  return context.createPattern(tile.canvas, "repeat") ?? GROUND;
}
