/** The camera as a page's input. It lies over the pad, live or frozen, with a glow where the page wants one. */

import { effect, signal, untracked } from "@preact/signals-core";
import { html } from "lit";
import { find, make, setText } from "../../common/dom.ts";
import { track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import { Frame } from "../../engine/frame.ts";
import type { InputPanel } from "../input/panel.ts";
import type { OnPad } from "../input/reader.ts";
import { paint } from "../paint.ts";
import { CROSS, icon, iconButton, mount } from "../view.ts";
import { CameraStream } from "./stream.ts";

/** Of a frozen frame, which is looked at closely. */
const STILL_SIDE = 480;
const FLIP = "M4 9a6 6 0 0111-2.5M15.5 3v3.8h-3.8M16 11a6 6 0 01-11 2.5M4.5 17v-3.8h3.8";
const SUN =
  "M10 7a3 3 0 100 6 3 3 0 000-6M10 2.5V4M10 16v1.5M2.5 10H4M16 10h1.5M4.7 4.7l1 1M14.3 14.3l1 1M4.7 15.3l1-1M14.3 5.7l1-1";

export class Camera {
  mode = signal<"off" | "live" | "frozen">("off");
  /** Whether the user wants the glow. */
  hasGlow = signal(true);
  /** What the page says about the frame. */
  caption = signal("");
  /** It covers the pad, for the page to draw on. */
  overlay = make("canvas", "glow");

  #stream = new CameraStream();
  #still = make("canvas", "");
  /** The last that was taken. */
  #frame: Frame | null = null;
  #inputPanel;
  #sides;

  /** @param sides of the pad in its own units, and of a live frame in pixels */
  constructor(inputPanel: InputPanel, sides: { pad: number; frame: number }) {
    this.#inputPanel = inputPanel;
    this.#sides = sides;
    const host = find("#camera-view", HTMLElement);
    const button = find("#camera", HTMLElement);
    const upload = find("#upload-frame", HTMLElement);
    button.addEventListener("click", () => {
      if (this.isLive) this.freeze();
      else if (this.#stream.state.peek() === "off") track(this.#run(() => this.#stream.start()));
      else this.#stream.stop();
    });
    upload.addEventListener("click", () => track(this.#upload()));
    mount(host, () => this.#view());
    effect(() => {
      const mode = this.mode.value;
      host.hidden = mode === "off";
      upload.hidden = mode === "off";
      if (mode === "off") delete button.dataset.mode;
      else button.dataset.mode = mode;
      button.ariaBusy = String(this.#stream.state.value === "starting");
      const labels = { off: _("Camera"), live: _("Freeze"), frozen: _("Go live") };
      setText(button, labels[mode]);
    });
    // The stream also stops by itself: when the tab is hidden, or the camera fails.
    this.#stream.state.subscribe((state) => state === "off" && untracked(() => this.#hold()));
    this.#stream.failure.subscribe((sentence) => {
      const choose = () => find("#file", HTMLElement).click();
      if (sentence) inputPanel.notice.aboutCamera(sentence, choose);
    });
  }

  get isLive() {
    return this.mode.peek() === "live";
  }

  /** For a request, while the camera is the input. */
  get source() {
    const last = this.#frame;
    return last ? (): OnPad => this.#onPad(this.#take(this.#sides.frame) ?? last) : undefined;
  }

  /** The camera itself is switched off, so that its light tells the truth. */
  freeze() {
    if (!this.isLive) return;
    this.#take(Math.max(STILL_SIDE, this.#sides.frame));
    this.#stream.stop();
  }

  /** Forgets the frame, and uncovers the pad. */
  close() {
    this.mode.value = "off";
    this.#stream.stop();
    this.#frame = null;
    this.#still.width = this.overlay.width = 0;
    this.#inputPanel.coverWith(null);
    this.#inputPanel.onChange();
  }

  /** Tells the page of each new frame. Its reader drops those that it has no time for. */
  async #run(start: () => Promise<boolean>) {
    await this.#inputPanel.started;
    if (!(await start()) || !this.#take(this.#sides.frame)) return;
    this.#inputPanel.coverWith(this);
    this.mode.value = "live";
    const follow = async () => {
      do this.#inputPanel.onChange();
      while (await this.#stream.nextFrame());
    };
    follow();
  }

  /** @returns the newest frame, or the last one if the camera is not on */
  #take(side: number) {
    if (this.#stream.state.peek() === "on") this.#frame = new Frame(this.#stream.frame(side));
    return this.#frame;
  }

  #onPad(frame: Frame): OnPad {
    return { frame, toPad: new DOMMatrix().scale(this.#sides.pad / frame.pixels.width) };
  }

  #hold() {
    if (!this.isLive || !this.#frame) return;
    paint(this.#frame.pixels, this.#still);
    this.mode.value = "frozen";
    this.#inputPanel.onChange();
  }

  /** The one way by which a frame leaves the page's memory. */
  async #upload() {
    this.freeze();
    const file = await new Promise<Blob | null>((resolve) => this.#still.toBlob(resolve));
    if (file) await this.#inputPanel.openFile(file, _("The picture"));
  }

  #view() {
    const isLive = this.mode.value === "live";
    const flip = () => track(this.#run(() => this.#stream.flip()));
    const close = () => {
      this.close();
      find("#camera", HTMLElement).focus();
    };
    const glow = _("Show where the network looks");
    this.#stream.video.hidden = !isLive;
    this.#still.hidden = isLive;
    return html`
      ${this.#stream.video}${this.#still}${this.overlay}
      <div class="corner unpictured">
        <button type="button" id="glow" class="icon-button" aria-label=${glow} title=${glow}
          aria-pressed=${this.hasGlow.value}
          @click=${() => (this.hasGlow.value = !this.hasGlow.value)}>${icon(SUN)}</button>
        ${isLive && this.#stream.hasSeveral.value ? iconButton("flip", _("Use the other camera"), FLIP, flip) : null}
        ${iconButton("close-camera", _("Close the camera"), CROSS, close)}
      </div>
      <p id="camera-caption" class="pad-hint">${this.caption.value || null}</p>`;
  }
}
