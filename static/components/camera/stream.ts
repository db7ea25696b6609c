/** The device's camera, for any page. It runs only while the page is in sight. */

import { signal } from "@preact/signals-core";
import { track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import { Grabber } from "./grabber.ts";

export type Facing = "user" | "environment";

export class CameraStream {
  /** It is never mirrored, so that the user sees what the network sees. */
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  state = signal<"off" | "starting" | "on">("off");
  /** Why the camera is off, as a sentence. It is empty unless the camera failed. */
  failure = signal("");
  /** Whether there is another camera to switch to. */
  hasSeveral = signal(false);

  #facing;
  #stream: MediaStream | null = null;
  /** Counts starts and stops, so that a camera which opens late is closed again. */
  #turn = 0;
  #wake: Set<() => void> = new Set();
  #grabber = new Grabber(this.video);

  constructor(facing: Facing = "environment") {
    this.#facing = facing;
    document.addEventListener("visibilitychange", () => document.hidden && this.stop());
    addEventListener("pagehide", () => this.stop());
  }

  /** @returns whether it is now on. If it failed, `failure` says why. */
  start(): Promise<boolean> {
    return track(this.#open({ facingMode: this.#facing }));
  }

  /** From the front camera to the back, or back again. Cameras that face no way take turns. */
  async flip(): Promise<boolean> {
    const { facingMode, deviceId } = this.#stream?.getVideoTracks()[0].getSettings() ?? {};
    this.#facing = (facingMode || this.#facing) === "user" ? "environment" : "user";
    if (facingMode || !deviceId) return this.start();
    const turn = this.#turn;
    const ids = await cameraIds();
    if (turn !== this.#turn) return false;
    return track(
      this.#open({ deviceId: { exact: ids[(ids.indexOf(deviceId) + 1) % ids.length] } }),
    );
  }

  stop() {
    this.#release();
    this.state.value = "off";
  }

  /** @returns true once the video has a new frame, or false once the camera is not on */
  async nextFrame(): Promise<boolean> {
    if (this.state.peek() !== "on") return false;
    const turn = this.#turn;
    await new Promise<void>((resolve) => {
      const wake = () => {
        this.#wake.delete(wake);
        resolve();
      };
      this.#wake.add(wake);
      if (this.video.requestVideoFrameCallback) this.video.requestVideoFrameCallback(wake);
      else requestAnimationFrame(wake);
    });
    if (turn === this.#turn) await this.#grabber.copy();
    return turn === this.#turn;
  }

  /** The middle square of the newest frame: what `object-fit: cover` shows in a square. */
  frame(side: number): ImageData {
    return this.#grabber.square(side);
  }

  async #open(which: MediaTrackConstraints) {
    this.#release();
    const turn = this.#turn;
    this.failure.value = "";
    this.state.value = "starting";
    try {
      const video = { ...which, width: 640, height: 480 };
      const stream = await navigator.mediaDevices.getUserMedia({ video });
      if (turn !== this.#turn || document.hidden) {
        end(stream);
        if (turn === this.#turn) this.stop();
        return false;
      }
      this.#stream = stream;
      stream.getVideoTracks()[0].onended = () =>
        this.#fail(_("The camera was unplugged or switched off."));
      this.video.srcObject = stream;
      await this.video.play();
      this.hasSeveral.value = (await cameraIds()).length > 1;
      if (turn === this.#turn) this.state.value = "on";
      return turn === this.#turn;
    } catch (error) {
      if (turn === this.#turn) this.#fail(sentenceFor(error));
      return false;
    }
  }

  #fail(sentence: string) {
    this.failure.value = sentence;
    this.stop();
  }

  #release() {
    this.#turn++;
    if (this.#stream) end(this.#stream);
    this.#stream = null;
    this.#grabber = new Grabber(this.video);
    this.video.srcObject = null;
    for (const wake of this.#wake) wake();
  }
}

function end(stream: MediaStream) {
  for (const one of stream.getTracks()) one.stop();
}

async function cameraIds() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter(({ kind }) => kind === "videoinput").map(({ deviceId }) => deviceId);
}

function sentenceFor(error: unknown) {
  if (!isSecureContext) return _("The camera needs an address that starts with https://.");
  switch ((error as Error).name) {
    case "NotAllowedError":
    case "SecurityError":
      return _("This page may not use the camera. You can allow it in the browser’s address bar.");
    case "NotFoundError":
    case "OverconstrainedError":
      return _("No camera was found.");
    case "NotReadableError":
    case "AbortError":
      return _("The camera did not start. Another program may be using it.");
    default:
      return _("This browser cannot use a camera here.");
  }
}
