/** The controls below a lesson's figure. */

import { make, setText } from "../../common/dom.ts";
import { animate, reducedMotion } from "../../common/motion.ts";
import { _, counted } from "../../common/text.ts";

const STEP_MS = 900;

export class Slider {
  #input = make("input", "");
  #shown = make("b", "");
  #format;
  #changed;
  element;

  /** @param range of whole numbers */
  constructor(
    label: string,
    {
      min = 0,
      max,
      value = min,
      format = counted,
    }: { min?: number; max: number; value?: number; format?: (value: number) => string },
    changed: () => void,
  ) {
    this.#format = format;
    this.#changed = changed;
    Object.assign(this.#input, { type: "range", min, max, value });
    this.#input.addEventListener("input", () => this.set(this.value));
    this.#shown.ariaHidden = "true";
    this.element = make("label", "slider", label, this.#input, this.#shown);
    this.#label();
  }

  get value() {
    return this.#input.valueAsNumber;
  }

  set(value: number) {
    this.#input.valueAsNumber = value;
    this.#label();
    this.#changed();
  }

  /** A button that steps it from end to end, and the same for a figure's `motion`. */
  player() {
    const button = make("button", "button", _("Play"));
    const [min, max] = [this.#input.min, this.#input.max].map(Number);
    let halt: (() => void) | null = null;
    let wasPaused = false;
    const stop = () => {
      halt?.();
      halt = null;
      setText(button, _("Play"));
    };
    const play = (isPaused = false) => {
      stop();
      const from = this.value < max && isPaused ? this.value : min;
      this.set(from);
      setText(button, _("Pause"));
      halt = animate(STEP_MS * (max - from), (share) => {
        const value = from + Math.floor(share * (max - from));
        if (value !== this.value) this.set(value);
        if (share === 1) stop();
      });
    };
    button.addEventListener("click", () => {
      if (halt) stop();
      else play(wasPaused);
      wasPaused = !halt;
    });
    this.#input.addEventListener("input", stop);
    return { button, stop, start: () => reducedMotion.matches || play() };
  }

  #label() {
    this.#input.ariaValueText = this.#format(this.value).replace("-", "−");
    setText(this.#shown, this.#input.ariaValueText);
  }
}

export function toggle(
  label: string,
  changed: () => void,
): { element: HTMLElement; box: HTMLInputElement } {
  const box = Object.assign(make("input", ""), { type: "checkbox", role: "switch" });
  box.addEventListener("change", changed);
  return { element: make("label", "", box, label), box };
}
