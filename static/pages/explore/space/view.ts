/** The 3D view: keeps its volumes, cells, traces and camera in step with the page, and draws on change. */

import { render } from "lit";
import { argmax } from "../../../common/arrays.ts";
import { find } from "../../../common/dom.ts";
import { Refusal } from "../../../common/errors.ts";
import { eased, reducedMotion } from "../../../common/motion.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import { isLabelled, roomForNames } from "../stage/blocks.ts";
import type { Marks, StageParts } from "../stage/types.ts";
import { entryOf, type VisibleLayer } from "../visible-layers.ts";
import type { Unit } from "../wiring.ts";
import type { Camera } from "./camera.ts";
import { Cells } from "./cells.ts";
import type { Detail } from "./detail.ts";
import { type Change, Frames } from "./frames.ts";
import { Labels } from "./labels.ts";
import { FLOWS, volumesOf } from "./layout.ts";
import { legendOf } from "./legend.ts";
import { Orbit } from "./orbit.ts";
import { adjusted, framing, type Pose, Projection, poseBetween } from "./projection.ts";
import { Renderer } from "./renderer.ts";
import { contributionsOf, sceneryOf, threadsOf, tracesOf } from "./traces.ts";
import type { Volume } from "./volumes.ts";

const GLIDE_MS = 900;
/** The layers run across if the view is this many pixels wider than it is high, and else down. */
const WIDE = 80;
/** Room for the labels, in their own em: at the left, the top, the right and the bottom. */
const MARGINS = { across: [1, 3, 3.4, 1.8], down: [5.4, 0.5, 3.4, 2.1] };

/** The layer in focus with what it reads, or else all. */
function subjectOf(layers: VisibleLayer[], focus: string | null) {
  const own = layers.find(({ name }) => name === focus);
  return layers.filter((layer) => !own || layer === own || own.sources.includes(layer.name));
}

export class SpaceView {
  orbit: Orbit;
  element = find("#space", HTMLElement);
  canvas = find("canvas", HTMLCanvasElement, this.element);
  volumes: Volume[] = [];

