/** The nine patches of the samples that excite a filter most. They do not depend on the drawing. */

import { mixColours, plainLevel } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { Follower } from "../../common/follower.js";
import { reasonFor } from "../../common/http.js";
import { _, decimal } from "../../common/text.js";
import { tileOf } from "../../common/tiles.js";

/** @import {Api, Patch} from "../../common/api.js" */
/** @import {Wiring} from "../wiring.js" */

const SIDE = 70;

export class Patches {
  #list = make("div", "patches");
  #note = make("p", "note");
  element = make("section", "", make("h3", "", _("What excites it most")), this.#list, this.#note);

  #api;
  #wiring;
  #open;
  #shown = "";
  /** The first search takes a while, and a request for each filter would use up every connection. */
  #follower = new Follower();

  /**
   * @param {Api} api
   * @param {Wiring} wiring
   * @param {(layer: string, patch: Patch) => void} open
   */
  constructor(api, wiring, open) {
    this.#wiring = wiring;
    this.#api = api;
    this.#open = open;
  }

  /**
   * @param {string} layer
   * @param {number} index
   */
  show(layer, index) {
    const key = `${layer} ${index}`;
    if (key === this.#shown) return;
    this.#shown = key;
    this.#list.replaceChildren();
    this.#note.textContent = _("Searching the samples…");
    this.#follower.want(() => this.#search(layer, index, key), true);
  }

  /**
   * @param {string} layer
   * @param {number} index
   * @param {string} key
   */
  async #search(layer, index, key) {
    try {
      const patches = await this.#api.patches(layer, index, SIDE);
      if (key !== this.#shown) return;
      this.#list.replaceChildren(...patches.map((patch) => this.#button(layer, patch)));
      this.#note.textContent = _("The strongest patches of the samples. Press one to open it.");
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
      ...pictureOf(patch.pixels, this.#wiring),
      make("span", "", decimal(patch.value)),
    );
    button.title = _("Sample %(label)s", { label: patch.label });
    button.addEventListener("click", () => this.#open(layer, patch));
    return button;
  }
}

/**
 * @param {number[][][]} pixels one channel, or red, green and blue, as the network receives them
 * @param {Wiring} wiring
 * @returns {Node[]}
 */
function pictureOf(pixels, wiring) {
  if (!pixels[0].length) return [];
  const image = new ImageData(pixels[0][0].length, pixels[0].length);
  mixColours(pixels.flat(2), image.width * image.height, plainLevel(wiring), image);
  return [tileOf(image, SIDE)];
}
