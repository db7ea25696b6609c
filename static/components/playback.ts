/** An animation that can be paused, and its button. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { animate } from "../common/motion.ts";
import { _ } from "../common/text.ts";

export class Playback {
  #halt = signal<(() => void) | null>(null);

  /** @param step gets the share of the time that has passed, and last 1 */
  play(milliseconds: number, step: (share: number) => void) {
    this.pause();
    this.#halt.value = animate(milliseconds, (share) => {
      if (share === 1) this.pause();
      step(share);
    });
  }

  pause() {
    this.#halt.peek()?.();
    this.#halt.value = null;
  }

  button(play: () => void, pause = () => this.pause()) {
    const isPlaying = !!this.#halt.value;
    return html`<button class="button unpictured" @click=${isPlaying ? pause : play}
      >${isPlaying ? _("Pause") : _("Play")}</button>`;
  }
}
