/** The camera's picture or one photo, with the trained network's answer and its evidence. */

import { computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { argmax } from "../../../common/arrays.ts";
import { reasonFor } from "../../../common/errors.ts";
import { track } from "../../../common/tasks.ts";
import { _, percent } from "../../../common/text.ts";
import { CameraStream } from "../../../components/camera/stream.ts";
import { notice } from "../../../components/notice.ts";
import { spotlight, thumbnail } from "../../../components/spotlight.ts";
import { follow, styles } from "../../../components/view.ts";
import { inWorker } from "../../../engine/jobs.ts";
import type { Photo } from "../../../engine/transfer/album.ts";
import { type Features, featuresOf } from "../../../engine/transfer/features.ts";
import { answerOf, evidenceOf, lastLayerOf } from "../../../engine/transfer/learning.ts";
import { SIDE } from "../../../engine/transfer/square.ts";
import { watch } from "../../../state/store.ts";
import { chooser } from "./chooser.ts";
import type { Trainer } from "./trainer.ts";

export class Viewfinder {
  camera = new CameraStream();

  #trainer;
  #still = signal<Photo["bytes"] | null>(null);
  #features = signal<Features | null>(null);
  #problem = signal("");
  #isLit = signal(true);
  /** Counts what has been shown, so that an answer which comes late is dropped. */
  #turn = 0;

  #answer = computed(() => {
    const learned = this.#trainer.result.value?.learned;
    const features = this.#features.value;
    if (!learned || !features) return null;
    const shares = answerOf(learned, "transfer", features);
    return { shares, evidence: evidenceOf(lastLayerOf(learned), features, argmax(shares)) };
  });

  constructor(trainer: Trainer) {
    this.#trainer = trainer;
    const read = () => this.#read().catch((error) => (this.#problem.value = reasonFor(error)));
    watch(() => this.camera.state.value, read);
    watch(() => this.#still.value, read);
    watch(() => trainer.result.value, read);
  }

  startCamera() {
    this.clear();
    return this.camera.start();
  }

  /** The camera's middle square, at its own size. */
  frame() {
    const { videoWidth, videoHeight } = this.camera.video;
    return this.camera.frame(Math.min(videoWidth, videoHeight));
  }

  show(bytes: Photo["bytes"]) {
    this.clear();
    this.#still.value = bytes;
  }

  open(file: File) {
    const fail = (error: unknown) => {
      const facts = { name: file.name, reason: reasonFor(error) };
      this.#problem.value = _("%(name)s was not opened. %(reason)s", facts);
    };
    track(inWorker("storedCopyOf", [file]).then((bytes) => this.show(bytes), fail));
  }

  clear() {
    this.camera.stop();
    this.camera.failure.value = "";
    this.#problem.value = "";
    this.#still.value = null;
  }

  view() {
    const { camera } = this;
    const isOn = camera.state.value !== "off";
    const still = this.#still.value;
    const picture = isOn
      ? camera.video
      : still
        ? thumbnail(still, SIDE)
        : html`<span class="note">${_("Start the camera, or drop photos on a class.")}</span>`;
    const evidence = () => (this.#isLit.value ? this.#answer.value?.evidence : undefined);
    return html`
      <div class="scene">${spotlight(picture, evidence)}</div>
      <div class="transport unpictured">
        <button type="button" id="photo-camera" class="button"
          @click=${() => (isOn ? camera.stop() : this.startCamera())}>${isOn ? _("Stop the camera") : _("Start the camera")}</button>
        <button type="button" class="button" ?hidden=${!isOn || !camera.hasSeveral.value}
          @click=${() => camera.flip()}>${_("Other camera")}</button>
        ${chooser(_("Try a photo"), ([file]) => this.open(file), { id: "try-photo", takes: "file" })}
      </div>
      <div role="alert">${notice(camera.failure.value || this.#problem.value)}</div>
      ${follow(() => this.#verdict())}`;
  }

  #verdict() {
    const shares = this.#answer.value?.shares;
    if (!shares) return null;
    const rows = this.#trainer.names.value.map(
      (name, label) => html`<li class=${label === argmax(shares) ? "best" : ""}>
        <span translate="no">${name}</span><b>${percent(shares[label] ?? 0)}</b>
        <i ${styles({ "--share": shares[label] })}></i>
      </li>`,
    );
    return html`<div class="answer">
      <ol id="photo-answer" aria-label=${_("Probability of each class")}>${rows}</ol>
      <label class="toggle unpictured"><input type="checkbox" role="switch" .checked=${this.#isLit.value}
        @change=${() => (this.#isLit.value = !this.#isLit.value)}>${_("Light up the evidence")}</label>
    </div>`;
  }

  /** The photo once, or the camera's newest frame for as long as it is on. */
  async #read() {
    const turn = ++this.#turn;
    this.#features.value = null;
    if (!this.#trainer.result.value) return;
    const take = async (source: Blob | ImageData) => {
      const features = await featuresOf(await inWorker("squareOf", [source]));
      if (turn === this.#turn) this.#features.value = features;
    };
    if (this.#still.value) return track(take(new Blob([this.#still.value])));
    while ((await this.camera.nextFrame()) && turn === this.#turn) await take(this.frame());
  }
}
