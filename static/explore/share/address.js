/** Keeps the address bar and the browser's history in step with the page, in both directions. */

import { _ } from "../../common/text.js";
import { readLink, writeLink } from "./link.js";

/** @import {Sample} from "../../common/api.js" */
/** @import {Board} from "../board/board.js" */
/** @import {Scene} from "../board/drawing.js" */
/** @import {Gesture, Store} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */
/** @import {Limits} from "./ink.js" */
/** @import {Link, Snapshot} from "./link.js" */

/** Browsers refuse to have their history rewritten at every move of the pointer. */
const PAUSE_MS = 250;
/** Back finds an uploaded picture again in this many entries of the history. */
const KEPT_UPLOADS = 200;

export class Address {
  #store;
  #board;
  #known;
  /** @type {Gesture | undefined} the one that made the present entry of the history */
  #gesture;
  /** @type {{snapshot: Snapshot, timer: number} | null} */
  #waiting = null;
  /** Writing takes a moment, and must stay in order. */
  #writing = Promise.resolve();
  /** Counts restorings; what was recorded before one is never written after it. */
  #turn = 0;
  #isRestoring = false;
  /** @type {Map<number, Scene>} */
  #uploads = new Map();

  /**
   * @param {Store} store
   * @param {Board} board
   * @param {{model: string, wiring: Wiring, samples: Sample[], limits: Limits}} known
   */
  constructor(store, board, known) {
    this.#store = store;
    this.#board = board;
    this.#known = known;
    store.subscribe((_state, _before, gesture) => this.record(gesture));
    addEventListener("popstate", () => this.restore());
    for (const type of ["pointerup", "blur"]) addEventListener(type, () => this.#flush());
  }

  /** A link to the page as it is now. */
  link() {
    return this.#linkTo(this.#snapshot());
  }

  /**
   * A gesture that goes on rewrites its entry of the history; any other change adds one.
   * @param {Gesture} [gesture]
   */
  record(gesture) {
    if (this.#isRestoring) return;
    const goesOn = gesture && gesture === this.#gesture;
    this.#gesture = gesture;
    if (goesOn) {
      clearTimeout(this.#waiting?.timer);
      this.#waiting = {
        snapshot: this.#snapshot(),
        timer: setTimeout(() => this.#flush(), PAUSE_MS),
      };
    } else {
      this.#flush();
      this.#write(this.#snapshot(), "pushState");
    }
  }

  /**
   * Shows what the address says.
   * @param {boolean} [keepsInk] whether what is on the pad stays
   */
  async restore(keepsInk = false) {
    const turn = ++this.#turn;
    clearTimeout(this.#waiting?.timer);
    this.#waiting = null;
    this.#gesture = undefined;
    const link = await readLink(location.hash.slice(1), this.#known);
    if (turn !== this.#turn) return;
    const upload = this.#uploads.get(history.state?.upload);
    this.#isRestoring = true;
    this.#store.update(link.state);
    this.#isRestoring = false;
    const sample = link.sample ?? (link.strokes ? null : this.#known.samples[0]);
    if (!keepsInk)
      await this.#board.restore(upload ?? { sample, strokes: link.strokes ?? [] }, link.fit);
    const words = this.#problemWith({ ...link, hadUpload: link.hadUpload && !upload });
    if (words && turn === this.#turn) this.#board.notice.aboutLink(words);
  }

  /** @param {Link} link */
  #problemWith({ isNewer, damaged, hadUpload }) {
    const { model } = this.#known;
    const asked = new URLSearchParams(location.search).get("model") ?? model;
    if (isNewer) return _("This link was made by a newer convscope, and cannot be opened here.");
    if (asked !== model)
      return _("This server does not have the link’s model; this is %(model)s.", { model });
    if (damaged.includes("v"))
      return _("This link is cut short or damaged. What could be read is shown.");
    if (damaged.length) {
      const parts = damaged.join(", ").slice(0, 60);
      return _("This link is damaged (%(parts)s). What could be read is shown.", { parts });
    }
    return hadUpload
      ? _("An uploaded picture cannot travel in a link, so a sample stands in.")
      : "";
  }

  /** @returns {Snapshot} */
  #snapshot() {
    return { state: this.#store.state, ...this.#board.wish };
  }

  /** @param {Snapshot} snapshot */
  async #linkTo(snapshot) {
    const url = new URL(location.href);
    url.searchParams.set("model", this.#known.model);
    url.hash = await writeLink(snapshot, this.#known.wiring);
    return url.href;
  }

  #flush() {
    if (!this.#waiting) return;
    clearTimeout(this.#waiting.timer);
    this.#write(this.#waiting.snapshot, "replaceState");
    this.#waiting = null;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {"pushState" | "replaceState"} method
   */
  #write(snapshot, method) {
    const turn = this.#turn;
    const write = async () => {
      const link = await this.#linkTo(snapshot);
      const upload = this.#keep(snapshot.scene);
      if (turn === this.#turn && (upload || link !== location.href))
        history[method]({ upload }, "", link);
    };
    this.#writing = this.#writing.then(write).catch(reportError);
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
