/** The controls below a lesson's figure. A view that reads one's value follows it. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { reducedMotion } from "../../common/motion.ts";
import { counted } from "../../common/text.ts";
import { Playback } from "../../components/playback.ts";

const STEP_MS = 900;

/** Of whole numbers. */
interface Range {
  min?: number;
  max: number;
  /** What it shows until it is moved; by default, the least. */
  value?: number | (() => number);
  format?: (value: number) => string;
}

export class Slider {
  #chosen = signal<number | null>(null);
  #playback = new Playback();
  #label;
  #range: Required<Range>;

  constructor(label: string, { min = 0, max, value = min, format = counted }: Range) {
    this.#label = label;
    this.#range = { min, max, value, format };
  }

  get value() {
    const { value } = this.#range;
    return this.#chosen.value ?? (typeof value === "number" ? value : value());
  }

  set value(value: number) {
    this.#chosen.value = value;
  }

  view() {
    const { min, max, format } = this.#range;
    const text = format(this.value).replace("-", "−");
    const move = ({ target }: Event) => {
      // Pausing draws the slider again, at its old value.
      this.value = (target as HTMLInputElement).valueAsNumber;
      this.#playback.pause();
    };
    return html`
      <label class="slider">
        ${this.#label}
        <input type="range" min=${min} max=${max} .value=${live(String(this.value))}
          aria-valuetext=${text} @input=${move}>
        <b aria-hidden="true">${text}</b>
      </label>`;
  }

  /** A button that steps it from end to end. It also serves as a figure's `motion`. */
  player() {
    const { min, max } = this.#range;
    let wasPaused = false;
    const stop = () => this.#playback.pause();
    const play = () => {
      const from = wasPaused && this.value < max ? this.value : min;
      wasPaused = false;
      this.value = from;
      this.#playback.play(STEP_MS * (max - from), (share) => {
        this.value = from + Math.floor(share * (max - from));
      });
    };
    const pause = () => {
      wasPaused = true;
      stop();
    };
    const view = () => this.#playback.button(play, pause);
    return { view, stop, start: () => reducedMotion.matches || play() };
  }
}

export function toggle(label: string) {
  const isOn = signal(false);
  const flip = ({ target }: Event) => (isOn.value = (target as HTMLInputElement).checked);
  const view = () =>
    html`<label><input type="checkbox" role="switch" @change=${flip}>${label}</label>`;
  return { isOn, view };
}
