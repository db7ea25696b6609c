/** Trains on the photos as they stand. What it has learned goes as soon as they change. */

import { computed, signal } from "@preact/signals-core";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { track } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import { inWorker } from "../../../engine/jobs.ts";
import { isOver } from "../../../engine/training/run.ts";
import type { Workbench } from "../../../engine/training/workbench.ts";
import { heldOutIn, type Photo, photosIn } from "../../../engine/transfer/album.ts";
import { type Features, featuresOf, loadBase } from "../../../engine/transfer/features.ts";
import { type Labelled, type Learned, learn } from "../../../engine/transfer/learning.ts";
import { watch } from "../../../state/store.ts";
import { save, saved } from "../../../state/work.ts";

export type Example = Labelled & { photo: Photo };
export type Result = { learned: Learned; examples: Example[] };

/** The key of the tab's note of the photos that it has trained on. */
const NOTE = "photos trained";

export class Trainer {
  /** Both runs, as far as they have come. */
  progress = signal<Result | null>(null);
  /** Once the last layer is trained. The other run may still be going. */
  result = signal<Result | null>(null);
  /** What it is doing. It is empty at rest. */
  activity = signal("");
  problem = signal("");
  names;

  #bench;
  #control = new AbortController();
  /** By a photo's bytes, so that they go when it does. */
  #features: WeakMap<Uint8Array, Features> = new WeakMap();

  constructor(bench: Workbench) {
    this.#bench = bench;
    const classes = computed(() => bench.work.album.classes);
    this.names = computed(() => classes.value.map(({ name }) => name));
    watch(
      () => this.#ids(),
      () => this.#forget(),
    );
  }

  /** After a reload or Back. The same photos give the same weights again, so those are not stored. */
  resume() {
    if (!this.progress.value && !this.activity.value && saved(NOTE) === this.#ids()) this.start();
  }

  async start() {
    this.#forget();
    save(NOTE, this.#ids());
    const { signal } = this.#control;
    try {
      await track(this.#train(signal));
    } catch (error) {
      if (!signal.aborted) this.problem.value = reasonFor(error);
    }
    if (!signal.aborted) this.activity.value = "";
  }

  stop() {
    save(NOTE, null);
    this.#interrupt();
  }

  #ids() {
    return this.#bench.work.album.classes.map(({ photos }) => photos.map(({ id }) => id)).join(";");
  }

  #interrupt() {
    this.#control.abort();
    this.#control = new AbortController();
    this.activity.value = "";
  }

  #forget() {
    this.#interrupt();
    this.problem.value = "";
    this.progress.value = null;
    this.result.value = null;
  }

  async #train(signal: AbortSignal) {
    const { classes } = this.#bench.work.album;
    const empty = classes.find(({ photos }) => !photos.length);
    if (empty)
      throw new Refusal(_("The class “%(name)s” has no photos yet.", { name: empty.name }));
    this.activity.value = _("Loading MobileNetV2…");
    await loadBase();
    const heldOut = heldOutIn(classes);
    const count = photosIn(classes).length;
    const examples: Example[] = [];
    for (const [label, { name, photos }] of classes.entries()) {
      for (const photo of photos) {
        signal.throwIfAborted();
        const facts = { number: examples.length + 1, count };
        this.activity.value = _("MobileNetV2 is reading photo %(number)s of %(count)s…", facts);
        const features = await this.#featuresOf(photo, name);
        examples.push({ photo, features, label, isHeldOut: heldOut.has(photo) });
      }
    }
    signal.throwIfAborted();
    this.activity.value = _("Training both networks…");
    for await (const learned of learn(this.names.value, examples, signal)) {
      this.progress.value = { learned, examples };
      if (isOver(learned.transfer)) this.result.value ??= this.progress.value;
    }
  }

  /** @param name of its class */
  async #featuresOf({ bytes }: Photo, name: string) {
    const known = this.#features.get(bytes);
    if (known) return known;
    const square = await inWorker("squareOf", [new Blob([bytes])]).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(_("A photo of “%(name)s” is damaged. Remove its burst.", { name }));
    });
    const features = await featuresOf(square);
    this.#features.set(bytes, features);
    return features;
  }
}
