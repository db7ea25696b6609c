/** The nine patches of the samples that excite a filter most. They do not depend on the drawing. */

import { make } from "../../common/dom.js";
import { reasonFor } from "../../common/http.js";
import { _, decimal } from "../../common/text.js";
import { tileOf } from "./parts.js";

/** @import {Api, Patch} from "../../common/api.js" */

export class Patches {
  #list = make("div", "patches");
  #note = make("p", "note");
  element = make("section", "", make("h3", "", _("What excites it most")), this.#list, this.#note);

  #api;
  #open;
  #shown = "";

  /**
   * @param {Api} api
   * @param {(layer: string, patch: Patch) => void} open
   */
  constructor(api, open) {
    this.#api = api;
    this.#open = open;
  }

  /**
   * @param {string} layer
   * @param {number} index
   */
  async show(layer, index) {
    const key = `${layer} ${index}`;
    if (key === this.#shown) return;
    this.#shown = key;
    this.#list.replaceChildren();
    this.#note.textContent = _("Searching the samples…");
    try {
      const patches = await this.#api.patches(layer, index);
      if (key !== this.#shown) return;
      this.#list.replaceChildren(...patches.map((patch) => this.#button(layer, patch)));
      this.#note.textContent = _(
        "The strongest patch of each of nine samples. Press one to open it.",
      );
    } catch (error) {
      if (key !== this.#shown) return;
      this.#shown = "";
      this.#note.textContent = reasonFor(error);
    }
  }

  /**
   * @param {string} layer
   * @param {Patch} patch
   */
  #button(layer, patch) {
    const button = make(
      "button",
      "",
      ...pictureOf(patch.pixels),
      make("span", "", decimal(patch.value)),
    );
    button.title = _("Sample %(label)s", { label: patch.label });
    button.addEventListener("click", () => this.#open(layer, patch));
    return button;
  }
}

/**
 * @param {number[][][]} pixels one channel, or red, green and blue; from 0 to 1
 * @returns {Node[]}
 */
function pictureOf(pixels) {
  if (!pixels[0].length) return [];
  const planes = pixels.map((rows) => rows.flat());
  const rgba = planes[0].flatMap((grey, i) => [
    grey,
    planes[1]?.[i] ?? grey,
    planes[2]?.[i] ?? grey,
    1,
  ]);
  const bytes = Uint8ClampedArray.from(rgba, (level) => 255 * level);
  return [tileOf(new ImageData(bytes, pixels[0][0].length), 70)];
}
