/** The moved input, which can be dragged, and a slider for each way of moving it. */

import { paintPicture } from "../../common/colours.js";
import { find, setText } from "../../common/dom.js";

/** @import {Fields} from "../../common/fragment.js" */

/** @typedef {Record<"dx" | "dy" | "rotate" | "scale", number>} Transform */

const NAMES = /** @type {const} */ (["dx", "dy", "rotate", "scale"]);
const UNITS = { dx: "", dy: "", rotate: "°", scale: "×" };

export class Handle {
  element = find("#handle", HTMLCanvasElement);
  #sliders = NAMES.map((name) => ({ name, slider: find(`#${name}`, HTMLInputElement) }));
  #changed;

  /** @param {(gesture?: string) => void} changed */
  constructor(changed) {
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
    /** @type {{x: number, y: number, dx: number, dy: number} | null} */
    let grip = null;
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
    return /** @type {Transform} */ (Object.fromEntries(entries));
  }

  /**
   * The sliders round each value, and keep it in range.
   * @param {Partial<Transform>} change
   * @param {string} [gesture]
   */
  set(change, gesture) {
    const before = JSON.stringify(this.transform);
    for (const { name, slider } of this.#sliders)
      slider.value = String(change[name] ?? slider.value);
    this.#label();
    if (JSON.stringify(this.transform) !== before) this.#changed(gesture);
  }

  /** @param {number[][]} pixels */
  show(pixels) {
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

  /** @param {Fields} fields */
  restore(fields) {
    for (const { name, slider } of this.#sliders) {
      const fits = (/** @type {number} */ n) => n >= Number(slider.min) && n <= Number(slider.max);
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
