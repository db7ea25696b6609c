/** Keeps the address bar and the browser's history in step with a page that has a pad. */

import { troubleWith } from "../common/fragment.js";
import { Journal } from "../common/journal.js";
import { _ } from "../common/text.js";
import { fieldsOf, inputFields, readInput, writeLink } from "./link.js";

/** @import {Fields, Health} from "../common/fragment.js" */
/** @import {Scene} from "../common/pad/drawing.js" */
/** @import {Board} from "./board.js" */
/** @import {Usual} from "./link.js" */

/** @typedef {Parameters<typeof writeLink>[0]} Texts */

/**
 * The page's own part of a link. `read` takes its fields, and gives a way to show them.
 * @template State
 * @typedef {object} View
 * @property {() => State} state one that is never changed afterwards
 * @property {(state: State) => Texts | Promise<Texts>} write
 * @property {(fields: Fields) => (() => void) | Promise<() => void>} read
 */

/** Back finds an uploaded picture again in this many entries of the history. */
const KEPT_UPLOADS = 200;

export class Address {
  #view;
  #board;
  #usual;
  #journal = new Journal();
  #isRestoring = false;
  /** @type {Map<number, Scene>} */
  #uploads = new Map();

  /**
   * @param {View<any>} view
   * @param {Board} board
   * @param {Usual & {model: string, missing: string | null}} usual
   */
  constructor(view, board, usual) {
    this.#view = view;
    this.#board = board;
    this.#usual = usual;
    board.onEdit = (gesture) => this.record(gesture);
    addEventListener("popstate", () => this.#restore());
  }

  /**
   * Shows what the address says, but for anything that was drawn or brought along meanwhile.
   * @param {Promise<Blob | null>} carried
   */
  async begin(carried) {
    const board = this.#board;
    const file = await carried;
    const hasDrawn = !board.isUntouched;
    await this.#restore(hasDrawn || !!file);
    if (file && !hasDrawn && !(await board.openFile(file, _("The picture")))) board.onChange();
    if (hasDrawn) {
      board.onChange();
      board.onEdit();
    }
  }

  /** A link to the page as it is now. */
  link() {
    return this.#linker()();
  }

  /** @param {string} [gesture] */
  record(gesture) {
    if (this.#isRestoring) return;
    const [link, { scene }] = [this.#linker(), this.#board.wish];
    const entry = async () => {
      const upload = this.#keep(scene);
      return { link: await link(), data: upload ? { upload } : undefined };
    };
    // Playing goes on beside whatever else the user does.
    if (gesture === "play") this.#journal.amend(entry);
    else this.#journal.record(entry, gesture);
  }

  /** @param {boolean} [keepsInk] whether what is on the pad stays */
  async #restore(keepsInk = false) {
    const isCurrent = this.#journal.reset();
    this.#isRestoring = true;
    const fields = fieldsOf(location.hash.slice(1));
    const show = await this.#view.read(fields);
    const { sample, strokes, fit, hadUpload } = await readInput(fields, this.#usual);
    if (!isCurrent()) return;
    const upload = this.#uploads.get(history.state?.upload);
    show();
    this.#isRestoring = false;
    if (!keepsInk) await this.#board.restore(upload ?? { sample, strokes }, fit);
    const words = this.#problemWith(fields.health, hadUpload && !upload);
    if (words && isCurrent()) this.#board.notice.aboutLink(words);
  }

  /**
   * @param {Health} health
   * @param {boolean} lacksUpload
   */
  #problemWith(health, lacksUpload) {
    const { model, missing } = this.#usual;
    const asked = new URLSearchParams(location.search).get("model");
    if (asked !== null && asked === missing && !health.isNewer) {
      const option = document.querySelector(`#model [value="${CSS.escape(asked)}"]`);
      const command = option?.getAttribute("data-command");
      return command
        ? _(
            "The link’s model is not downloaded: run %(command)s on the server. This is %(model)s.",
            { command, model },
          )
        : _("This server does not have the link’s model; this is %(model)s.", { model });
    }
    if (health.isNewer || health.damaged.length) return troubleWith(health);
    return lacksUpload
      ? _("An uploaded picture cannot travel in a link, so a sample stands in.")
      : "";
  }

  /** Packing a drawing takes a moment, and is put off until the link is needed. */
  #linker() {
    const [state, { scene, fit }] = [this.#view.state(), this.#board.wish];
    return async () => {
      const url = new URL(location.href);
      url.searchParams.set("model", this.#usual.model);
      url.hash = writeLink({
        ...(await this.#view.write(state)),
        ...(await inputFields(scene, fit !== this.#usual.fit && fit)),
      });
      return url.href;
    };
  }

  /**
   * @param {Scene} scene
   * @returns {number | null} a key that no entry from before a reload can have
   */
  #keep(scene) {
    if (!scene.picture?.isUpload) return null;
    const key = Math.random();
    this.#uploads.set(key, scene);
    const [oldest] = this.#uploads.keys();
    if (this.#uploads.size > KEPT_UPLOADS) this.#uploads.delete(oldest);
    return key;
  }
}
