/** The classes of photos, and the ways to fill them: the camera, files and folders. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { Refusal, reasonFor } from "../../../common/errors.ts";
import { track } from "../../../common/tasks.ts";
import { _, counted } from "../../../common/text.ts";
import { thumbnail } from "../../../components/spotlight.ts";
import { follow } from "../../../components/view.ts";
import { inWorker } from "../../../engine/jobs.ts";
import { newId } from "../../../engine/training/work.ts";
import type { Workbench } from "../../../engine/training/workbench.ts";
import {
  burstsOf,
  heldOutIn,
  MOST_PHOTOS,
  type Photo,
  type PhotoClass,
  photosIn,
  tooManyPhotos,
} from "../../../engine/transfer/album.ts";
import { ClassList } from "../class-list.ts";
import { requirePhotoClasses } from "../class-rules.ts";
import type { Messages } from "../messages.ts";
import { chooser } from "./chooser.ts";
import { chosenFiles, type Found, readPhotos, withPhotos } from "./files.ts";
import type { Viewfinder } from "./viewfinder.ts";

/** Frames that are closer than this show nothing new. */
const FRAME_MS = 200;

export class Collecting {
  #bench;
  #messages;
  #viewfinder;
  #list;
  /** The class whose button is held, and its frames so far. */
  #recording = signal<{ id: string; count: number } | null>(null);
  #release = () => {};
  #reading = signal("");