  #parts;
  #renderer;
  #cells = new Cells([]);
  #labels: Labels | null = null;
  /** As last drawn. */
  #projection: Projection | null = null;
  #glide: { from: Pose; start: number } | null = null;
  /** `foot` is the height of the row with the legend. */
  #size = { width: 0, height: 0, em: 0, foot: 0 };
  #covered: DOMRect[] = [];
  #arranged = "";
  #marks: Marks = { traced: null, field: null, selection: null, hover: null, playing: false };
  /** What the API was sent for the values now shown. */
  #input = {};
  /** To the traced unit. */
  #contributions = { key: "", input: {}, values: null as number[] | null };
  #asking = new LatestTask();
  #stale = { cells: true, traces: true };
  #frames = new Frames(
    (detail) => this.#draw(detail),
    () => this.orbit.isDragging,
  );

  constructor(parts: StageParts) {
    this.#parts = parts;
    // The picture is kept after it is shown, so that it can be saved.
    const gl = this.canvas.getContext("webgl2", { antialias: false, preserveDrawingBuffer: true });
    if (!gl)
      throw new Refusal(
        _(
          "The 3D view needs WebGL2, which this browser lacks or has switched off. This is the flat view.",
        ),
      );
    this.#renderer = new Renderer(gl);
    this.orbit = new Orbit(this, parts.store);
    // Labels let the pointer through, so that a drag may start on one.
    this.canvas.addEventListener("click", ({ x, y }) => {
      const label = this.orbit.hasDragged ? null : this.#labels?.at(x, y);
      const fold = label?.element.matches(".layer") && this.#layerNamed(label.layer)?.fold;
      if (fold) parts.store.fold(fold, false);
      else if (label) this.orbit.glideTo(label.layer);
    });
    // A phone takes the graphics card away from a page that is in the background.
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = new Renderer(gl);
      this.#arranged = "";
      this.arrange();
    });
    parts.store.subscribe(({ view, focus, camera }, before) => {
      if (view !== "3d") this.#projection = null;
      else if (focus !== before.focus || (before.camera && !camera))
        this.#glideFrom(this.#projection?.pose);
      if (view === "3d" && before.view === "3d" && focus !== before.focus) this.arrange();
    });
  }

  get firstCamera(): Camera {
    return { ...FLOWS[this.#flow].angles, zoom: 1, x: 0, y: 0 };
  }

  /** Builds the scene, unless nothing has changed that matters to that. */
  arrange() {
    const { visibleLayers, store } = this.#parts;
    const { clientWidth: width, clientHeight: height } = this.element;
    const host = find(".labels", HTMLElement, this.element);
    const em = Number.parseFloat(getComputedStyle(host).fontSize);
    const foot = find(".bottom", HTMLElement, this.element).offsetHeight;
    const layers = visibleLayers.layers.map((visible) => [entryOf(visible), visible.fold?.id]);
    const { focus } = store.state;
    const key = JSON.stringify([layers, focus, width, height, em, foot]);
    if (key !== this.#arranged && width && height) {
      this.#arranged = key;
      this.#size = { width, height, em, foot };
      this.element.dataset.flow = this.#flow;
      const subject = subjectOf(visibleLayers.layers, focus);
      this.volumes = volumesOf(visibleLayers.layers, subject, FLOWS[this.#flow], this.#frame);
      this.#cells = new Cells(this.volumes);
      // A layer's shape is told once the camera has gone to it.
      this.#labels = new Labels(host, this.#scene, subject.length < this.volumes.length);
      const tools = find(".camera", HTMLElement, this.element);
      const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = tools;
      this.#covered = [new DOMRect(offsetLeft, offsetTop, offsetWidth, offsetHeight)];
      this.#renderer.setPlates(this.volumes);
      this.#renderer.setMesh("threads", threadsOf(this.#scene));
      this.#renderer.setMesh("scenery", sceneryOf(this.#scene));
    }
    // It opens from the front, as the flat view is, and turns to show its depth.
    const opens = !this.#projection && !this.#glide && !store.state.camera && this.volumes.length;
    if (opens) this.#glideFrom({ ...this.#pose, yaw: 0, pitch: 0 });
    this.#request("mark", { cells: true, traces: true });
  }

  /** @param input what the API was sent for the values that are now here */
  show(input: object) {
    this.#input = input;
    this.#askForContributions();
    this.#request("step", { cells: true });
  }

  mark(marks: Marks) {
    const { selection, hover, playing } = this.#marks;
    const isOther = selection !== marks.selection || playing !== marks.playing;
    if (!isOther && hover === marks.hover) return;
    this.#marks = marks;
    this.#askForContributions();
    this.#request(marks.playing ? "step" : "mark", {
      traces: true,
      ...(isOther && { cells: true }),
    });
  }

  pick(x: number, y: number): Unit | null {
    return this.#projection && this.#cells.pick(this.#projection.eye, this.#projection.ray(x, y));
  }

  /** The camera has moved. */
  redraw() {
    this.#request(this.orbit.isDragging ? "move" : "step");
  }

  /** @param stale what has changed besides the camera */
  #request(change: Change, stale?: { cells?: true; traces?: true }) {
    Object.assign(this.#stale, stale);
    if (this.#parts.store.state.view === "3d") this.#frames.request(this.#glide ? "move" : change);
  }

  get #flow() {
    return this.#size.width - this.#size.height >= WIDE ? "across" : "down";
  }

  get #scene() {
    return { wiring: this.#parts.wiring, volumes: this.volumes, axis: FLOWS[this.#flow].axis };
  }

  #layerNamed(name?: string | null) {
    return this.volumes.find(({ layer }) => layer.name === name)?.layer;
  }

  get #subject() {
    const layers = this.volumes.map(({ layer }) => layer);
    const subject = subjectOf(layers, this.#parts.store.state.focus);
    return this.volumes.filter(({ layer }) => subject.includes(layer));
  }

  /** The part of the view that the layers may fill. */
  get #frame() {
    const { width, height, em, foot } = this.#size;
    const [left, top, right, bottom] = MARGINS[this.#flow].map((n) => n * em);
    const { wiring } = this.#parts;
    const hasNames =
      this.#flow === "across" && wiring.layers.some((one) => isLabelled(wiring, one));
    const names = hasNames ? roomForNames(wiring) * em : 0;
    return { left, top, width: width - left - right - names, height: height - foot - top - bottom };
  }

  get #pose() {
    const boxes = this.#subject.map(({ box }) => box);
    const { camera } = this.orbit;
    // At any angle all of it is in sight, and turning never makes it larger than it was at first.
    const { scale } = framing(boxes, this.firstCamera, this.#frame);
    return adjusted(framing(boxes, camera, this.#frame, scale), camera, this.#size);
  }

  #glideFrom(from: Pose | undefined) {
    this.#glide = from && !reducedMotion.matches ? { from, start: performance.now() } : null;
  }

  /** Where the eye is now, on its way to `#pose`. */
  #glided() {
    if (!this.#glide) return this.#pose;
    const { from, start } = this.#glide;
    const share = Math.min(1, (performance.now() - start) / GLIDE_MS);
    if (share < 1) this.#request("move");
    else this.#glide = null;
    return poseBetween(from, this.#pose, eased(share));
  }

  /** Until they have come, or if they cannot, the unit has its cone and no edges. */
  #askForContributions() {
    const { engine, wiring } = this.#parts;
    const { traced } = this.#marks;
    const input = this.#input;
    const before = this.#contributions;
    const key = traced ? `${traced.layer} ${traced.at}` : "";
    if (key === before.key && input === before.input) return;
    this.#contributions = { key, input, values: key === before.key ? before.values : null };
    if (!traced || this.#parts.store.state.view !== "3d") return this.#asking.cancel();
    const ask = async () => {
      const working = await engine.working(traced.layer, wiring.indicesOf(traced), input);
      if (key !== this.#contributions.key) return;
      this.#contributions.values = contributionsOf(working);
      this.#request("mark", { traces: true });
    };
    this.#asking.run(ask, () => {});
  }

  #draw({ isFull, ratio }: Detail) {
    const { wiring, activations, store } = this.#parts;
    if (store.state.view !== "3d" || !this.volumes.length) return false;
    const { cells, traces } = this.#stale;
    const { width, height, foot } = this.#size;
    const subject = this.#subject;
    this.#stale = { cells: false, traces: false };
    if (cells) {
      this.#cells.paint(activations, wiring, this.#marks, subject);
      this.#renderer.setCells(this.#cells);
      this.#labels?.showAnswer(this.#answer);
    }
    if (traces)
      this.#renderer.setMesh(
        "traces",
        tracesOf(this.#scene, this.#marks, this.#contributions.values),
      );
    if (cells || traces) this.#showLegend();
    for (const side of ["width", "height"] as const) {
      const pixels = Math.round(this.#size[side] * Math.min(ratio, devicePixelRatio));
      if (this.canvas[side] !== pixels) this.canvas[side] = pixels;
    }
    this.#projection = new Projection(this.#glided());
    const isNew = this.#renderer.draw(this.#projection, this.#size, isFull);
    const frame = { left: 0, top: 0, width, height: height - foot };
    const names = subject.map(({ layer }) => layer.name);
    this.#labels?.place(this.#projection, frame, names, this.#covered);
    return isNew;
  }

  /** The strongest unit of the last layer. An empty pad has no answer. */
  get #answer() {
    const { activations, wiring } = this.#parts;
    const first = this.#layerNamed(wiring.input.name);
    const last = this.volumes.at(-1)?.layer;
    const isEmpty = first && activations.values(first)?.every((value, _i, all) => value === all[0]);
    const scores = last && activations.values(last);
    return scores && !isEmpty ? argmax(scores) : -1;
  }

  #showLegend() {
    const { wiring, store } = this.#parts;
    const about = this.#marks.hover ?? this.#marks.selection;
    const layer = this.#layerNamed(about?.layer ?? store.state.focus);
    const legend = legendOf(this.#parts, layer, about ? wiring.channelOf(about) : 0);
    render(legend, find(".scale", HTMLElement, this.element));
  }
}
