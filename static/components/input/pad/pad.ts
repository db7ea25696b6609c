/** The drawing surface: turns pointers into strokes, and shows the scene and the input's frame. */

import { contextOf, make, watchSize } from "../../../common/dom.ts";
import { pending } from "../../../common/tasks.ts";
import type { Drawing, Point } from "./drawing.ts";

export type Tool = { width: number; erase: boolean };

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
  #pointer: { id: number; last: Point; box: DOMRect | null } | null = null;
  #frame: DOMRect | null = null;

  /**
   * @param side the pad's side in its own units, whatever its size on screen
   * @param tool none while the pad is only looked at
   */
  constructor(canvas: HTMLCanvasElement, side: number, drawing: Drawing, tool: () => Tool | null) {
    this.#canvas = canvas;
    this.#context = contextOf(canvas);
    this.#side = side;
    this.#cutAway = chequers(this.#context);
    this.#drawing = drawing;
    canvas.addEventListener("pointerdown", (event) => this.#down(event, tool()));
    // A plain move is held back until the next frame; where raw ones exist, they come at once.
    // In a frame, Chromium may give raw ones the coordinates of the page around it.
    let hasRawMoves = false;
    canvas.addEventListener("pointerrawupdate", (event) => {
      hasRawMoves = parent === self;
      if (hasRawMoves) this.#move(event as PointerEvent);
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

  /** @param frame the part of the pad that the network receives */
  outline(frame: DOMRect | null) {
    this.#frame = frame;
    this.refresh();
  }

  refresh() {
    if (pending.has(this)) return;
    pending.add(this);
    requestAnimationFrame(() => this.#paint());
  }

  #down(event: PointerEvent, tool: Tool | null) {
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

  #move(event: PointerEvent) {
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

  #locate(event: PointerEvent, box: DOMRect): Point {
    const onPad = (fraction: number) => Math.round(fraction * this.#side * 10) / 10;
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

  /** A side that lies beyond the pad is drawn dashed along its edge. */
  #paintFrame({ left, top, right, bottom }: DOMRect) {
    const context = this.#context;
    const inset = 4;
    const inside = (at: number) => Math.min(Math.max(at, inset), this.#side - inset);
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

/** What the eraser leaves on a picture. A plain colour could pass for ink on some paper. */
function chequers(context: CanvasRenderingContext2D): CanvasPattern | string {
  const tile = contextOf(Object.assign(make("canvas", ""), { width: 10, height: 10 }));
  tile.fillStyle = "#555";
  tile.fillRect(0, 0, 10, 10);
  tile.fillStyle = "#777";
  tile.fillRect(0, 0, 5, 5);
  tile.fillRect(5, 5, 5, 5);
  return context.createPattern(tile.canvas, "repeat") ?? GROUND;
}
