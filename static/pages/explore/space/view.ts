/** The 3D view: keeps its volumes, cells, traces and camera in step with the page, and draws on change. */

import { find } from "../../../common/dom.ts";
import { Refusal } from "../../../common/errors.ts";
import { animate, eased, reducedMotion } from "../../../common/motion.ts";
import { LatestTask, pending } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import type { Marks, StageParts } from "../stage/types.ts";
import { entryOf } from "../visible-layers.ts";
import type { Unit } from "../wiring.ts";
import type { Camera } from "./camera.ts";
import { Cells } from "./cells.ts";
import { Labels } from "./labels.ts";
import { Orbit } from "./orbit.ts";
import { adjusted, framing, type Pose, Projection, poseBetween } from "./projection.ts";
import { Renderer } from "./renderer.ts";
import { contributionsOf, sceneryOf, tracesOf } from "./traces.ts";
import { type Volume, volumesOf } from "./volumes.ts";

const GLIDE_MS = 900;
/** How the camera starts, in degrees: on the whole network, across or upright, and on one layer. */
const ANGLES = {
  across: { yaw: -12, pitch: 33 },
  upright: { yaw: -40, pitch: 7 },
  near: { yaw: -42, pitch: 30 },
};
/** Room for the labels, in rem: at the left, the top, the right and the bottom. */
const MARGINS = { across: [1, 2.4, 2, 2.8], upright: [3.9, 0.5, 4.6, 1.8] };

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
  #glide: { from: Pose; share: number; stop: () => void } | null = null;
  #size = { width: 0, height: 0, rem: 0, top: 0 };
  #arranged = "";
  #marks: Marks = { traced: null, field: null, selection: null, hover: null, playing: false };
  /** What the API was sent for the values now shown. */
  #input = {};
  /** To the traced unit. */
  #contributions = { key: "", input: {}, values: null as number[] | null };
  #asking = new LatestTask();
  #due = { frame: 0, cells: true, traces: true };

  constructor(parts: StageParts) {
    this.#parts = parts;
    // The picture is kept after it is shown, so that it can be saved.
    const gl = this.canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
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
      const layer = this.#labels?.layerAt(x, y);
      if (layer && !this.orbit.hasDragged) this.orbit.glideTo(layer);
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
      this.#due.cells ||= focus !== before.focus;
    });
  }

  get firstCamera(): Camera {
    const whole = this.#subject.length === this.volumes.length;
    const angles = this.#isUpright ? ANGLES.upright : whole ? ANGLES.across : ANGLES.near;
    return { ...angles, zoom: 1, x: 0, y: 0 };
  }

  /** Builds the scene, unless nothing has changed that matters to that. */
  arrange() {
    const { wiring, visibleLayers, store } = this.#parts;
    const { clientWidth: width, clientHeight: height } = this.element;
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const top = find(".camera", HTMLElement, this.element).offsetHeight;
    const layers = visibleLayers.layers.map((visible) => [entryOf(visible), visible.fold?.id]);
    const key = JSON.stringify([layers, width, height, rem, top, devicePixelRatio]);
    if (key !== this.#arranged && width && height) {
      this.#arranged = key;
      this.#size = { width, height, rem, top };
      this.canvas.width = Math.round(width * devicePixelRatio);
      this.canvas.height = Math.round(height * devicePixelRatio);
      this.volumes = volumesOf(visibleLayers.layers, this.#isUpright);
      this.#cells = new Cells(this.volumes);
      const host = find(".labels", HTMLElement, this.element);
      this.#labels = new Labels(host, wiring, this.volumes, this.#isUpright);
      this.#renderer.setMesh("scenery", sceneryOf(this.volumes, Number(this.#isUpright)));
    }
    // It opens from the front, as the flat view is, and turns to show its depth.
    const opens = !this.#projection && !this.#glide && !store.state.camera && this.volumes.length;
    if (opens) this.#glideFrom({ ...this.#pose, yaw: 0, pitch: 0 });
    this.redraw({ cells: true, traces: true });
  }

  /** @param input what the API was sent for the values that are now here */
  show(input: object) {
    this.#input = input;
    this.#askForContributions();
    this.redraw({ cells: true });
  }

  mark(marks: Marks) {
    const { selection, hover, playing } = this.#marks;
    const isOther = selection !== marks.selection || playing !== marks.playing;
    if (!isOther && hover === marks.hover) return;
    this.#marks = marks;
    this.#askForContributions();
    this.redraw({ traces: true, ...(isOther && { cells: true }) });
  }

  pick(x: number, y: number): Unit | null {
    return this.#projection && this.#cells.pick(this.#projection.eye, this.#projection.ray(x, y));
  }

  /** @param stale what has changed besides the camera */
  redraw(stale?: { cells?: true; traces?: true }) {
    Object.assign(this.#due, stale);
    if (this.#parts.store.state.view !== "3d") return;
    pending.add(this);
    this.#due.frame ||= requestAnimationFrame(() => this.#draw());
  }

  get #isUpright() {
    return this.#size.height > 1.05 * this.#size.width;
  }

  /** The layer in focus with what it reads, or else all. */
  get #subject() {
    const { focus } = this.#parts.store.state;
    const own = this.volumes.find(({ layer }) => layer.name === focus)?.layer;
    return this.volumes.filter(
      ({ layer }) => !own || layer === own || own.sources.includes(layer.name),
    );
  }

  get #pose() {
    const { width, height, rem, top: bar } = this.#size;
    const margins = MARGINS[this.#isUpright ? "upright" : "across"];
    const [left, top, right, bottom] = margins.map((n) => n * rem);
    const frame = {
      left,
      top: bar + top,
      width: width - left - right,
      height: height - bar - top - bottom,
    };
    const boxes = this.#subject.map(({ box }) => box);
    return adjusted(framing(boxes, this.firstCamera, frame), this.orbit.camera, this.#size);
  }

  #glideFrom(from: Pose | undefined) {
    this.#glide?.stop();
    this.#glide = null;
    if (!from || reducedMotion.matches) return;
    const glide = { from, share: 0, stop: () => {} };
    glide.stop = animate(GLIDE_MS, (share) => {
      glide.share = eased(share);
      if (share === 1) this.#glide = null;
      this.#draw();
    });
    this.#glide = glide;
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
      this.redraw({ traces: true });
    };
    this.#asking.run(ask, () => {});
  }

  #draw() {
    const { wiring, activations, store } = this.#parts;
    const { frame, cells, traces } = this.#due;
    const glide = this.#glide;
    cancelAnimationFrame(frame);
    this.#due.frame = 0;
    pending[glide ? "add" : "delete"](this);
    if (store.state.view !== "3d" || !this.volumes.length) return;
    this.#due = { frame: 0, cells: false, traces: false };
    if (cells) {
      this.#cells.paint(activations, wiring, this.#marks, this.#subject);
      this.#renderer.setCells(this.#cells);
    }
    if (traces) {
      const scene = { wiring, volumes: this.volumes, axis: Number(this.#isUpright) };
      this.#renderer.setMesh("traces", tracesOf(scene, this.#marks, this.#contributions.values));
    }
    const pose = glide ? poseBetween(glide.from, this.#pose, glide.share) : this.#pose;
    this.#projection = new Projection(pose);
    this.#renderer.draw(this.#projection, this.#size);
    const { width, height, top } = this.#size;
    const inFocus = this.#subject.map(({ layer }) => layer.name);
    this.#labels?.place(this.#projection, { left: 0, top, width, height: height - top }, inFocus);
  }
}
