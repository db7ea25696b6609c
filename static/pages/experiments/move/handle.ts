/** The moved input, which can be dragged, and a slider for each way of moving it. */

import { paintPicture } from "../../../common/colours.ts";
import { find, setText } from "../../../common/dom.ts";
import type { Fields } from "../../../state/fragment.ts";

export type Transform = Record<"dx" | "dy" | "rotate" | "scale", number>;

const NAMES = ["dx", "dy", "rotate", "scale"] as const;
const UNITS = { dx: "", dy: "", rotate: "°", scale: "×" };

export class Handle {
  element = find("#handle", HTMLCanvasElement);
  #sliders = NAMES.map((name) => ({ name, slider: find(`#${name}`, HTMLInputElement) }));
  #changed;

  constructor(changed: (gesture?: string) => void) {
    this.#changed = changed;
    for (const { name, slider } of this.#sliders) {
      slider.addEventListener("input", () => {
        this.#label();
        changed(name);
      });
    }
    find("#put-back", HTMLElement).addEventListener("click", () =>
      this.set({ dx: 0, dy: 0, rotate: 0, scale: 1 }),
    );
    let grip: { x: number; y: number; dx: number; dy: number } | null = null;
    const canvas = this.element;
    canvas.addEventListener("pointerdown", ({ pointerId, clientX: x, clientY: y, button }) => {
      if (button) return;
      canvas.setPointerCapture(pointerId);
      grip = { x, y, ...this.transform };
    });
    canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
      if (!grip) return;
      const pixel = canvas.getBoundingClientRect().width / canvas.width;
      const [dx, dy] = [grip.dx + (clientX - grip.x) / pixel, grip.dy + (clientY - grip.y) / pixel];
      this.set({ dx, dy }, "drag");
    });
    canvas.addEventListener("lostpointercapture", () => (grip = null));
  }

  get transform() {
    const entries = this.#sliders.map(({ name, slider }) => [name, slider.valueAsNumber]);
    return Object.fromEntries(entries) as Transform;
  }

  /** The sliders round each value, and keep it in range. */
  set(change: Partial<Transform>, gesture?: string) {
    const before = JSON.stringify(this.transform);
    for (const { name, slider } of this.#sliders)
      slider.value = String(change[name] ?? slider.value);
    this.#label();
    if (JSON.stringify(this.transform) !== before) this.#changed(gesture);
  }

  show(pixels: number[][]) {
    const shape = [pixels.length, pixels[0].length];
    paintPicture(this.element, { shape, values: Float32Array.from(pixels.flat()) });
  }

  fields() {
    return Object.fromEntries(
      this.#sliders.map(({ name, slider: { value, defaultValue } }) => [
        name,
        value !== defaultValue && value,
      ]),
    );
  }

  restore(fields: Fields) {
    for (const { name, slider } of this.#sliders) {
      const fits = (n: number) => n >= Number(slider.min) && n <= Number(slider.max);
      const given = fields.take(name, (text) => (text && fits(Number(text)) ? Number(text) : null));
      slider.value = String(given ?? slider.defaultValue);
    }
    this.#label();
  }

  #label() {
    for (const { name, slider } of this.#sliders) {
      setText(find(`#${name}-value`, HTMLElement), slider.value.replace("-", "−") + UNITS[name]);
    }
  }
}
