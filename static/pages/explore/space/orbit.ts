/** Moves the 3D view's camera by mouse, touch, keys and buttons. */

import type { Store } from "../store.ts";
import { bounded, type Camera, zoomed } from "./camera.ts";
import type { Volume } from "./volumes.ts";

/** What the camera looks at. */
interface Scene {
  element: HTMLElement;
  canvas: HTMLCanvasElement;
  volumes: Volume[];
  firstCamera: Camera;
}

const DEGREES_PER_PIXEL = 0.35;
/** A press that strays no further than this is a click. */
const SLOP = 5;
const KEY_STEP = { pixels: 18, zoom: 1.25 };
const DIRECTIONS: Record<string, number[]> = { w: [0, -1], a: [-1, 0], s: [0, 1], d: [1, 0] };
/** A presenter's clicker sends the page keys. */
const STEPS: Record<string, number> = { "[": -1, "]": 1, PageUp: -1, PageDown: 1 };

export class Orbit {
  /** Whether the newest press has moved the camera, and so is no click. */
  hasDragged = false;

  #space;
  #store;
  #pointers: Map<number, { x: number; y: number }> = new Map();

  constructor(space: Scene, store: Store) {
    this.#space = space;
    this.#store = store;
    const { canvas, element } = space;
    canvas.addEventListener("pointerdown", ({ pointerId, x, y }) => {
      canvas.setPointerCapture(pointerId);
      this.#pointers.set(pointerId, { x, y });
      this.hasDragged = this.#pointers.size > 1;
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", (event) =>
      this.#pointers.delete(event.pointerId),
    );
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    for (const button of element.querySelectorAll<HTMLElement>("[data-key]"))
      button.addEventListener("click", () => this.press(button.dataset.key ?? "", false));
  }

  get isDragging() {
    return this.hasDragged && this.#pointers.size > 0;
  }

  get camera(): Camera {
    return this.#store.state.camera ?? this.#space.firstCamera;
  }

  /** @returns whether the key is one of the camera's */
  press(key: string, shift: boolean): boolean {
    const direction = DIRECTIONS[key.toLowerCase()]?.map((sign) => sign * KEY_STEP.pixels);
    if (direction) this.#move((shift ? this.#panned : this.#turned)(direction[0], direction[1]));
    else if (key === "+" || key === "=") this.#move(zoomed(this.camera, KEY_STEP.zoom));
    else if (key === "-") this.#move(zoomed(this.camera, 1 / KEY_STEP.zoom));
    else if (key === "0") this.glideTo(null);
    else if (key in STEPS) this.#step(STEPS[key]);
    else return false;
    return true;
  }

  /** @param focus a layer, or none for the whole network */
  glideTo(focus: string | null) {
    this.#store.update({ camera: null, focus }, "camera");
  }

  /** The whole network comes before the first layer, and after the last. */
  #step(by: number) {
    const stops = [null, ...this.#space.volumes.map(({ layer }) => layer.name)];
    const now = Math.max(0, stops.indexOf(this.#store.state.focus));
    this.glideTo(stops.at((now + by) % stops.length) ?? null);
  }

  #drag({ pointerId, x, y, buttons, shiftKey }: PointerEvent) {
    const last = this.#pointers.get(pointerId);
    if (!last) return;
    const dx = x - last.x;
    const dy = y - last.y;
    if (!this.hasDragged && Math.hypot(dx, dy) < SLOP) return;
    this.hasDragged = true;
    this.#pointers.set(pointerId, { x, y });
    const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const [before, now] = [last, { x, y }].map((p) => Math.hypot(p.x - other.x, p.y - other.y));
      const middle = this.#fromMiddle((x + other.x) / 2, (y + other.y) / 2);
      this.#move(zoomed(this.#panned(dx / 2, dy / 2), now / before || 1, ...middle));
    } else {
      this.#move((shiftKey || buttons > 1 ? this.#panned : this.#turned)(dx, dy));
    }
  }

  #wheel(event: WheelEvent) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 32 : 1);
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
    const factor = Math.exp(-pixels / (event.ctrlKey ? 100 : 500));
    this.#move(zoomed(this.camera, factor, ...this.#fromMiddle(event.x, event.y)));
  }

  #turned = (dx: number, dy: number): Camera => {
    const { yaw, pitch } = this.camera;
    return {
      ...this.camera,
      yaw: yaw + dx * DEGREES_PER_PIXEL,
      pitch: pitch + dy * DEGREES_PER_PIXEL,
    };
  };

  #panned = (dx: number, dy: number): Camera => {
    const { clientWidth, clientHeight } = this.#space.canvas;
    const { x, y } = this.camera;
    return { ...this.camera, x: x + dx / clientWidth, y: y + dy / clientHeight };
  };

  #fromMiddle(x: number, y: number) {
    const { left, top, width, height } = this.#space.canvas.getBoundingClientRect();
    return [(x - left) / width - 0.5, (y - top) / height - 0.5];
  }

  #move(camera: Camera) {
    this.#store.update({ camera: bounded(camera) }, "camera");
  }
}