  constructor(bench: Workbench, messages: Messages, viewfinder: Viewfinder) {
    this.#bench = bench;
    this.#messages = messages;
    this.#viewfinder = viewfinder;
    this.#list = new ClassList<PhotoClass>(messages, {
      host: "#photo-classes",
      adder: "add-photo-class",
      get: () => bench.work.album.classes,
      set: (classes) =>
        bench.setAlbum({ ...bench.work.album, classes: requirePhotoClasses(classes) }),
      empty: { photos: [] },
      examples: (one) => this.#examples(one),
    });
  }

  view() {
    const hasPhotos = photosIn(this.#bench.work.album.classes).length > 0;
    const addFolder = (files: File[]) => this.add(async () => chosenFiles(files));
    const words = hasPhotos
      ? _("Outlined bursts are held out for testing. Press a burst to remove it.")
      : _("One press records one burst. Your photos stay in this browser.");
    return html`<section id="photo-classes" class="classes" aria-label=${_("My photos")}>
      ${this.#list.view()}
      ${chooser(_("+ Folder"), addFolder, { id: "add-folder", takes: "folder", title: _("Choose a folder that holds one folder for each class. You can also drop it here.") })}
      <p class="note" role="status">${follow(() => this.#reading.value || words)}</p>
      <button type="button" id="delete-photos" class="button" ?hidden=${!hasPhotos}
        title=${_("This cannot be undone.")} @click=${() => this.#deleteAll()}>${_("Delete all photos")}</button>
    </section>`;
  }

  /** @param id of the class that gets them all. Without it, each folder is a class. */
  add(find: () => Promise<Found[]>, id?: string) {
    const read = async () => {
      const { classes, deletions } = this.#bench.work.album;
      const own = classes.find((one) => one.id === id);
      const found = (await find()).map(({ file, folder }) => ({
        file,
        folder: own?.name ?? folder,
      }));
      if (!found.length) throw new Refusal(_("There are no photos in that."));
      const { additions, words } = await readPhotos(classes, found, (count) => {
        this.#requireNoDeletion(deletions);
        const facts = { number: count + 1, count: found.length };
        this.#reading.value = _("Reading photo %(number)s of %(count)s…", facts);
      });
      this.#requireNoDeletion(deletions);
      // A class may have been renamed meanwhile.
      const renamed = (all: PhotoClass[], name: string) => {
        const before = classes.find((one) => one.name === name);
        return all.find((one) => one.id === before?.id)?.name ?? name;
      };
      const add = (all: PhotoClass[]) =>
        withPhotos(
          all,
          additions.map(({ name, photo }) => ({ name: renamed(all, name), photo })),
        );
      const isAdded = !additions.length || (await this.#list.change(add));
      if (isAdded && words) this.#messages.say(words);
    };
    track(read())
      .catch((error) => this.#messages.say(reasonFor(error)))
      .finally(() => (this.#reading.value = ""));
  }

  #requireNoDeletion(deletions: number) {
    if (deletions !== this.#bench.work.album.deletions) throw new Refusal(DELETED);
  }

  #deleteAll() {
    const { classes, deletions } = this.#bench.work.album;
    const emptied = classes.map((one) => ({ ...one, photos: [] }));
    this.#bench.setAlbum({ classes: emptied, deletions: deletions + 1 });
  }

  #examples(one: PhotoClass) {
    const { id, name } = one;
    const heldOut = heldOutIn(this.#bench.work.album.classes);
    const bursts = burstsOf(one).map((photos, at) => {
      const [first] = photos;
      const words = _("Remove burst %(number)s", { number: at + 1 });
      const without = (now: PhotoClass) => ({
        photos: now.photos.filter(({ burst }) => burst !== first.burst),
      });
      const remove = () => this.#list.amend(id, without, _("The burst was removed."));
      return html`<button class=${heldOut.has(first) ? "burst held-out" : "burst"} title=${words}
        aria-label=${words} @click=${remove}>${thumbnail(first.bytes, 72)}${
          photos.length > 1 ? html`<b>${counted(photos.length)}</b>` : null
        }</button>`;
    });
    const addFiles = (files: File[]) => this.add(async () => chosenFiles(files), id);
    return html`${follow(() => this.#recordButton(id))}
      ${chooser(_("+ Files"), addFiles, { takes: "files", title: _("Add files to %(name)s", { name }) })}
      <div class="drawings">${bursts}</div>`;
  }

  #recordButton(id: string) {
    const count = this.#recording.value?.id === id ? this.#recording.value.count : null;
    const start = () =>
      track(this.#record(id)).catch((error) => this.#messages.say(reasonFor(error)));
    const stop = () => this.#release();
    const press = (event: PointerEvent) => {
      if (event.button) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      start();
    };
    const key = (event: KeyboardEvent) => {
      if (event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      if (event.type === "keyup") stop();
      else if (!event.repeat) start();
    };
    // A screen reader sends only a click, which records one frame.
    const click = ({ detail }: MouseEvent) => {
      if (detail) return;
      start();
      stop();
    };
    return html`<button type="button" class=${count === null ? "button record" : "button record main"}
      @pointerdown=${press} @pointerup=${stop} @pointercancel=${stop} @blur=${stop} @click=${click}
      @keydown=${key} @keyup=${key} @contextmenu=${(event: Event) => event.preventDefault()}
      >${count === null ? _("Hold to record") : _("Recording: %(count)s", { count })}</button>`;
  }

  /** One burst, for as long as the button is held. A short press that starts the camera records nothing. */
  async #record(id: string) {
    if (this.#recording.value) return;
    const { classes, deletions } = this.#bench.work.album;
    const room = Math.min(
      MOST_PHOTOS.burst,
      MOST_PHOTOS.each - (classes.find((one) => one.id === id)?.photos.length ?? 0),
      MOST_PHOTOS.all - photosIn(classes).length,
    );
    if (room <= 0) throw tooManyPhotos();
    let isHeld = true;
    this.#release = () => (isHeld = false);
    const { camera } = this.#viewfinder;
    if (camera.state.value !== "on" && !((await this.#viewfinder.startCamera()) && isHeld)) return;
    const burst = newId();
    const frames: Photo[] = [];
    this.#recording.value = { id, count: 0 };
    try {
      let due = 0;
      while (frames.length < room && (await camera.nextFrame()) && (isHeld || !frames.length)) {
        if (performance.now() < due) continue;
        due = performance.now() + FRAME_MS;
        const bytes = await inWorker("storedCopyOf", [this.#viewfinder.frame()]);
        frames.push({ id: newId(), burst, bytes });
        this.#recording.value = { id, count: frames.length };
      }
    } finally {
      this.#recording.value = null;
    }
    this.#requireNoDeletion(deletions);
    if (frames.length) this.#list.amend(id, ({ photos }) => ({ photos: [...photos, ...frames] }));
  }
}

export const DELETED = _("All photos were deleted from this browser.");
