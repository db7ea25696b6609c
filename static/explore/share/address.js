/** Keeps the address bar and the browser's history in step with the page, in both directions. */

import { find } from "../../common/dom.js";
import { troubleWith } from "../../common/fragment.js";
import { Journal } from "../../common/journal.js";
import { _ } from "../../common/text.js";
import { inputFields, layerFields, readLink, viewFields, writeLink } from "./link.js";

/** @import {Board} from "../board/board.js" */
/** @import {Scene} from "../../common/pad/drawing.js" */
/** @import {Wish} from "../board/reader.js" */
/** @import {Gesture, State, Store} from "../store.js" */
/** @import {Known, Link} from "./link.js" */

/** @typedef {Wish & {state: State}} Snapshot */

/** Back finds an uploaded picture again in this many entries of the history. */
const KEPT_UPLOADS = 200;

export class Address {
  #store;
  #board;
  #known;
  #journal = new Journal();
  #isRestoring = false;
  /** @type {Map<number, Scene>} */
  #uploads = new Map();

  /**
   * @param {Store} store
   * @param {Board} board
   * @param {Known} known
   */
  constructor(store, board, known) {
    this.#store = store;
    this.#board = board;
    this.#known = known;
    store.subscribe((_state, _before, gesture) => this.record(gesture));
    addEventListener("popstate", () => this.restore());
  }

  /** A link to the page as it is now. */
  link() {
    return this.#linkTo(this.#snapshot());
  }

  /** @param {Gesture} [gesture] */
  record(gesture) {
    if (this.#isRestoring) return;
    const snapshot = this.#snapshot();
    const entry = async () => {
      const upload = this.#keep(snapshot.scene);
      return { link: await this.#linkTo(snapshot), data: upload ? { upload } : undefined };
    };
    // Playing goes on beside whatever else the user does.
    if (gesture === "play") this.#journal.amend(entry);
    else this.#journal.record(entry, gesture);
  }

  /**
   * Shows what the address says.
   * @param {boolean} [keepsInk] whether what is on the pad stays
   */
  async restore(keepsInk = false) {
    const isCurrent = this.#journal.reset();
    this.#isRestoring = true;
    const link = await readLink(location.hash.slice(1), this.#known);
    if (!isCurrent()) return;
    const upload = this.#uploads.get(history.state?.upload);
    this.#store.update(link.state);
    this.#isRestoring = false;
    const sample = link.sample ?? (link.strokes ? null : this.#known.samples[0]);
    if (!keepsInk)
      await this.#board.restore(upload ?? { sample, strokes: link.strokes ?? [] }, link.fit);
    const words = this.#problemWith({ ...link, hadUpload: link.hadUpload && !upload });
    if (words && isCurrent()) this.#board.notice.aboutLink(words);
  }

  /** @param {Link} link */
  #problemWith({ isNewer, damaged, hadUpload }) {
    const { model } = this.#known;
    const asked = new URLSearchParams(location.search).get("model") ?? model;
    if (asked !== model && !isNewer) {
      const { options } = find("#model", HTMLSelectElement);
      const command = [...options].find(({ value }) => value === asked)?.dataset.command;
      return command
        ? _(
            "The link’s model is not downloaded: run %(command)s on the server. This is %(model)s.",
            { command, model },
          )
        : _("This server does not have the link’s model; this is %(model)s.", { model });
    }
    if (isNewer || damaged.length) return troubleWith({ isNewer, damaged });
    return hadUpload
      ? _("An uploaded picture cannot travel in a link, so a sample stands in.")
      : "";
  }

  /** @returns {Snapshot} */
  #snapshot() {
    return { state: this.#store.state, ...this.#board.wish };
  }

  /** @param {Snapshot} snapshot */
  async #linkTo({ state, scene, fit }) {
    const url = new URL(location.href);
    url.searchParams.set("model", this.#known.model);
    url.hash = writeLink({
      ...viewFields(state),
      ...layerFields(state, this.#known),
      ...(await inputFields(scene, fit !== this.#known.fit && fit)),
    });
    return url.href;
  }

  /**
   * @param {Scene} scene
   * @returns {number | null} a key that no entry from before a reload can have
   */
  #keep(scene) {
    if (!scene.picture || scene.picture.sample) return null;
    const key = Math.random();
    this.#uploads.set(key, scene);
    const [oldest] = this.#uploads.keys();
    if (this.#uploads.size > KEPT_UPLOADS) this.#uploads.delete(oldest);
    return key;
  }
}
